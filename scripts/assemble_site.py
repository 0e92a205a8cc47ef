#!/usr/bin/env python3
"""Puts the site and the npm package together. `build_site.sh` runs this.

Usage: assemble_site.py BINDINGS FOLDER
"""

import base64
import functools
import gzip
import hashlib
import json
import lzma
import math
import re
import shutil
import struct
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WEB = ROOT / "web"
MAIN_SCRIPT = '<script type="module" src="app/main.js"></script>'
# This file marks a folder as one that was built here, and so may be replaced.
MARK = ".outflank-build"
GREEN = "#23885a"
ICON_SIZES = [192, 512]
USUAL_FILTER = {"id": lzma.FILTER_LZMA2}
# Weights lie in rows, so a byte's place in its row helps to predict it. That saves 3%.
WEIGHTS_FILTER = USUAL_FILTER | {
    "preset": 6 | lzma.PRESET_EXTREME,
    "nice_len": 273,
    "lc": 2,
    "lp": 2,
    "pb": 4,
}

Files = dict[str, bytes]


def checksum(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


@dataclass
class Asset:
    """A file that the engine fetches."""

    path: str
    packed: bytes
    unpacked_size: int


@functools.cache
def asset(name: str, source: Path, compression: str) -> Asset:
    content = source.read_bytes()
    if compression == "xz":
        filters = [WEIGHTS_FILTER if source.suffix == ".weights" else USUAL_FILTER]
        packed = lzma.compress(content, check=lzma.CHECK_CRC32, filters=filters)
    else:
        packed = gzip.compress(content, 6, mtime=0)
    # With an ending such as `.gz`, some hosts would have the browser unpack it.
    return Asset(f"data/{name}-{checksum(packed)}.bin", packed, len(content))


def engine_assets(bindings: Path, first: str) -> dict[str, Asset]:
    """The engine's files. Those that the first move needs get the compression `first`."""
    sources = {
        "engine": (bindings / "bindings_bg.wasm", first),
        "small": (WEB / "site/small.weights", first),
        "full": (ROOT / "crates/built-in-weights/weights.bin", "gzip"),
        "book": (ROOT / "crates/built-in-book/book.bin", "gzip"),
    }
    return {name: asset(name, *source) for name, source in sources.items()}


def assets_module(assets: dict[str, Asset], home: str, version: str) -> bytes:
    """The module that `web/site/assets.d.ts` describes. `home` leads to the top folder."""
    lines = [
        f'  {name}: {{ url: new URL("{home}{it.path}", import.meta.url), '
        f"bytes: {len(it.packed)}, unpackedBytes: {it.unpacked_size} }},\n"
        for name, it in assets.items()
    ]
    text = f"export const assets = {{\n{''.join(lines)}}};\n"
    return f'{text}export const version = "{version}";\n'.encode()


def shortened(source: bytes) -> bytes:
    """A script or a style sheet without indentation, blank lines and lines of comment.

    That is a third of it, and a plain host sends it uncompressed.
    """
    code = re.sub(rb"(?m)^ *(//.*|/\*(?:(?!\*/)[\s\S])*\*/)\n", b"", source)
    lines = code.splitlines()
    # A text that spans lines might not be the same afterwards.
    if any(line.count(b"`") % 2 for line in lines):
        return source
    return b"".join(line.strip() + b"\n" for line in lines if line)


def icon(size: int) -> bytes:
    """Four discs as a PNG file, with the margin that a home screen may cut off."""

    def pixel(x: int, y: int) -> bytes:
        is_left = x < size / 2
        is_top = y < size / 2
        across = x + 0.5 - size * (0.355 if is_left else 0.645)
        down = y + 0.5 - size * (0.355 if is_top else 0.645)
        covered = min(1, max(0, 0.13 * size - math.hypot(across, down) + 0.5))
        disc = bytes.fromhex("f6f4ec" if is_left == is_top else "141718")
        felt = bytes.fromhex(GREEN[1:])
        return bytes(round(a + covered * (b - a)) for a, b in zip(felt, disc))

    def chunk(kind: bytes, content: bytes) -> bytes:
        check = struct.pack(">I", zlib.crc32(kind + content))
        return struct.pack(">I", len(content)) + kind + content + check

    rows = (b"\0" + b"".join(pixel(x, y) for x in range(size)) for y in range(size))
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", size, size, 8, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"".join(rows)))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


def manifest() -> bytes:
    icons = [
        {
            "src": f"icon-{size}.png",
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for size in ICON_SIZES
    ]
    fields = {
        "name": "Outflank",
        "start_url": "../",
        "scope": "../",
        "display": "standalone",
        "background_color": GREEN,
        "theme_color": GREEN,
        "icons": icons,
    }
    return json.dumps(fields, indent=2).encode()


def page_files(bindings: Path) -> Files:
    """The files of a version's folder, but for the two that name the version."""
    # These are the lists from which `outflank gui` serves the page.
    lists = re.findall(r"files! \{([^$]*?)\}", (WEB / "lib.rs").read_text())
    names = re.findall(r'"(.+?)"', "".join(lists))
    names += [f"site/{path.name}" for path in sorted(WEB.glob("site/*.js"))]
    files = {name: (WEB / name).read_bytes() for name in names}
    for name in ["bindings.js", "unpacker.js"]:
        files[f"site/{name}"] = (bindings / name).read_bytes()
    for name in filter(lambda name: name.endswith((".js", ".css")), files):
        files[name] = shortened(files[name])
    files["manifest.json"] = manifest()
    return files | {f"icon-{size}.png": icon(size) for size in ICON_SIZES}


def start_page(page: str, version: str) -> bytes:
    """The board's page, changed to load the engine and to find its files in a version's folder."""
    assert MAIN_SCRIPT in page, "web/index.html does not load its script as expected"
    additions = (
        '<link rel="manifest" href="manifest.json">\n'
        f'<link rel="apple-touch-icon" href="icon-{ICON_SIZES[0]}.png">\n'
        '<script type="module" src="site/start.js"></script>\n'
    )
    page = page.replace(MAIN_SCRIPT, additions + MAIN_SCRIPT)
    page = re.sub(r'\b(href|src)="(?!#|\w+:)', rf'\1="{version}/', page)
    found = re.search(r'<script type="importmap">(.*?)</script>', page, re.DOTALL)
    assert found, "web/index.html has no import map"
    import_map = found[1].replace('"./', f'"./{version}/')
    digest = base64.b64encode(hashlib.sha256(import_map.encode()).digest()).decode()
    policy = (
        f"default-src 'self'; script-src 'self' 'wasm-unsafe-eval' 'sha256-{digest}'; "
        "img-src 'self' data: blob:; connect-src 'self' blob:; base-uri 'none'; form-action 'none'"
    )
    meta = f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
    page = page.replace(found[1], import_map).replace("<title>", meta + "<title>", 1)
    return page.encode()


def site(page: Files, bindings: Path) -> Files:
    assets = engine_assets(bindings, "xz")
    assets["unpacker"] = asset("unpacker", bindings / "unpacker_bg.wasm", "gzip")
    assets["human"] = asset("human", ROOT / "crates/study/assets/human.bin", "gzip")
    data = {it.path: it.packed for it in assets.values()}
    worker = (WEB / "site/offline/service-worker.js").read_text()
    names = "".join([*page, *data]).encode()
    version = checksum(
        names, *page.values(), worker.encode(), Path(__file__).read_bytes()
    )
    own = page | {
        "index.html": start_page(page["index.html"].decode(), version),
        "site/assets.js": assets_module(assets, "../../", version),
    }
    files = {f"{version}/{name}": content for name, content in own.items()}
    small_assets = ["unpacker", "engine", "small", "human"]
    offline = [*files, *(assets[it].path for it in small_assets)]
    build = json.dumps({"version": version, "files": offline}, indent=2)
    worker = worker.replace('JSON.parse("BUILD")', build)
    top = {"index.html": own["index.html"], "service-worker.js": worker.encode()}
    return files | data | top


def package(page: Files, bindings: Path) -> Files:
    assets = engine_assets(bindings, "gzip")
    data = {it.path: it.packed for it in assets.values()}
    found = re.search(
        r'^version = "(.+)"', (ROOT / "Cargo.toml").read_text(), re.MULTILINE
    )
    assert found, "Cargo.toml has no version"
    fields = json.loads((WEB / "npm/package.json").read_text()) | {"version": found[1]}
    files = {
        "package.json": json.dumps(fields, indent=2).encode(),
        "README.md": (WEB / "npm/README.md").read_bytes(),
        "site/assets.js": assets_module(assets, "../", found[1]),
    }
    files |= {name: page[name] for name in ["site/bindings.js", "site/loading.js"]}
    for name in ["npm/outflank.js", "npm/types.d.ts"]:
        files[name] = (WEB / name).read_bytes()
    return files | data


def write(folder: Path, files: Files) -> None:
    """Replaces an earlier build. Any other folder that has files is refused."""
    if folder.exists() and any(folder.iterdir()):
        if not (folder / MARK).exists():
            raise SystemExit(f"{folder} exists and is no earlier build; name another")
        shutil.rmtree(folder)
    licences = {path.name: path.read_bytes() for path in ROOT.glob("LICENSE-*")}
    for name, content in ({MARK: b""} | files | licences).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    print(f"{folder}: {sum(map(len, files.values())) / 1e6:.1f} MB")


def main() -> None:
    if len(sys.argv) != 3:
        raise SystemExit(__doc__)
    bindings, out = map(Path, sys.argv[1:])
    page = page_files(bindings)
    write(out / "site", site(page, bindings))
    write(out / "npm", package(page, bindings))


if __name__ == "__main__":
    main()
