"""Work on files: reviews of PDN, proofs, and tables."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Unpack

from . import _native
from ._errors import FileError, refusal
from ._game import Game, Position, as_game
from ._limits import Limits, Path, expanded, native_limits, whole_or_none
from .reports import Review, TableList, TablePlan, Verdict


class ReviewInterrupted(KeyboardInterrupt):
    """Ctrl-C stopped `review`. The games that were finished are in `review`."""

    __module__ = "foregone"

    def __init__(self, review: Review) -> None:
        self.review = review

    def __str__(self) -> str:
        return "the games that were finished are in its `review`"


def review(
    *files: Path,
    game: Game | str | None = None,
    max_pieces: int | None = None,
    per_game: bool = False,
    sound: bool = False,
    draws: str | None = None,
    **limits: Unpack[Limits],
) -> Review:
    """Checks the problems and games of PDN, PGN or EPD files. Ctrl-C raises `ReviewInterrupted`.

    With `per_game`, `time` is for each whole game rather than for each position. With `sound`, each
    problem is checked as by `check`. `draws` names a drawing rule, such as `official`.
    """
    if not files:
        raise refusal("there is no file to review", "give the path of a PDN file")
    rules, native = None if game is None else as_game(game)._native, native_limits(limits)
    most = whole_or_none("max_pieces", max_pieces)
    found, is_interrupted = _native.review(
        list(map(expanded, files)), rules, most, (per_game, sound, draws), native
    )
    if is_interrupted:
        raise ReviewInterrupted(Review._read(found, native))
    return Review._read(found, native)


@contextmanager
def drafted(path: Path) -> Iterator[str]:
    """Gives the name of a new file, which takes the place of `path` once it is finished."""
    target = os.path.realpath(expanded(path))
    try:
        with tempfile.TemporaryDirectory(dir=os.path.dirname(target), prefix=".") as folder:
            yield (draft := os.path.join(folder, "draft"))
            os.replace(draft, target)
    except FileError:
        raise
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}") from error


@dataclass(frozen=True)
class Proof:
    """The evidence for a position's value. `text` is its file, in JSON."""

    text: str = field(repr=False)

    def save(self, path: Path) -> None:
        """Writes the proof file. If that fails, any old file stays as it was."""
        with drafted(path) as draft, open(draft, "wb") as file:
            file.write(self.text.encode())


def verify(proof: Proof | Path, *, deep: bool = False, **limits: Unpack[Limits]) -> Verdict:
    """Checks a proof or its file against every defence. A flaw is no error: `valid` is False.

    `deep` also rechecks every value in the tables that it relies on.
    """
    path, text = ("proof", proof.text) if isinstance(proof, Proof) else (expanded(proof), None)
    native = native_limits(limits)
    return Verdict._read(_native.verify(path, text, deep, native), native)


class Tables:
    """The tables of one game. `pieces` means every table of 2 up to that many.

    With `wdl` they are a draughts game's tables of win, draw or loss alone, and `per_side` leaves
    out those in which a side has more pieces.
    """

    def __init__(
        self,
        game: Game | Path,
        *,
        wdl: bool = False,
        per_side: int | None = None,
        **limits: Unpack[Limits],
    ) -> None:
        if per_side is not None and not wdl:
            raise refusal("`per_side` is for tables of values", "give wdl=True too")
        self._game, self._limits = as_game(game), native_limits(limits)
        self._tier = wdl, whole_or_none("per_side", per_side)

    def _do(
        self,
        action: str,
        pieces: int | None,
        slice: str | None = None,
        position: Position | str | None = None,
    ) -> _native.Report:
        work = action, whole_or_none("pieces", pieces), slice
        root = self._game.position(position) if isinstance(position, str) else position
        native = None if root is None else root._native
        return _native.tables(self._game._native, work, native, self._tier, self._limits)

    def plan(self, pieces: int | None = None) -> TablePlan:
        """What `build` would do, and what that would cost."""
        return TablePlan._read(self._do("plan", pieces), None)

    def build(self, pieces: int | None = None) -> TableList:
        """Builds the missing tables, and lists those that it wrote."""
        return TableList._read(self._do("build", pieces), None)

    def plan_for(self, position: Position | str) -> TablePlan:
        """As `plan`, for just the tables that play can reach from a position."""
        return TablePlan._read(self._do("plan", None, position=position), None)

    def build_for(self, position: Position | str) -> TableList:
        """As `build`, for just the tables that play can reach from a position."""
        return TableList._read(self._do("build", None, position=position), None)

    def build_slice(self, name: str, pieces: int | None = None) -> TableList:
        """Does one job of a plan, unless it is done. With `wdl`, also give the plan's `pieces`."""
        return TableList._read(self._do("build", pieces, name), None)

    def list(self, pieces: int | None = None) -> TableList:
        """The tables on disk."""
        return TableList._read(self._do("list", pieces), None)

    def verify(self, pieces: int | None = None) -> TableList:
        """Rechecks every value. A wrong one raises `TableError`."""
        return TableList._read(self._do("verify", pieces), None)

    def remove(self, pieces: int | None = None) -> TableList:
        """Deletes tables, and lists them."""
        return TableList._read(self._do("remove", pieces), None)
