"""Random walks: on a board, on any Markov chain, and in a dice race."""

import os
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, Literal, Unpack

from . import _arcs, _native
from ._errors import refusal
from ._limits import Limits, Path, expanded, native_limits, whole, whole_or_none
from .reports import Passage, RaceOdds, StateTable

Chance = float | Fraction | str


class Question(Limits, total=False):
    """Keywords that ask about a walk. Each is the flag of its name, but `start` is `--from`."""

    start: Any
    to: Any
    """One target, or a list or set of them. With none, the walk returns to its start."""
    within: int | Iterable[int]
    quantile: Chance | Iterable[Chance]
    exact: bool
    mean_only: bool
    method: Literal["auto", "linear", "reversible", "simulation", "all"]
    simulate: int | None
    seed: int


def _states(states: Any) -> list[str]:
    """A tuple is one state, as the nodes of a grid graph are."""
    is_many = isinstance(states, Iterable) and not isinstance(states, str | tuple | frozenset)
    return [] if states is None else [str(state) for state in (states if is_many else [states])]


def _many(items: Any) -> list[Any]:
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]


def _question(start: Any, to: Any, exact: bool, mean_only: bool) -> _native.Question:
    return _native.Question(None if start is None else str(start), _states(to), exact, mean_only)


class Chain:
    """A Markov chain with named states."""

    def __init__(
        self,
        data: Any,
        *,
        states: Sequence[object] | None = None,
        weights: bool = False,
        normalize: bool = False,
        undirected: bool = False,
        transpose: bool = False,
        format: str | None = None,
    ) -> None:
        """`data` is a matrix of any usual kind, a networkx graph, a dict of dicts, or a path.

        `states` names the rows of a matrix, which are otherwise numbered from 0.
        """
        weights = weights or normalize
        if isinstance(data, str | os.PathLike):
            if states is not None:
                raise refusal("a file names its own states", "leave `states` out")
            self._native = _native.Chain.read(
                expanded(data), (format, weights, undirected, transpose)
            )
            return
        found = _arcs.read(data, states)
        reading = (
            "matrix" if found.is_matrix else None,
            weights or found.are_weights,
            undirected or found.is_undirected,
            transpose,
        )
        name = f"the {type(data).__name__}"
        self._native = _native.Chain.of_arcs(name, found.states, found.arcs, reading)

    @classmethod
    def walk(
        cls,
        piece: str,
        board: str | int | tuple[int, ...] = "8x8",
        *,
        wrap: bool = False,
        blocked: str | Iterable[str] = (),
    ) -> "Chain":
        """A piece that moves at random, such as `knight` or `leaper:1,4`."""
        walk, size = cls.__new__(cls), "x".join(map(str, _many(board)))
        walk._native = _native.Chain.walk(piece, size, wrap, [str(it) for it in _many(blocked)])
        return walk

    def passage(self, **asked: Unpack[Question]) -> Passage:
        """How long a walk takes from `start` to a target, or back to `start`."""
        question = _question(
            asked.pop("start", None),
            asked.pop("to", None),
            asked.pop("exact", False),
            asked.pop("mean_only", False),
        ).in_detail(
            [whole("within", steps, 64) for steps in _many(asked.pop("within", ()))],
            [_arcs.exact_text(chance) for chance in _many(asked.pop("quantile", ()))],
            asked.pop("method", "auto"),
            whole_or_none("simulate", asked.pop("simulate", None), 64),
            whole("seed", asked.pop("seed", 0), 64),
        )
        limits = native_limits(asked)
        return Passage._read(self._native.passage(question, limits), limits)

    def every_start(
        self,
        to: Any = None,
        *,
        exact: bool = False,
        mean_only: bool = False,
        **limits: Unpack[Limits],
    ) -> StateTable:
        """The chance of arrival and the mean from every state, as `--all` gives."""
        question, native = _question(None, to, exact, mean_only), native_limits(limits)
        return StateTable._read(self._native.states(question, False, native), native)

    def stationary(
        self, start: Any = None, *, exact: bool = False, **limits: Unpack[Limits]
    ) -> StateTable:
        """Each state's share of the long run."""
        question, native = _question(start, None, exact, False), native_limits(limits)
        return StateTable._read(self._native.states(question, True, native), native)


def walk(
    piece: str,
    board: str | int | tuple[int, ...] = "8x8",
    *,
    wrap: bool = False,
    blocked: str | Iterable[str] = (),
    **asked: Unpack[Question],
) -> Passage:
    """How long a piece that moves at random takes to reach a square, or to return."""
    return Chain.walk(piece, board, wrap=wrap, blocked=blocked).passage(**asked)


def chain(
    data: Any,
    *,
    states: Sequence[object] | None = None,
    weights: bool = False,
    normalize: bool = False,
    undirected: bool = False,
    transpose: bool = False,
    format: str | None = None,
    **asked: Unpack[Question],
) -> Passage:
    """How long a Markov chain takes to reach a state, or to return. See `Chain` for `data`."""
    found = Chain(
        data,
        states=states,
        weights=weights,
        normalize=normalize,
        undirected=undirected,
        transpose=transpose,
        format=format,
    )
    return found.passage(**asked)


def race(
    board: Path = "chutes",
    *,
    players: int = 2,
    die: str | int | None = None,
    finish: Literal["stay", "bounce", "pass"] | None = None,
    exact: bool = False,
    **limits: Unpack[Limits],
) -> RaceOdds:
    """How long snakes and ladders takes, and who wins it. `board` is `chutes` or a race's file."""
    path, native = None if board == "chutes" else expanded(board), native_limits(limits)
    faces = None if die is None else str(die)
    return RaceOdds._read(
        _native.race(path, whole("players", players), faces, finish, exact, native), native
    )
