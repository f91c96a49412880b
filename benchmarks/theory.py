"""How sweeps and the compiler grow with their input."""

import math
import random
import tempfile
from functools import partial
from pathlib import Path

from .harness import Bench, check, report


def comb(pieces: int) -> tuple[str, str]:
    """A game, and a position in which one king can take that many along a winding path."""
    run = math.isqrt(pieces)
    side = 4 * run + 2 * (pieces // run) + 16

    def number(u: int, v: int) -> int:
        row, column = 2 + u + 2 * (pieces // run) - v, 3 + u + v
        return (row * side + column) // 2 + 1

    victims: list[str] = []
    u, v, way = 0, 0, 1
    while len(victims) < pieces:
        is_turn = len(victims) % (run + 1) == run
        du, dv = (0, 1) if is_turn else (way, 0)
        victims.append(f"K{number(u + du, v + dv)}")
        u, v, way = u + 2 * du, v + 2 * dv, -way if is_turn else way
    return f"checkers:{side}x{side}", f"W:WK{number(0, 0)}:B{','.join(victims)}"


def sweeps(bench: Bench) -> None:
    """A sweep of 100,000 pieces and of a million, reading and writing included."""
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        for pieces in (100_000, 1_000_000):
            (game, position), path = comb(pieces), Path(folder, "comb.fen")
            path.write_text(position)
            found = bench.fastest(partial(bench.foregone, "sweep", game, f"@{path}"))
            check("the jumps", found.answer["move"].count("x"), pieces)
            report(f"{pieces:,} pieces", found)
            seconds.append(found.cpu)
    report("  ten times the pieces take", f"{seconds[1] / seconds[0]:.1f} times as long")


def geography(vertices: int, rng: random.Random) -> str:
    """A legal graph, grown by splitting an arc into a longer path, a branch or a diamond."""
    arcs, new = [(0, 1), (1, 2)], 3
    while new < vertices:
        tail, head = arcs.pop(rng.randrange(1, len(arcs)))
        a, b, c, d = range(new, new + 4)
        parts = rng.choice(
            [
                [(tail, a), (a, b), (b, head)],
                [(tail, a), (a, b), (b, head), (b, c)],
                [(tail, a), (a, b), (a, c), (c, d), (d, b), (b, head)],
                [(tail, a), (a, b), (b, c), (c, d), (d, a), (b, head)],
            ]
        )
        arcs, new = arcs + parts, max(max(arc) for arc in parts) + 1
    return "\n".join(f"v{tail} v{head}" for tail, head in arcs)


def reduction(bench: Bench) -> None:
    """Compiling seeded graphs of growing size, and certifying the small ones."""
    with tempfile.TemporaryDirectory() as folder:
        graph, out, proof = (str(Path(folder, name)) for name in ("graph.txt", "out", "proof"))
        kings = {}
        for vertices in (20, 50, 100, 200, 400):
            Path(graph).write_text(geography(vertices, random.Random(1)))
            found = bench.fastest(partial(bench.foregone, "reduce", graph, "--out", out))
            value = bench.foregone("solve", f"geography:{graph}", "v0", "--no-moves").answer[
                "value"
            ]
            check("the winner", found.answer["winner"], "black" if value == "win" else "white")
            kings[vertices] = found.answer["kings"]
            report(f"{vertices} vertices, {kings[vertices]:,} kings", found)
        power = math.log(kings[400] / kings[20], 20)
        report("  the kings grow as the vertices to the", f"{power:.2f}")
        runs = []
        for seed in range(10):
            Path(graph).write_text(geography(20, random.Random(seed)))
            runs.append(bench.foregone("reduce", graph, "--proof", proof))
            check("the certificate", runs[-1].answer["certified"], True)
        report("the slowest of ten proofs for 20 vertices", max(runs, key=lambda it: it.cpu))


SUITES = {"sweeps": sweeps, "reduction": reduction}
