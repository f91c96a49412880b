"""The limits that every question takes."""

import operator
import os
from collections.abc import Callable
from datetime import timedelta
from typing import TypedDict

from . import _native
from ._errors import refusal

Path = str | os.PathLike[str]


class Limits(TypedDict, total=False):
    """Keywords that limit any work. Each has the default of the flag of its name."""

    time: float | str | timedelta | None
    """Seconds, or text such as `5m` or `none`."""
    memory: int | str | None
    """Bytes, or text such as `4GiB`."""
    threads: int | None
    tables: Path | None
    """The folder of tables."""
    progress: Callable[[str], object] | None
    """Told how long work is going, up to 20 times a second."""


def native_limits(limits: Limits) -> _native.Limits:
    for name in limits.keys() - Limits.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {name!r}")
    time, memory, folder = limits.get("time"), limits.get("memory"), limits.get("tables")
    if isinstance(time, timedelta):
        time = time.total_seconds()
    return _native.Limits(
        None if time is None else str(time),
        None if memory is None else str(int(memory) if isinstance(memory, float) else memory),
        limits.get("threads"),
        None if folder is None else expanded(folder),
        limits.get("progress"),
    )


def expanded(path: Path) -> str:
    """No shell has seen the path, so `~` is still in it."""
    return os.path.expanduser(path)


def whole(name: str, number: float, bits: int = 32) -> int:
    """A count that the native code can take. `1e6` will do."""
    found = int(number) if isinstance(number, float) and number.is_integer() else number
    if isinstance(found, float) or not 0 <= operator.index(found) < 1 << bits:
        raise refusal(
            f"{name} cannot be {number}", f"give a whole number from 0 to {(1 << bits) - 1:,}"
        )
    return operator.index(found)


def whole_or_none(name: str, number: float | None, bits: int = 32) -> int | None:
    return None if number is None else whole(name, number, bits)
