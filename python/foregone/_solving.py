"""Questions about positions: values, proofs, counts, odds, labels and samples."""

import sys
from array import array
from collections.abc import Iterable
from typing import Any, Final, Literal, NamedTuple, Unpack

from . import _native
from ._errors import refusal
from ._files import Proof, drafted
from ._game import Game, Position, Subject, as_game, as_position, row_bytes
from ._limits import Limits, Path, expanded, native_limits, whole, whole_or_none
from .reports import Campaign, Choice, Count, Odds, Perft, ProblemCheck, Solution

UNKNOWN: Final = -128
"""The label of a position that was not decided."""

Player = Literal["random", "best"]


class Labels(NamedTuple):
    """Two arrays: NumPy's if the positions were, and otherwise those of `array`."""

    values: Any
    """For the side to move: 1 for a win, 0 for a draw, -1 for a loss, or `UNKNOWN`."""
    plies: Any
    """The exact length of a win or loss, and otherwise -1."""


class Solver:
    """Keep one for many questions: it holds tables open, and remembers what it has searched.

    With a folder of `work`, each draughts proof is a campaign that is kept there as it grows. It
    has no time limit unless one is given.
    """

    def __init__(self, *, work: Path | None = None, **limits: Unpack[Limits]) -> None:
        self._limits = native_limits(limits)
        self._native = _native.Solver(self._limits, None if work is None else expanded(work))

    def solve(self, game: Subject, position: Any = None, *, no_moves: bool = False) -> Solution:
        """See `foregone.solve`."""
        found = self._native.solve(as_position(game, position)._native, not no_moves)
        return Solution._read(found, self._limits)

    def check(
        self, game: Subject, position: Any = None, *, mate: int | None = None
    ) -> ProblemCheck:
        """See `foregone.check`."""
        root = as_position(game, position)
        is_typed = isinstance(position, str) and root.game._listing is None
        found = self._native.check(
            root._native, position if is_typed else None, whole_or_none("mate", mate)
        )
        return ProblemCheck._read(found, None)

    def prove(self, game: Subject, position: Any = None) -> Proof:
        """See `foregone.prove`."""
        return Proof(self._native.prove(as_position(game, position)._native))

    def write_proof(self, path: Path, game: Subject, position: Any = None) -> None:
        """Writes what `solve --proof` does: in draughts, a compact certificate of any size."""
        root = as_position(game, position)._native
        with drafted(path) as draft:
            self._native.write_proof(root, draft)

    def choose(self, game: Subject, position: Any = None, *, level: int | None = None) -> Choice:
        """The move that `play` makes. In draughts, `level` is from 1 for a beginner to 5."""
        root = as_position(game, position)._native
        return Choice._read(self._native.choose(root, whole_or_none("level", level)), self._limits)

    def campaign(self, game: Subject, position: Any = None, *, jobs: int = 8) -> Campaign:
        """What its folder of work holds, with about so many open jobs. It does no work."""
        root = as_position(game, position)._native
        return Campaign._read(self._native.campaign(root, whole("jobs", jobs)), self._limits)

    def run_job(self, game: Subject, position: Any = None, *, attacker: str) -> None:
        """Does one job of its campaign, for 30 s unless it has a time."""
        self._native.run_job(as_position(game, position)._native, attacker)

    def label(self, game: Game | Path, positions: Iterable[Any], *, search: bool = True) -> Labels:
        """See `foregone.label`."""
        game, numpy = as_game(game), sys.modules.get("numpy")
        if isinstance(positions, str | Position):
            raise refusal("this is one position", "put it in a list")
        if numpy is None or not isinstance(positions, numpy.ndarray):
            values, plies = self._label_list(game, list(positions), search)
            return Labels(array("b", values), array("i", plies))
        rows: Any = positions
        if rows.dtype.kind in "UO" or game._listing is not None:
            values, plies = self._label_list(game, rows.tolist(), search)
        else:
            values, plies = self._native.label_arrays(game._native, _cells(rows), len(rows), search)
        return Labels(
            numpy.frombuffer(values, "int8").copy(), numpy.frombuffer(plies, "int32").copy()
        )

    def _label_list(self, game: Game, items: list[Any], search: bool) -> tuple[bytes, bytes]:
        kinds = set(map(type, items)) if game._listing is None else {object}
        if kinds == {str}:
            return self._native.label_texts(game._native, items, search)
        if kinds <= {list, tuple} and len(set(map(len, items))) == 1:
            cells = b"".join(map(row_bytes, items))
            return self._native.label_arrays(game._native, cells, len(items), search)
        natives = [game.position(item)._native for item in items]
        return self._native.label_positions(game._native, natives, search)

    def sample(
        self, game: Subject, count: int, *, seed: int = 0, pieces: int | None = None
    ) -> list[Position]:
        """See `foregone.sample`."""
        root = as_position(game, None)
        numbers = whole("count", count), whole("seed", seed, 64), whole_or_none("pieces", pieces)
        return [Position(root.game, it) for it in self._native.sample(root._native, *numbers)]


def _cells(rows: Any) -> bytes:
    if rows.ndim != 2 and rows.size:
        raise refusal(
            f"the array has the shape {rows.shape}", "give one flat row for each position"
        )
    cells = rows.astype("int8", copy=False)
    if cells is not rows and not (cells == rows).all():
        raise refusal("the array has a number that is no piece", "use small whole numbers")
    return bytes(cells.tobytes())


def solve(
    game: Subject,
    position: Any = None,
    *,
    no_moves: bool = False,
    work: Path | None = None,
    **limits: Unpack[Limits],
) -> Solution:
    """Who wins, in how many plies, what each move is worth, and the best line.

    `position` is the start if it is left out. A `Position` may stand for both arguments.
    `work` is the folder of a campaign, as for `Solver`.
    """
    return Solver(work=work, **limits).solve(game, position, no_moves=no_moves)


def prove(game: Subject, position: Any = None, **limits: Unpack[Limits]) -> Proof:
    """A proof of the value, for `verify`. Raises `BudgetError` if none fits the limits."""
    return Solver(**limits).prove(game, position)


def label(
    game: Game | Path, positions: Iterable[Any], *, search: bool = True, **limits: Unpack[Limits]
) -> Labels:
    """The values and distances of many positions: texts, `Position`s, or rows of numbers.

    It builds the tables that fit `time`, and then gives that time to each position that is left.
    With `search=False` it only reads the tables on disk.
    """
    return Solver(**limits).label(game, positions, search=search)


def sample(
    game: Subject, count: int, *, seed: int = 0, pieces: int | None = None, **limits: Unpack[Limits]
) -> list[Position]:
    """Different positions in which some moves keep the value and others throw it away.

    Each comes from a random game, which starts from `game` if that is a `Position`. In draughts,
    `pieces` makes every placement of that many equally likely instead. The list is short if a
    long search finds no more.
    """
    return Solver(**limits).sample(game, count, seed=seed, pieces=pieces)


def count(
    game: Subject, position: Any = None, *, depth: int | None = None, **limits: Unpack[Limits]
) -> Count:
    """The positions and games that play can reach, or those within `depth` plies."""
    root, native = as_position(game, position)._native, native_limits(limits)
    return Count._read(root.count(whole_or_none("depth", depth), native), native)


def perft(
    game: Subject,
    position: Any = None,
    *,
    depth: int,
    paths: bool = False,
    **limits: Unpack[Limits],
) -> Perft:
    """The lines of play of `depth` plies. With `paths`, each route of a capture is a move."""
    root, native = as_position(game, position)._native, native_limits(limits)
    return Perft._read(root.perft(whole("depth", depth), paths, native), native)


def odds(
    game: Subject,
    position: Any = None,
    *,
    mover: Player = "random",
    opponent: Player = "random",
    exact: bool = False,
    **limits: Unpack[Limits],
) -> Odds:
    """The chance of each result when one side or both move at random."""
    root, native = as_position(game, position)._native, native_limits(limits)
    return Odds._read(root.odds(mover, opponent, exact, native), native)
