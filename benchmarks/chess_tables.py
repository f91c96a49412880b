"""The chess tables, against published figures, the general solver and Gaviota."""

import itertools
import tempfile
from pathlib import Path

from .draughts import build, fastest_build
from .harness import Bench, Run, check, report

LONGEST_MATES = Path(__file__).parents[1] / "crates/chess-tables/tests/data/longest_mates.tsv"
BUILDERS = ("auto", "general")
GAVIOTA = "/usr/share/gaviotatb/gtb4"


def check_longest_mates(found: dict[str, int], most_men: int) -> None:
    rows = [line.split("\t") for line in LONGEST_MATES.read_text().splitlines()[3:]]
    for name, plies, _ in rows:
        if len(name) - 1 <= most_men:
            check(name, found[name], int(plies))


def tables(bench: Bench) -> None:
    """Chess to four men, and rook and bishop against rook."""
    builds = {
        flag: fastest_build(bench, "chess", 4, "--builder", flag) for flag in ("auto", "portable")
    }
    check_longest_mates(builds["auto"].longest_wins, 4)
    check("the portable builder's files", builds["portable"].digest, builds["auto"].digest)
    report("chess 2..4", builds["auto"])
    report("chess 2..4, portable", builds["portable"])

    with tempfile.TemporaryDirectory() as folder:
        place = ("chess", "--tables", folder)
        bench.foregone("tables", "build", *place, "--pieces", "4")

        def build_again(threads: int) -> Run:
            for name in ("KRBvKR", "KRvKRB"):
                Path(folder, "chess", f"{name}.fgt").unlink(missing_ok=True)
            return bench.foregone("tables", "build", *place, "--slice", "KRBvKR", threads=threads)

        one, two = bench.fastest(lambda: build_again(1)), bench.fastest(lambda: build_again(2))
        stats = bench.foregone("tables", "stats", *place).answer["slices"]
    check("KRBvKR", stats["KRBvKR"]["longest_win"], 129)
    megabytes = sum(table["bytes"] for table in one.answer["tables"]) / 1e6
    report("KRBvKR", f"{one}, {megabytes:.1f} MB")
    report("KRBvKR, two threads", two)


def general(bench: Bench) -> None:
    """Chess to four men by the general solver, which has its own moves and un-moves."""
    fast, plain = (build(bench, "chess", 4, "--builder", it, threads=2) for it in BUILDERS)
    check("the general solver's files", plain.digest, fast.digest)
    report("chess 2..4, general solver", plain)
    report("  the kernel is faster by", f"{plain.run.cpu / fast.run.cpu:.0f} times")


def five_men(bench: Bench) -> None:
    """Every chess table, on two threads."""
    built = build(bench, "chess", 5, threads=2)
    check_longest_mates(built.longest_wins, 5)
    report("chess 2..5", built)


def gaviota(_: Bench) -> None:
    """Every three-man position against Gaviota's distances."""
    import chess
    import chess.gaviota

    import foregone

    with tempfile.TemporaryDirectory() as folder, chess.gaviota.open_tablebase(GAVIOTA) as theirs:
        for letter in "QRBNP":
            fens, expected = [], []
            men = [chess.Piece.from_symbol(it) for it in f"Kk{letter}"]
            for squares in itertools.permutations(chess.SQUARES, 3):
                board = chess.Board(None)
                board.set_piece_map(dict(zip(squares, men, strict=True)))
                for board.turn in chess.COLORS:
                    if board.is_valid():
                        fens.append(board.fen())
                        expected.append((theirs.probe_wdl(board), theirs.probe_dtm(board)))
            values, plies = foregone.label("chess", fens, tables=folder)
            ours = [(value, value * n) for value, n in zip(values, plies, strict=True)]
            check(f"K{letter}vK", [a for a, b in zip(ours, expected, strict=True) if a != b], [])
            report(f"K{letter}vK", f"{len(fens):,} positions agree")


SUITES = {"chess": tables, "chess-general": general, "five-men": five_men, "gaviota": gaviota}
