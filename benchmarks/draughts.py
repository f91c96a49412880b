"""Table building, probing and move generation."""

import hashlib
import statistics
import tempfile
import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from .harness import Bench, Run, check, report

# Wins, draws and losses of 2..N pieces. To five, Martin Fierz's builder gives the same counts;
# the six-piece counts are those of an independent C++ solver.
CHECKERS_TOTALS = {
    5: (74_010_042, 12_851_661, 58_997_941),
    6: (1_228_802_386, 435_394_204, 907_748_730),
}
# From the tests of github.com/rhalbersma/dctl.
INTERNATIONAL_LONGEST_WINS = {"MvMMM": 43, "MvKMM": 33, "KMvMM": 27, "KKMvK": 31}
INTERNATIONAL_PERFT_10 = 258_895_763


@dataclass(frozen=True)
class Build:
    """A build into an empty folder, and what it wrote."""

    run: Run
    totals: tuple[int, ...]
    longest_wins: dict[str, int]
    digest: str
    disk_bytes: int

    def __str__(self) -> str:
        rate = sum(self.totals) / self.run.cpu / 1e6
        return f"{self.run}, {self.disk_bytes / 1e6:.1f} MB, {rate:.3g} M positions/s"


def build(
    bench: Bench,
    game: str,
    pieces: int,
    *flags: str,
    threads: int = 1,
    tier: Sequence[str] = (),
    keep: str | None = None,
) -> Build:
    with nullcontext(keep) if keep else tempfile.TemporaryDirectory() as folder:
        selection = [game, "--pieces", str(pieces), "--tables", folder, *tier]
        built = bench.foregone("tables", "build", *selection, *flags, threads=threads)
        slices = bench.foregone("tables", "stats", *selection).answer["slices"]
        digest = hashlib.sha256()
        for path in sorted(Path(folder).glob("*/*.fgt")):
            digest.update(path.read_bytes())
    keys = ("wins", "draws", "losses")
    return Build(
        run=built,
        totals=tuple(sum(int(stats[key]) for stats in slices.values()) for key in keys),
        longest_wins={name: stats["longest_win"] for name, stats in slices.items()},
        digest=digest.hexdigest(),
        disk_bytes=sum(table["bytes"] for table in built.answer["tables"]),
    )


def fastest_build(bench: Bench, game: str, pieces: int, *flags: str) -> Build:
    builds = [build(bench, game, pieces, *flags) for _ in range(bench.repeats)]
    return min(builds, key=lambda found: found.run.cpu)


def tables(bench: Bench) -> None:
    """Five-piece checkers and four-piece international, against the general solver."""
    checkers = fastest_build(bench, "checkers", 5)
    check("checkers 2..5", checkers.totals, CHECKERS_TOTALS[5])
    report("checkers 2..5", checkers)
    portable = fastest_build(bench, "checkers", 5, "--builder", "portable")
    check("the portable builder's files", portable.digest, checkers.digest)
    report("checkers 2..5, portable", portable)

    international = fastest_build(bench, "international", 4)
    for name, plies in INTERNATIONAL_LONGEST_WINS.items():
        check(f"international {name}", international.longest_wins[name], plies)
    report("international 2..4", international)

    for game, pieces, fast in [("checkers", 5, checkers), ("international", 4, international)]:
        general = build(bench, game, pieces, "--builder", "general")
        check(f"the general solver's {game} files", general.digest, fast.digest)
        report(f"{game} 2..{pieces}, general solver", general)
        report("  the kernel is faster by", f"{general.run.cpu / fast.run.cpu:.0f} times")


def six_pieces(bench: Bench) -> None:
    """Six-piece checkers on one thread and on two."""
    pairs = [
        [build(bench, "checkers", 6, "--memory", "4GiB", threads=threads) for threads in (1, 2)]
        for _ in range(bench.repeats)
    ]
    one, two = (
        min(builds, key=lambda found: found.run.wall) for builds in zip(*pairs, strict=True)
    )
    check("checkers 2..6", one.totals, CHECKERS_TOTALS[6])
    check("the files from two threads", two.digest, one.digest)
    report("checkers 2..6", one)
    report("checkers 2..6, two threads", two)
    report("  two threads are faster by", f"{one.run.wall / two.run.wall:.2f} times")


def probe(bench: Bench) -> None:
    """A whole `solve` process with its tables on disk."""
    for position, plies in [("W:WK27,K23:BK28,12", 57), ("B:WK14,23:B1,4,5", 161)]:
        with tempfile.TemporaryDirectory() as folder:
            command = ("solve", "checkers", position, "--tables", folder)
            runs = [bench.foregone(*command) for _ in range(21)][1:]
        check(position, {len(found.answer["line"]) for found in runs}, {plies})
        median = statistics.median(found.wall for found in runs)
        report(f"solve, with a best line of {plies} plies", f"{1000 * median:.1f} ms wall")


def perft(bench: Bench) -> None:
    """The international start to ten plies, against dame-rs."""
    import dame

    ours = bench.fastest(lambda: bench.foregone("perft", "international", "--depth", "10"))
    check("perft", int(ours.answer["nodes"]), INTERNATIONAL_PERFT_10)
    report("perft 10", f"{ours.cpu:.3g} s CPU")
    started = time.process_time()
    nodes = dame.perft(dame.Board(), 10)
    seconds = time.process_time() - started
    check("dame-rs's perft", nodes, INTERNATIONAL_PERFT_10)
    report("perft 10, dame-rs", f"{seconds:.3g} s CPU")
    report("  foregone is faster by", f"{seconds / ours.cpu:.1f} times")


SUITES = {"tables": tables, "six-pieces": six_pieces, "probe": probe, "perft": perft}
