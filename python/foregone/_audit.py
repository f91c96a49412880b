"""Plays an agent against every line, and finds where it throws a result away."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from html import escape
from typing import Any, Literal, Unpack

from ._errors import BudgetError, InputError, refusal
from ._game import Position, Subject, as_position
from ._limits import Limits
from ._solving import UNKNOWN, Solver
from .reports import Value

Policy = Callable[[Position], Any]

_VALUES: dict[int, Value] = {1: "win", 0: "draw", -1: "loss"}
_MOST_SHOWN = 5


@dataclass(frozen=True)
class Blunder:
    """A move by the agent that lowers its value."""

    position: Position
    line: list[str]
    """The moves that lead to `position`."""
    move: str
    before: Value
    after: Value
    better: list[str]
    """Every move that keeps the value."""

    def __str__(self) -> str:
        place = f"After {' '.join(self.line)}" if self.line else "At the start"
        change = f"{self.move} turns a {self.before} into a {self.after}"
        return f"{place}, {change}; {self.better[0]} keeps it."


@dataclass(frozen=True, repr=False)
class Audit:
    """How an agent does in every position that some opponent can bring it to."""

    positions: int
    """Those in which it had to move."""
    critical: int
    """Those of them in which some move would lower its value."""
    score: Fraction
    """Its mean chance to keep the value in a critical position."""
    blunders: list[Blunder]
    """The earliest first."""
    lost_game: list[str] | None
    """A whole game that it loses from a position that was not lost, if there is one."""

    def __repr__(self) -> str:
        lines = [
            f"The agent keeps its value in {float(self.score):.1%} of {self.critical:,} critical "
            f"positions, out of {self.positions:,} that it can meet.",
            f"It can lose a game that it should not: {' '.join(self.lost_game)}"
            if self.lost_game
            else "It loses no game that it should not.",
            *map(str, self.blunders[:_MOST_SHOWN]),
        ]
        hidden = len(self.blunders) - _MOST_SHOWN
        return "\n".join(lines + [f"`blunders` has {hidden:,} more."] * (hidden > 0))

    def _repr_html_(self) -> str:
        picture = self.blunders[0].position.svg() if self.blunders else ""
        return f"<pre>{escape(repr(self))}</pre>{picture}"


@dataclass
class _Node:
    position: Position
    is_agents_turn: bool
    parent: "tuple[_Node, str] | None"
    value: int = UNKNOWN
    """For the agent."""
    children: "dict[str, _Node]" = field(default_factory=dict)
    """After the moves that can be played."""
    is_over: bool = False

    def line(self) -> list[str]:
        node, moves = self, []
        while node.parent is not None:
            node, move = node.parent
            moves.append(move)
        return moves[::-1]


def _chances(choice: Any, position: Position, children: dict[str, Position]) -> dict[str, Fraction]:
    """The chance of each move that the policy may play."""

    def name(move: object) -> str:
        if str(move) in children:
            return str(move)
        try:
            after = position.after(move)
            return next(name for name, child in children.items() if child == after)
        except (InputError, StopIteration):
            fix = f"choose from: {', '.join(children)}"
            raise refusal(f"the policy plays {move!r:.60} in {position}", fix) from None

    if not isinstance(choice, Mapping):
        choice = dict.fromkeys(choice if isinstance(choice, list | set) else [choice], 1)
    if not all(0 <= it < float("inf") for it in choice.values()) or not any(choice.values()):
        raise refusal(f"the policy gives {choice!r:.60} in {position}", "give some move a chance")
    weights: dict[str, Fraction] = {}
    for move, weight in choice.items():
        if weight > 0:
            exact = Fraction(weight if isinstance(weight, int | Fraction) else float(weight))
            weights[name(move)] = weights.get(name(move), 0) + exact
    total = sum(weights.values())
    return {move: weight / total for move, weight in weights.items()}


class _Auditor:
    def __init__(self, policy: Policy, solver: Solver) -> None:
        self.policy, self.solver = policy, solver
        self.nodes: dict[tuple[str, bool], _Node] = {}
        self.turns, self.kept = 0, list[Fraction]()
        self.blunders: list[tuple[Blunder, _Node]] = []

    def values(self, positions: list[Position]) -> list[int]:
        values = list(self.solver.label(positions[0].game, positions).values) if positions else []
        if UNKNOWN in values:
            cause = f"{positions[values.index(UNKNOWN)]} was not decided in the time"
            raise refusal(cause, "give more time, or start from a later position", BudgetError)
        return values

    def expand(self, layer: list[_Node]) -> list[_Node]:
        """Plays one ply from each node, and returns the nodes that are new."""
        choices = [node.position.children() for node in layer]
        values = iter(self.values([child for it in choices for child in it.values()]))
        new = []
        for node, children in zip(layer, choices, strict=True):
            worths = {move: next(values) * (-1 if node.is_agents_turn else 1) for move in children}
            node.is_over = not children
            played: Iterable[str] = children
            if node.is_agents_turn and children:
                played = chances = _chances(self.policy(node.position), node.position, children)
            for move in played:
                fresh = _Node(children[move], not node.is_agents_turn, (node, move), worths[move])
                key = str(fresh.position), fresh.is_agents_turn
                node.children[move] = child = self.nodes.setdefault(key, fresh)
                if child is fresh:
                    new.append(fresh)
            if node.is_agents_turn and children:
                self.judge(node, worths, chances)
        return new

    def judge(self, node: _Node, worths: dict[str, int], chances: dict[str, Fraction]) -> None:
        best, self.turns = max(worths.values()), self.turns + 1
        better = [move for move, worth in worths.items() if worth == best]
        if len(better) < len(worths):
            self.kept.append(sum((chances.get(move, Fraction()) for move in better), Fraction()))
        for move in [it for it in chances if it not in better]:
            values = _VALUES[best], _VALUES[worths[move]]
            blunder = Blunder(node.position, node.line(), move, *values, better)
            self.blunders.append((blunder, node.children[move]))

    def lost_game(self) -> list[str] | None:
        """The first blunder into a loss, and the shortest way from there to the agent's defeat."""
        for blunder, lost in (it for it in self.blunders if it[0].after == "loss"):
            lines, seen = [(lost, [*blunder.line, blunder.move])], {id(lost)}
            for node, line in lines:
                if node.is_over:
                    return line
                for move, child in node.children.items():
                    if child.value < 0 and id(child) not in seen:
                        seen.add(id(child))
                        lines.append((child, [*line, move]))
        return None


def audit(
    policy: Policy,
    game: Subject,
    position: Any = None,
    *,
    side: Literal["first", "second", "both"] = "both",
    most_positions: int = 2_000_000,
    **limits: Unpack[Limits],
) -> Audit:
    """Plays an agent against every possible opponent.

    `policy(position)` gives a move, a list of equally likely moves, or a dict from each move to
    its chance. It is asked once in each position. `side` says whether it moves first from
    `position`.
    """
    turns = {"first": [True], "second": [False], "both": [True, False]}
    if side not in turns:
        raise refusal(f"there is no side called `{side}`", "choose from: first, second, both")
    if not callable(policy):
        raise refusal(f"{policy!r:.60} is not a policy", "give a function first, and then the game")
    root, auditor = as_position(game, position), _Auditor(policy, Solver(**limits))
    layer = [_Node(root, is_first, None) for is_first in turns[side]]
    for node, value in zip(layer, auditor.values([root] * len(layer)), strict=True):
        node.value = value if node.is_agents_turn else -value
        auditor.nodes[str(root), node.is_agents_turn] = node
    while layer:
        layer = auditor.expand(layer)
        if len(auditor.nodes) > most_positions:
            fix = "raise most_positions, or start from a later position"
            raise refusal(f"the agent can meet over {most_positions:,} positions", fix, BudgetError)
    kept = auditor.kept
    score = sum(kept, Fraction()) / len(kept) if kept else Fraction(1)
    return Audit(
        auditor.turns, len(kept), score, [it[0] for it in auditor.blunders], auditor.lost_game()
    )
