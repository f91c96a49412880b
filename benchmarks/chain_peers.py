"""Finds the mean time from the last state to state 0 with another tool, on one thread.

The arguments are the tool, and a knight's board size or a file of weighted arcs.
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
sys.set_int_max_str_digits(0)

Rows = list[dict[int, int]]
Solve = Callable[[], object]
LEAPS = [(x, y) for x in (-2, -1, 1, 2) for y in (-2, -1, 1, 2) if abs(x) != abs(y)]


def rows_of(source: str) -> Rows:
    if source.isdigit():
        side = range(int(source))
        return [
            {(y + b) * len(side) + x + a: 1 for a, b in LEAPS if x + a in side and y + b in side}
            for y in side
            for x in side
        ]
    arcs = [list(map(int, line.split())) for line in Path(source).read_text().splitlines()]
    rows: Rows = [{} for _ in range(arcs[-1][0] + 1)]
    for state, to, weight in arcs:
        rows[state][to] = weight
    return rows


def flint(source: str) -> Solve:
    import flint

    rows = rows_of(source)[1:]
    matrix = flint.fmpz_mat(len(rows), len(rows))
    for at, row in enumerate(rows):
        matrix[at, at] = sum(row.values())
        for to in row.keys() - {0}:
            matrix[at, to - 1] -= row[to]
    totals = flint.fmpz_mat([[sum(row.values())] for row in rows])
    return lambda: matrix.solve(totals)[len(rows) - 1, 0]


def storm(source: str) -> Solve:
    import stormpy

    rows = rows_of(source)
    lines = ["@type: DTMC", "@value_type: rational", "@parameters", "", "@reward_models", "steps"]
    lines += ["@nr_states", str(len(rows)), "@nr_choices", str(len(rows)), "@model"]
    for state, row in enumerate(rows):
        label = {0: " goal", len(rows) - 1: " init"}.get(state, "")
        lines += [f"state {state} [1]{label}", "\taction 0 [0]"]
        lines += [f"\t\t{to} : {row[to]}/{sum(row.values())}" for to in sorted(row)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "walk.drn")
        path.write_text("\n".join(lines) + "\n")
        model = stormpy.build_model_from_drn[stormpy.Rational](str(path))
    question = stormpy.parse_properties('R=? [F "goal"]')[0]
    return lambda: stormpy.model_checking(model, question).get_value_vector()[-1]


def pyamg(source: str) -> Solve:
    import numpy
    import pyamg
    from scipy import sparse

    side = int(source)
    leaps = (sparse.kron(sparse.eye(side, k=y), sparse.eye(side, k=x), "csr") for x, y in LEAPS)
    moves = sum(leaps, sparse.csr_matrix((side**2, side**2)))
    degrees = numpy.ravel(moves.sum(axis=1))
    matrix = sparse.csr_matrix(sparse.diags(degrees) - moves)[1:, 1:]
    del moves

    def solve() -> float:
        solver = pyamg.smoothed_aggregation_solver(matrix)
        return float(solver.solve(degrees[1:], tol=1e-9, accel="cg", maxiter=60)[-1])

    return solve


def main() -> None:
    solve = {"flint": flint, "storm": storm, "pyamg": pyamg}[sys.argv[1]](sys.argv[2])
    started = time.process_time()
    mean = solve()
    print(json.dumps({"seconds": time.process_time() - started, "mean": str(mean)}))


main()
