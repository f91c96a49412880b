import random
from pathlib import Path

import numpy
import pytest

import foregone

SIGNS = {"win": 1, "draw": 0, "loss": -1}
GAMES = Path(__file__).parents[2] / "games"


@pytest.mark.parametrize(
    ("name", "pieces"),
    [
        ("checkers", 4),
        ("russian:6x5", 3),
        ("chess", 3),
        ("tictactoe", None),
        ("connect4:4x4", None),
    ],
)
def test_labels_in_bulk_are_those_of_solve(name, pieces):
    solver, critical = foregone.Solver(), foregone.sample(name, 60, seed=1, pieces=pieces)
    positions = [child for it in critical for child in it.children().values()]
    solutions = [solver.solve(it, no_moves=True) for it in positions]
    expected = [(SIGNS[it.value], -1 if it.plies is None else it.plies) for it in solutions]
    rows = [it.to_array() for it in positions]
    if pieces is None:
        foregone.Tables(name).build()
    for form in [
        positions,
        map(str, positions),
        rows,
        numpy.array(rows),
        numpy.array(rows, "float32"),
    ]:
        assert list(zip(*foregone.label(name, form), strict=True)) == expected
    assert list(zip(*foregone.label(name, rows, search=False), strict=True)) == expected


@pytest.mark.parametrize(("name", "pieces"), [("checkers", 3), ("tictactoe", 4)])
def test_a_sample_is_seeded_and_every_choice_in_it_matters(name, pieces):
    first, again, other = (foregone.sample(name, 50, seed=it, pieces=pieces) for it in (1, 1, 2))
    assert first == again != other
    assert len(set(first)) == 50
    solver = foregone.Solver()
    for position in first:
        assert sum(map(bool, position.to_array()[:-1])) == pieces
        assert len({it.value for it in solver.solve(position).moves}) > 1


def test_a_sample_ends_when_the_game_has_no_more():
    nim = foregone.Game.from_functions(2, lambda heap: range(heap))
    assert foregone.sample(nim, 10) == [nim.start()]


@pytest.mark.parametrize(
    "name", ["italian", "international", "connect4", *sorted(GAMES.glob("*.toml"))]
)
def test_arrays_give_positions_back(name):
    game, rng = foregone.Game(name), random.Random(1)
    position = game.start()
    for _ in range(60):
        assert game.position(position.to_array()) == position
        position = rng.choice(list(position.children().values()) or [game.start()])


def test_what_no_table_has_is_unknown():
    labels = foregone.label("checkers", ["W:WK1:BK32"], search=False, tables="none-yet")
    assert (labels.values[0], labels.plies[0]) == (foregone.UNKNOWN, -1)
    assert list(foregone.label("checkers", []).values) == []


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (["W:WK1:BK32", "W:W33:B1"], "position 1"),
        ([[0] * 32], "32 numbers"),
        ([[3] + [0] * 31 + [1]], "holds 3"),
        ([[-1] + [0] * 31 + [1]], "crowned"),
        (numpy.full((1, 33), 0.5), "no piece"),
        (numpy.full((1, 33), 257), "no piece"),
        (numpy.zeros((1, 8, 8)), "shape"),
        ("W:WK1:BK32", "one position"),
    ],
)
def test_a_bad_row_is_refused(rows, words):
    with pytest.raises(foregone.InputError, match=words):
        foregone.label("checkers", rows)


def test_tables_of_values_give_labels_with_no_length():
    positions = ["W:WK27,K23:BK28,12", "B:WK31,K23:BK28,12", "B:WK27,K26:BK28,12"]
    foregone.Tables("checkers", wdl=True, tables="values").build_for(positions[0])
    for search in (False, True):
        values, plies = foregone.label("checkers", positions, search=search, tables="values")
        assert (list(values), list(plies)) == ([1, 0, -1], [-1, -1, -1])
