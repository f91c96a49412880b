"""Games and their positions."""

import os
import warnings
from array import array
from collections.abc import Callable, Iterable
from typing import Any

from . import _native
from ._errors import refusal
from ._limits import Path, expanded, whole
from ._listing import SECOND_TO_MOVE, Listing, Moves, Outcome, State


class Game:
    """A game with all its rules decided."""

    __slots__ = ("_listing", "_native")

    def __init__(self, name: Path) -> None:
        """`name` is as for the command: `checkers`, `connect4:5x4`, `graph:FILE`, `FILE.toml`."""
        self._native = _native.Game(expanded(name))
        self._listing: Listing | None = None
        for notice in self._native.notices:
            warnings.warn(notice, stacklevel=2)

    @classmethod
    def from_functions(
        cls,
        start: State,
        moves: Callable[[State], Moves[State]],
        outcome: Callable[[State], Outcome] | None = None,
        *,
        name: str = "game",
        most_positions: int = 5_000_000,
    ) -> "Game":
        """A game of your own. The sides move in turn, and play may cycle.

        A state is any hashable value. `moves(state)` gives the next states, or a dict from each
        move's name to its next state. `outcome(state)` gives None while the game goes on, or else
        `win`, `draw` or `loss` (or 1, 0 or -1) for the side to move. Having no move loses.
        """
        game = cls.__new__(cls)
        game._listing = listing = Listing()
        positions = listing.explore(start, moves, outcome, whole("most_positions", most_positions))
        game._native = _native.Game.listed(name, positions)
        return game

    @property
    def name(self) -> str:
        """The full name, with every option."""
        return self._native.name

    @property
    def rules(self) -> str:
        """The rules in a sentence."""
        return self._native.rules

    def start(self) -> "Position":
        """The starting position."""
        return Position(self, self._native.start())

    def position(self, written: Any) -> "Position":
        """Reads text, a row of numbers as `to_array` gives, or a state of `from_functions`."""
        if isinstance(written, Position):
            if written.game != self:
                raise refusal(f"this is a position of {written.game}", f"give one of {self}")
            return written
        if self._listing is not None:
            return Position(self, self._native.position(self._listing.text(written)))
        if isinstance(written, str):
            return Position(self, self._native.position(written))
        return Position(self, self._native.read_array(row_bytes(written)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and (self.name, self._listing) == (
            other.name,
            other._listing,
        )

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return self._native.short_name

    def __repr__(self) -> str:
        return f"Game({str(self)!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        if self._listing is not None:
            raise TypeError("a game from functions cannot be pickled; make it in each process")
        return Game, (str(self),)


class Position:
    """A legal position, from `Game.position`. It prints in the game's notation."""

    __slots__ = ("_native", "game")

    def __init__(self, game: Game, native: _native.Position) -> None:
        self.game, self._native = game, native

    @property
    def to_move(self) -> str:
        """The side to move, such as `white`."""
        return self._native.to_move

    @property
    def state(self) -> Any:
        """Your own state, in a game from functions. Otherwise the position's text."""
        listing = self.game._listing
        return (
            str(self) if listing is None else listing.states[str(self).removesuffix(SECOND_TO_MOVE)]
        )

    def moves(self) -> list[str]:
        """The legal moves. There are none once the game is over."""
        return self._native.moves()

    def children(self) -> dict[str, "Position"]:
        """The position after each move."""
        pairs = zip(self.moves(), self._native.children(), strict=True)
        return {move: Position(self.game, child) for move, child in pairs}

    def after(self, *moves: object) -> "Position":
        """The position after some moves, such as `after("11-15 23-19")` or `after(4, 4)`."""
        native = self._native
        for move in moves:
            native = native.after(str(move))
        return Position(self.game, native)

    def to_array(self) -> list[int]:
        """A number for each square in reading order, and then one for the side to move.

        The side that starts the game is positive, and an empty square is 0. A piece is 1, a
        draughts king is 2, and pieces that vanish are numbered from the oldest.
        """
        return self._native.array()

    def diagram(self) -> str:
        """The board and the legal moves, as `show` prints them."""
        return self._native.diagram()

    def svg(self) -> str:
        """A picture of the board."""
        return self._native.svg()

    _repr_svg_ = svg

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and (str(self), self.game) == (str(other), other.game)

    def __hash__(self) -> int:
        return hash(str(self))

    def __str__(self) -> str:
        return self._native.text

    def __repr__(self) -> str:
        return f"{self.game!r}.position({self.state!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Game.position, (self.game, str(self))


def row_bytes(row: Iterable[Any]) -> bytes:
    try:
        numbers = list(row)
        cells = array("b", map(int, numbers))
        if cells.tolist() == numbers:
            return cells.tobytes()
    except (TypeError, ValueError, OverflowError):
        pass
    raise refusal(
        f"{row!r:.60} is not a position", "give text, or a flat row of small whole numbers"
    )


def as_game(game: Game | Path) -> Game:
    if not isinstance(game, Game | str | os.PathLike):
        raise refusal(f"{game!r:.60} is not a game", "give a name such as 'checkers', or a Game")
    return game if isinstance(game, Game) else Game(game)


Subject = Game | Position | Path


def as_position(subject: Subject, position: Any) -> Position:
    """The position that a question is about: one of a game, its start, or `subject` itself."""
    if isinstance(subject, Position) and position is None:
        return subject
    game = subject.game if isinstance(subject, Position) else as_game(subject)
    return game.start() if position is None else game.position(position)
