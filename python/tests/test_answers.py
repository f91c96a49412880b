"""The package says what the command says, in Python's own types."""

import dataclasses
import json
import math
import pickle
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import draughts.PDN
import pytest

import foregone

FIRST_POSITION = "W:WK27,K23:BK28,12"
BOOK = f'[Event "a <b>"]\n[FEN "{FIRST_POSITION}"]\n1. 27-31 {{mine}} 28-32 0-1\n'


def command(*words):
    binary = Path(sys.executable).with_name("foregone")
    return subprocess.run([binary, *words], capture_output=True, text=True)


QUESTIONS = {
    f"solve checkers {FIRST_POSITION}": lambda: foregone.solve("checkers", FIRST_POSITION),
    "count tictactoe": lambda: foregone.count("tictactoe"),
    "perft checkers --depth 4": lambda: foregone.perft("checkers", depth=4),
    "perft pool --depth 2 --paths": lambda: foregone.perft("pool", depth=2, paths=True),
    "verify draw.proof": lambda: foregone.verify(foregone.prove("tictactoe")),
    "verify draw.proof --deep": lambda: foregone.verify(Path("draw.proof"), deep=True),
    "solve othello:4x4": lambda: foregone.solve("othello:4x4"),
    "games": foregone.games,
    "check checkers W:WK19,K20:B3": lambda: foregone.check("checkers", "W:WK19,K20:B3"),
    "check checkers W:WK19,K20:B3 --mate 3": lambda: foregone.check(
        "checkers", "W:WK19,K20:B3", mate=3
    ),
    "find chess KPvK --zugzwang --limit 3": lambda: foregone.find(
        "chess", "KPvK", zugzwang=True, limit=3
    ),
    "find pool MMvM --puzzles 2 --plies 3..9 --seed 4": lambda: foregone.find(
        "pool", "MMvM", puzzles=2, plies=(3, 9), seed=4
    ),
    "review book.pdn --game checkers --sound --draws wcdf": lambda: foregone.review(
        "book.pdn", game="checkers", sound=True, draws="wcdf"
    ),
    "study dodgem": lambda: foregone.study("dodgem"),
    "study hexapawn --vary size=3x3,3x4": lambda: foregone.compare(
        "hexapawn", {"size": ["3x3", "3x4"]}
    ),
    "odds tictactoe": lambda: foregone.odds("tictactoe"),
    "walk knight --to h8 --within 6": lambda: foregone.walk("knight", to="h8", within=6),
    "walk king --stationary": lambda: foregone.Chain.walk("king").stationary(),
    "race chutes": foregone.race,
    "review book.pdn --game checkers": lambda: foregone.review("book.pdn", game="checkers"),
    "tables list checkers --pieces 2": lambda: foregone.Tables("checkers").list(2),
    "tables plan pool --pieces 2": lambda: foregone.Tables("pool").plan(2),
}


def untimed(fields):
    """Each process times the machine for itself, so two may differ in their estimates."""
    return {name: value for name, value in fields.items() if name != "seconds"}


def assert_has_fields(found, data):
    if isinstance(data, list):
        for pair in zip(found, data, strict=True):
            assert_has_fields(*pair)
    elif dataclasses.is_dataclass(found) and not isinstance(found, foregone.Interval):
        for name, value in data.items():
            assert_has_fields(getattr(found, "start" if name == "from" else name), value)


@pytest.mark.parametrize("words", QUESTIONS)
def test_a_report_has_the_text_and_every_field_of_the_command(words):
    Path("book.pdn").write_text(BOOK)
    foregone.prove("tictactoe").save("draw.proof")
    report = QUESTIONS[words]()
    printed = json.loads(command(*words.split(), "--json").stdout, object_hook=untimed)
    assert json.loads(report.to_json(), object_hook=untimed) == printed
    assert_has_fields(report, printed)
    text = command(*words.split()).stdout.replace("--exact", "exact=True")
    assert str(report).split() == text.split()
    assert pickle.loads(pickle.dumps(report)) == report
    ElementTree.fromstring(f"<div>{report._repr_html_()}</div>")


def test_exact_answers_are_ints_and_fractions():
    count, odds = foregone.count("tictactoe"), foregone.odds("tictactoe")
    assert (count.positions, count.games.total) == (5478, 255168)
    assert (odds.win, odds.draw, odds.loss) == (
        Fraction(737, 1260),
        Fraction(8, 63),
        Fraction(121, 420),
    )
    assert type(foregone.walk("knight").mean) is int
    assert foregone.count("checkers", "W:WK1:BK32").games.total == math.inf


def test_a_proof_is_the_file_of_the_command_and_a_flaw_in_it_is_a_verdict():
    proof = foregone.prove("tictactoe", threads=1)
    command("solve", "tictactoe", "--proof", "draw.proof", "--threads", "1")
    assert proof.text == Path("draw.proof").read_text()
    win = foregone.Solver().prove(foregone.Game("tictactoe").start().after("b2", "b1"))
    forged = json.loads(win.text) | {"position": json.loads(proof.text)["position"]}
    verdict = foregone.verify(foregone.Proof(json.dumps(forged)))
    assert (verdict.valid, verdict.value, bool(verdict.reason)) == (False, "unknown", True)


def test_a_proof_that_cannot_be_made_read_or_saved_is_an_error():
    with pytest.raises(foregone.BudgetError):
        foregone.prove("connect4:9x8", time=0.05)
    with pytest.raises(foregone.InputError, match="not a whole proof"):
        foregone.verify(foregone.Proof("{"))
    with pytest.raises(foregone.FileError):
        foregone.verify("missing.proof")
    with pytest.raises(foregone.FileError):
        foregone.prove("tictactoe").save("missing/draw.proof")


def test_an_error_has_the_message_of_the_command():
    with pytest.raises(foregone.InputError) as caught:
        foregone.solve("checkers", "W:W33:B1")
    assert command("solve", "checkers", "W:W33:B1").stderr == f"error: {caught.value}\n"
    assert isinstance(caught.value, ValueError)
    with pytest.raises(foregone.FileError, match=r"missing\.pdn"):
        foregone.review("missing.pdn")


def test_a_remedy_is_a_keyword_or_a_call_and_never_a_flag():
    with pytest.raises(foregone.BudgetError, match='memory="') as caught:
        foregone.Tables("checkers", memory="100MiB").build(7)
    late = str(foregone.solve("canadian", time=0.05, tables="none-yet"))
    assert "time=" in late
    assert not re.search("--[a-z]", f"{caught.value}{late}")


@pytest.mark.parametrize("limits", [{"time": -1}, {"time": "soon"}, {"memory": 4}, {"threads": 0}])
def test_a_bad_limit_is_refused(limits):
    with pytest.raises(foregone.InputError, match="help:"):
        foregone.solve("tictactoe", **limits)


def test_a_mistyped_keyword_is_refused():
    with pytest.raises(TypeError, match="tiem"):
        foregone.solve("tictactoe", tiem=1)


def test_running_out_of_time_is_an_unknown_value():
    solution = foregone.solve("canadian", time=0.05, tables="none-yet")
    assert (solution.value, solution.is_decided) == ("unknown", False)


def test_positions_draw_themselves_and_survive_pickling():
    position = foregone.Game("connect4:5x4").start().after(3, 3)
    assert ElementTree.fromstring(position._repr_svg_()).tag.endswith("svg")
    assert pickle.loads(pickle.dumps(position)) == position
    assert position.children() == {move: position.after(move) for move in "12345"}


def test_pydraughts_reads_a_review_back():
    Path("book.pdn").write_text(BOOK)
    review = foregone.review("book.pdn", game="checkers")
    assert [mistake.better for mistake in review.reviews[0].mistakes] == ["27-32", "28-24"]
    (game,) = draughts.PDN.PDNReader(pdn_text=review.to_pdn()).games
    assert (game.tags["Event"], game.moves) == ("a <b>", ["27-31", "28-32"])


def test_the_stubs_describe_the_native_module():
    subprocess.run(
        [
            sys.executable,
            "-m",
            "mypy.stubtest",
            "foregone._native",
            "--mypy-config-file",
            str(Path(__file__).parents[2] / "pyproject.toml"),
        ],
        check=True,
    )


def test_the_package_imports_only_the_standard_library():
    code = "import sys; had = set(sys.modules); import foregone; print(*set(sys.modules) - had)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names == {"foregone"}
