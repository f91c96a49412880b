"""Reads a chain from nested lists, NumPy, SciPy, pandas, networkx or a dict, importing none."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ._errors import refusal

_WEIGHT_KEYS = ("probability", "prob", "p", "weight")
_MOST_DENOMINATOR = 10**6


@dataclass(frozen=True)
class Arcs:
    """The states of a chain, and each arc's ends and number."""

    states: list[str]
    arcs: list[tuple[int, int, str]]
    is_matrix: bool = False
    are_weights: bool = False
    is_undirected: bool = False


@lru_cache(1 << 12, typed=True)
def exact_text(number: Any) -> str:
    """A float means the simple fraction that rounds to it, or else its shortest decimal."""
    if isinstance(number, bool):
        return str(int(number))
    if isinstance(number, float) and math.isfinite(number):
        simple = Fraction(number).limit_denominator(_MOST_DENOMINATOR)
        return str(simple) if float(simple) == number else repr(float(number))
    return str(number)


def _listed(numbers: Any) -> list[Any]:
    if not hasattr(numbers, "dtype"):
        return list(numbers)
    # A narrow float means its own shortest decimal, and not that of its wide copy.
    is_narrow = numbers.dtype.kind == "f" and numbers.dtype.itemsize < 8
    return list((numbers.astype(str) if is_narrow else numbers).tolist())


def read(data: Any, states: Sequence[object] | None) -> Arcs:
    if hasattr(data, "edges") and hasattr(data, "is_directed"):
        found = _graph(data)
    elif isinstance(data, Mapping):
        found = _mapping(data)
    elif hasattr(data, "columns") and hasattr(data, "index"):
        if set(data.columns) != set(data.index):
            raise refusal("the rows and columns name different states", "make the states the index")
        found = _matrix(data[list(data.index)].to_numpy(), list(data.index))
    else:
        return _matrix(data, states)
    if states is not None:
        raise refusal("this chain names its own states", "leave `states` out")
    return found


def _matrix(data: Any, states: Sequence[object] | None) -> Arcs:
    entries: Iterable[tuple[int, int, Any]]
    if hasattr(data, "shape"):
        if len(data.shape) != 2 or data.shape[0] != data.shape[1]:
            raise refusal(f"the matrix has the shape {data.shape}", "give a square one")
        size = data.shape[0]
        if hasattr(data, "tocoo"):
            sparse = data.tocoo()
            rows, columns, numbers = sparse.row, sparse.col, sparse.data
        else:
            dense = data.__array__()
            rows, columns = (dense != 0).nonzero()
            numbers = dense[rows, columns]
        entries = zip(rows.tolist(), columns.tolist(), _listed(numbers), strict=True)
    else:
        if not isinstance(data, Sequence) or not all(isinstance(it, Iterable) for it in data):
            fix = "give a matrix, a networkx graph, a dict of dicts or the path of a file"
            raise refusal(f"{data!r:.60} is not a chain", fix)
        table, size = [_listed(row) for row in data], len(data)
        for at, row in enumerate(table):
            if len(row) != size:
                raise refusal(
                    f"row {at} has {len(row)} numbers, and there are {size} rows",
                    "give a square matrix",
                )
        entries = (
            (at, to, it) for at, row in enumerate(table) for to, it in enumerate(row) if it != 0
        )
    names = [str(state) for state in (range(size) if states is None else states)]
    if len(names) != size:
        raise refusal(f"there are {len(names)} names for {size} states", "name each row")
    return Arcs(names, [(at, to, exact_text(it)) for at, to, it in entries], is_matrix=True)


def _mapping(data: Mapping[Any, Any]) -> Arcs:
    numbers, arcs = {state: at for at, state in enumerate(data)}, []
    for state, row in data.items():
        if not isinstance(row, Mapping):
            raise refusal(
                f"the state {state!r:.60} has no dict", "map each next state to its chance"
            )
        for to, number in row.items():
            arcs.append((numbers[state], numbers.setdefault(to, len(numbers)), exact_text(number)))
    return Arcs(list(map(str, numbers)), arcs)


def _graph(graph: Any) -> Arcs:
    """A `weight` is a weight, as it is everywhere in networkx. The other keys are chances."""
    numbers, edges = {node: at for at, node in enumerate(graph)}, list(graph.edges(data=True))
    key = next((key for key in _WEIGHT_KEYS if any(key in edge[2] for edge in edges)), None)
    arcs = []
    for tail, head, details in edges:
        if key is not None and key not in details:
            cause = f"the edge from {tail!r:.60} to {head!r:.60} has no {key}, but others have"
            raise refusal(cause, "give every edge its chance or weight, or none")
        arcs.append(
            (numbers[tail], numbers[head], "1" if key is None else exact_text(details[key]))
        )
    return Arcs(
        list(map(str, numbers)),
        arcs,
        are_weights=key in (None, "weight"),
        is_undirected=not graph.is_directed(),
    )
