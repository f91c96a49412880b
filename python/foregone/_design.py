"""Questions for a game's designer."""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from . import _native
from ._game import Game, Subject, as_game, as_position
from ._limits import Limits, Path, native_limits
from .reports import Comparison, GameList, Study


def games() -> GameList:
    """Every game that has a name, with a line on each, and the rules files that are bundled."""
    return GameList._read(_native.Game.catalogue(), None)


def study(game: Subject, position: Any = None, **limits: Unpack[Limits]) -> Study:
    """Whether a game is any good: its value, its size, its random play and its traps."""
    root, native = as_position(game, position)._native, native_limits(limits)
    return Study._read(root.study(native), native)


def compare(
    game: Game | Path, vary: Mapping[str, Iterable[object]], **limits: Unpack[Limits]
) -> Comparison:
    """Studies each variant, as `study --vary` does: `{"size": ["3x3", "4x4"], "line": [3, 4]}`."""
    varied = [
        (key, values.split(",") if isinstance(values, str) else [str(it) for it in values])
        for key, values in vary.items()
    ]
    native = native_limits(limits)
    return Comparison._read(as_game(game)._native.compare(varied, native), native)
