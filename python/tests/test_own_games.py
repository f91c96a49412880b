import random
from fractions import Fraction

import pytest

import foregone


def plain_outcomes(moves, endings):
    """The value and plies of each state that is won or lost, by rounds of looking one ply ahead."""
    known = {it: (endings.get(it, "loss"), 0) for it in moves if it in endings or not moves[it]}
    for plies in range(1, len(moves) + 1):
        before = dict(known)
        for state in moves.keys() - before.keys():
            after = [before.get(child, ("draw", 0))[0] for child in moves[state]]
            if "loss" in after or set(after) == {"win"}:
                known[state] = ("win" if "loss" in after else "loss", plies)
    return {state: found for state, found in known.items() if found[0] != "draw"}


@pytest.mark.parametrize("seed", range(40))
def test_random_games_with_cycles_match_a_plain_solver(seed):
    rng = random.Random(seed)
    moves = {state: rng.sample(range(12), rng.choice([0, 1, 2, 2, 3])) for state in range(12)}
    endings = {state: rng.choice(["win", "draw", "loss"]) for state in rng.sample(range(1, 12), 2)}
    game = foregone.Game.from_functions(0, moves.get, endings.get)
    expected, solution = plain_outcomes(moves, endings), foregone.solve(game)
    assert (solution.value, solution.plies) == expected.get(0, ("draw", None))
    for child in game.start().children().values():
        solution = foregone.solve(child)
        assert (solution.value, solution.plies) == expected.get(child.state, ("draw", None))


def test_moves_keep_their_names_even_where_two_lead_to_one_state():
    moves = {2: {"take 1": 1, "take 2": 0, "take all": 0}, 1: {"take 1": 0}, 0: {}}
    game = foregone.Game.from_functions(2, moves.get)
    worths = {it.move: it.value for it in foregone.solve(game).moves}
    assert worths == {"take 2": "win", "take all": "win", "take 1": "loss"}
    assert foregone.odds(game).win == Fraction(2, 3)
    assert foregone.count(game).games.total == 3
    assert game.start().after("take 1", "take 1").state == 0
    assert list(foregone.label(game, [0, 1, 2]).values) == [-1, 1, 1]


def test_faults_in_the_functions_are_named():
    make = foregone.Game.from_functions
    with pytest.raises(foregone.InputError, match="not hashable"):
        make([0], lambda state: [])
    with pytest.raises(foregone.InputError, match="outcome gave False"):
        make(0, lambda state: [], lambda state: False)
    with pytest.raises(foregone.InputError, match="moves gave None"):
        make(0, lambda state: None)
    with pytest.raises(foregone.BudgetError, match="most_positions"):
        make(0, lambda state: [state + 1], most_positions=100)
    with pytest.raises(ZeroDivisionError):
        make(0, lambda state: [1 // state])
