"""The errors about files. Like all bad input, they are ValueErrors."""


class FileError(OSError, ValueError):
    """A file cannot be read or written, or was left alone because something would be lost."""


class MissingFileError(FileError, FileNotFoundError):
    """There is no such file or folder."""
