"""Lists every position of a game that is written as Python functions."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, Literal, TypeVar

from ._errors import BudgetError, refusal

State = TypeVar("State", bound=Hashable)
Moves = Mapping[Any, State] | Iterable[State]
Outcome = Literal["win", "draw", "loss"] | int | None

SECOND_TO_MOVE = " (second to move)"
_SIGNS: dict[Outcome, int] = {"win": 1, "draw": 0, "loss": -1, 1: 1, 0: 0, -1: -1}
_MOST_NAME = 200


class Listing:
    """The states of a game, and the names that the engine knows them by."""

    def __init__(self) -> None:
        self.states: dict[str, Any] = {}
        self._numbers: dict[Any, int] = {}
        # For each number: the name, and whether the second side is to move when it is first met.
        self._found: list[tuple[str, bool]] = []

    def _number(self, state: Any, is_second: bool) -> int:
        try:
            number = self._numbers.setdefault(state, len(self._found))
        except TypeError:
            fix = "use tuples, strings, frozensets or frozen dataclasses"
            raise refusal(f"the state {state!r:.60} is not hashable", fix) from None
        if number == len(self._found):
            name = " ".join(str(state)[:_MOST_NAME].split())
            while not name or name in self.states or name.endswith(SECOND_TO_MOVE):
                name = f"{name} #{number}".lstrip()
            self.states[name] = state
            self._found.append((name, is_second))
        return number

    def explore(
        self,
        start: State,
        moves: Callable[[State], Moves[State]],
        outcome: Callable[[State], Outcome] | None,
        most: int,
    ) -> Iterator[tuple[str, list[tuple[str, int]], int | None]]:
        """Each position's name, moves and result, in order of number."""
        self._number(start, is_second=False)
        for name, is_second in self._found:
            state = self.states[name]
            result = None if outcome is None else outcome(state)
            if result is not None:
                yield name, [], _sign(result, state)
                continue
            found = moves(state)
            if not isinstance(found, Iterable):
                raise refusal(
                    f"moves gave {found!r:.60} for {state!r:.60}", "return a list or a dict"
                )
            named = found.items() if isinstance(found, Mapping) else ((None, it) for it in found)
            arcs = []
            for move, child in named:
                number = self._number(child, not is_second)
                if number >= most:
                    fix = "raise most_positions, or leave counters and history out of the state"
                    raise refusal(f"play can reach over {most:,} positions", fix, BudgetError)
                arcs.append((self._found[number][0] if move is None else str(move), number))
            yield name, list(dict.fromkeys(arcs)), None

    def text(self, state: Any) -> str:
        """What the engine reads as a state, or as the text of a position."""
        if isinstance(state, Hashable) and state in self._numbers:
            name, is_second = self._found[self._numbers[state]]
            return name + SECOND_TO_MOVE * is_second
        if isinstance(state, str) and state.removesuffix(SECOND_TO_MOVE) in self.states:
            return state
        raise refusal(f"play never reaches the state {state!r:.60}", "start the game from it")


def _sign(result: Outcome, state: Any) -> int:
    # `False` equals 0, and would pass for a draw.
    if type(result).__name__ == "bool" or not isinstance(result, Hashable) or result not in _SIGNS:
        fix = "return None while the game goes on, or else 'win', 'draw' or 'loss'"
        raise refusal(f"outcome gave {result!r:.60} for {state!r:.60}", fix)
    return _SIGNS[result]
