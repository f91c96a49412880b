"""Look-ups in bulk from Python."""

import random
import tempfile
import time
from functools import partial

from .harness import Bench, check, report

POSITIONS = 1_000_000
PIECES = 5
SIGNS = {"win": 1, "draw": 0, "loss": -1}


def random_row(rng: random.Random) -> list[int]:
    """Three pieces against two, each a king or, off its crowning row, perhaps a man."""
    row = [0] * 32 + [rng.choice([1, -1])]
    for sign, square in zip((1, -1, 1, -1, 1), rng.sample(range(32), PIECES), strict=True):
        is_crowned = square >= 28 if sign == 1 else square < 4
        row[square] = sign * (2 if is_crowned or rng.random() < 0.5 else 1)
    return row


def labels(bench: Bench) -> None:
    """A million random five-piece checkers positions, as an array and as text."""
    import numpy

    import foregone

    rng, game = random.Random(1), foregone.Game("checkers")
    rows = numpy.array([random_row(rng) for _ in range(POSITIONS)], "int8")
    texts = [str(game.position(row)) for row in rows.tolist()]
    with tempfile.TemporaryDirectory() as folder:
        foregone.Tables(game, tables=folder).build(PIECES)
        solver = foregone.Solver(tables=folder, threads=1)
        solved = [solver.solve(game, text, no_moves=True) for text in texts[::500]]
        expected = [(SIGNS[it.value], -1 if it.plies is None else it.plies) for it in solved]
        for name, label in [
            ("an array", partial(solver.label, game, rows)),
            ("text", partial(solver.label, game, texts)),
        ]:
            seconds = []
            for _ in range(bench.repeats):
                started = time.process_time()
                values, plies = label()
                seconds.append(time.process_time() - started)
                check(name, list(zip(values[::500], plies[::500], strict=True)), expected)
            report(f"from {name}", f"{POSITIONS / min(seconds):,.0f} positions a second")


SUITES = {"labels": labels}
