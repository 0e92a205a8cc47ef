"""Native objects that follow their owner into another process."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class PerProcess(Generic[T]):
    """Makes the object anew after a fork, which leaves its threads behind, and after pickling."""

    def __init__(self, make: Callable[..., T], *arguments: object) -> None:
        self._make, self._arguments = make, arguments
        self._made = {os.getpid(): make(*arguments)}

    def get(self) -> T:
        # The parent's object is kept, as dropping it could wait for a lock that nobody holds here.
        if os.getpid() not in self._made:
            self._made[os.getpid()] = self._make(*self._arguments)
        return self._made[os.getpid()]

    def __reduce__(self) -> tuple[Any, ...]:
        return PerProcess, (self._make, *self._arguments)
