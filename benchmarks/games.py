"""Connect Four tables, counts and searches, beside OpenSpiel and BitBully."""

import random
import sys
import tempfile
from pathlib import Path
from typing import Any

from .harness import Bench, Run, check, report, run

RULES_FILE = 'board = "{}"\nplace = "gravity"\nline = 4\n'
OPENINGS = 200


def peer(*arguments: str) -> Run:
    return run([sys.executable, "-m", "benchmarks.game_peers", *arguments])


def build(bench: Bench, game: str) -> Run:
    """The time of a build in an empty folder, with the table's tallies as its answer."""
    with tempfile.TemporaryDirectory() as folder:
        built = bench.foregone("tables", "build", game, "--tables", folder)
        stats = bench.foregone("tables", "stats", game, "--tables", folder)
    tallies = stats.answer["slices"]["whole"]
    answer = {name: int(tallies[name]) for name in ("wins", "draws", "losses")}
    return Run(answer, built.user, built.system, built.wall, built.peak_bytes)


def whole_table(bench: Bench) -> None:
    """Every position of connect4:5x4, against OpenSpiel and against a rules file."""
    ours, theirs = bench.fastest(lambda: build(bench, "connect4:5x4")), peer("open-spiel", "5", "4")
    seconds, positions = theirs.answer.pop("seconds"), sum(ours.answer.values())
    check("the positions", positions, 3_945_711)
    check("the values", ours.answer, theirs.answer)
    report("connect4:5x4", ours)
    report("connect4:5x4, OpenSpiel", f"{seconds:.3g} s CPU, {positions / seconds:,.0f} a second")
    report("  foregone is faster by", f"{seconds / ours.cpu:,.0f} times")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "drop.toml")
        path.write_text(RULES_FILE.format("5x4"))
        from_file = bench.fastest(lambda: build(bench, str(path)))
    check("the rules file's values", from_file.answer, ours.answer)
    report("  from a rules file, it takes", f"{from_file.cpu / ours.cpu:.2f} times as long")


def large_count(bench: Bench) -> None:
    """Counting connect4:5x6 within 8 GiB, on one thread and on two."""
    command = ["count", "connect4:5x6", "--memory", "8GiB"]
    one, two = (bench.foregone(*command, threads=threads) for threads in (1, 2))
    check("the positions", one.answer["positions"], "1044334437")
    check("the count on two threads", two.answer, one.answer)
    report("one thread", one)
    report("two threads", two)
    report("  two threads are faster by", f"{one.wall / two.wall:.2f} times")


def score(played: int, answer: dict[str, Any]) -> int:
    """22 less the winner's pieces at the end, and negative if the side to move loses."""
    if answer["value"] == "draw":
        return 0
    size: int = 22 - (played + answer["plies"] + 1) // 2
    return size if answer["value"] == "win" else -size


def solve_all(bench: Bench, game: str, lines: list[str], path: Path) -> Run:
    path.write_text("\n".join(lines))
    with tempfile.TemporaryDirectory() as no_tables:
        flags = ["--no-moves", "--time", "none", "--tables", no_tables]
        return bench.foregone("solve", game, "--batch", str(path), *flags)


def openings(bench: Bench, path: Path) -> list[str]:
    """Random openings of 8 to 14 plies, after which perfect play lasts 15 to 28 more."""
    rng, candidates = random.Random(1), list[str]()
    while len(candidates) < 4 * OPENINGS:
        line = "".join(rng.choice("1234567") for _ in range(rng.randint(8, 14)))
        if max(map(line.count, line)) <= 6 and not has_four(line):
            candidates.append(line)
    answers = solve_all(bench, "connect4", candidates, path).answer
    lengths = (it["plies"] or 42 - len(line) for line, it in zip(candidates, answers, strict=True))
    kept = [line for line, left in zip(candidates, lengths, strict=True) if 15 <= left <= 28]
    return kept[:OPENINGS]


def has_four(line: str) -> bool:
    sides, heights = [0, 0], [0] * 8
    for ply, column in enumerate(map(int, line)):
        sides[ply % 2] |= 1 << (7 * column + heights[column])
        heights[column] += 1
    steps = (1, 6, 7, 8)
    return any(it & it >> by & it >> 2 * by & it >> 3 * by for it in sides for by in steps)


def search(bench: Bench) -> None:
    """Solving Connect Four openings with no book, against BitBully and against a rules file."""
    with tempfile.TemporaryDirectory() as folder:
        path, rules = Path(folder, "openings.txt"), Path(folder, "drop.toml")
        rules.write_text(RULES_FILE.format("7x6"))
        lines = openings(bench, path)
        ours = bench.fastest(lambda: solve_all(bench, "connect4", lines, path))
        from_file, theirs = solve_all(bench, str(rules), lines, path), peer("bitbully", str(path))
    for name, found in (("the scores", ours), ("the rules file's scores", from_file)):
        scores = [score(len(line), it) for line, it in zip(lines, found.answer, strict=True)]
        check(name, scores, theirs.answer["scores"])
    report(f"{len(lines)} openings", ours)
    report(f"{len(lines)} openings, BitBully", f"{theirs.answer['seconds']:.3g} s CPU")
    report("  foregone is faster by", f"{theirs.answer['seconds'] / ours.cpu:.1f} times")
    report("  from a rules file, it takes", f"{from_file.cpu / ours.cpu:.2f} times as long")

    empty = bench.foregone("solve", "connect4", "--no-moves", "--time", "none")
    check("the empty board", (empty.answer["value"], empty.answer["plies"]), ("win", 41))
    report("the empty board", empty)


SUITES = {"whole-table": whole_table, "large-count": large_count, "search": search}
