"""The proof search, and its certificates."""

import os
import tempfile

from .harness import Bench, check, report

# Positions of eight and nine pieces. Each value is checked by its certificate.
POSITIONS = (
    "W:W19,23,26,27,30:B5,9,10,14",
    "B:W21,23,24,28:B7,10,12,16",
    "W:W18,22,23,27:B6,10,11,20",
    "B:W17,22,26,31:B2,9,10,15",
)


def proofs(bench: Bench) -> None:
    """Proofs above six-piece tables of values, on one thread and on two, and their certificates."""
    with tempfile.TemporaryDirectory() as folder:
        tables, path = ("--tables", folder), os.path.join(folder, "it.proof")
        bench.foregone("tables", "build", "checkers", "--pieces", "6", "--wdl", *tables, threads=2)
        for number, position in enumerate(POSITIONS):

            def solve(threads: int, position: str = position, number: int = number) -> float:
                # A campaign never turns to a cone, and writes its lemmas as it goes.
                work = ("--work", os.path.join(folder, f"{number}-{threads}"), "--proof", path)
                flags = ("--no-moves", "--no-build", *work, *tables)
                found = bench.foregone("solve", "checkers", position, *flags, threads=threads)
                checked = bench.foregone("verify", path, *tables, threads=threads)
                check(position, checked.answer["value"], found.answer["value"])
                size = os.path.getsize(path) / int(checked.answer["positions"])
                report(
                    f"{position}, {threads}",
                    f"{found.wall:.2f} s to find, {checked.wall:.2f} s to check, "
                    f"{size:.2f} bytes a position",
                )
                return found.wall

            report("  two threads are faster by", f"{solve(1) / solve(2):.2f} times")


SUITES = {"proofs": proofs}
