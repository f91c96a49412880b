"""Questions for composers and coaches."""

from typing import Any, Literal, Unpack

from . import _native
from ._errors import refusal
from ._game import Game, Subject, as_game
from ._limits import Limits, native_limits, whole, whole_or_none
from ._solving import Solver
from .reports import PositionList, ProblemCheck


def check(
    game: Subject, position: Any = None, *, mate: int | None = None, **limits: Unpack[Limits]
) -> ProblemCheck:
    """Whether a composition is sound: its key, cooks and duals, and in a mate its tries.

    The aim is to mate within `mate` moves or EPD's `dm`, or else to win, or else to draw.
    """
    return Solver(**limits).check(game, position, mate=mate)


def find(
    game: Game | str,
    material: str,
    *,
    longest: bool = False,
    zugzwang: bool = False,
    only_move: bool = False,
    plies: tuple[int, int] | None = None,
    value: Literal["win", "draw", "loss"] | None = None,
    puzzles: int | None = None,
    limit: int | None = None,
    seed: int | None = None,
    solutions: bool = False,
    **limits: Unpack[Limits],
) -> PositionList:
    """Positions of a material such as `KKvKM`, one for each symmetry class, as `foregone find`.

    `plies` is the least and the most.
    """
    if puzzles is not None and limit is not None:
        raise refusal("there are both `puzzles` and `limit`", "give one")
    if plies is not None and (not isinstance(plies, tuple | list) or len(plies) != 2):
        raise refusal("`plies` is not a pair", "give the least and the most, as in (9, 15)")
    found = _native.find(
        (as_game(game)._native, material),
        [longest, zugzwang, only_move, solutions],
        (value, None if plies is None else [whole("plies", it) for it in plies]),
        (
            [whole_or_none("limit", limit), whole_or_none("puzzles", puzzles)],
            None if seed is None else whole("seed", seed, 64),
        ),
        native_limits(limits),
    )
    return PositionList._read(found, None)
