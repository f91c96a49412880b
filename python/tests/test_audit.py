import random

import numpy
import pyspiel
import pytest
from open_spiel.python import policy as policies
from open_spiel.python.algorithms import mcts, minimax

import foregone
from foregone import openspiel

TIC_TAC_TOE, SMALL_CONNECT_FOUR = "tic_tac_toe", "connect_four(rows=4,columns=4)"


@pytest.mark.parametrize(
    "name", [TIC_TAC_TOE, SMALL_CONNECT_FOUR, "connect_four", "mnk(m=4,n=3,k=3)"]
)
def test_positions_and_moves_convert_both_ways(name):
    spiel, rng = pyspiel.load_game(name), random.Random(1)
    for _ in range(10):
        state = spiel.new_initial_state()
        while not state.is_terminal():
            position = openspiel.position(state)
            assert str(openspiel.state(spiel, position)) == str(state)
            moves = [openspiel.move(spiel, it) for it in state.legal_actions()]
            assert sorted(moves) == sorted(position.moves())
            state.apply_action(rng.choice(state.legal_actions()))
        assert openspiel.position(state).moves() == []


@pytest.mark.parametrize("name", [TIC_TAC_TOE, SMALL_CONNECT_FOUR])
def test_a_weak_bot_is_beaten_under_its_own_rules(name):
    spiel, rng = pyspiel.load_game(name), numpy.random.RandomState(1)
    bot = mcts.MCTSBot(spiel, 2, 8, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    audit = foregone.audit(openspiel.policy(spiel, bot), openspiel.game(spiel), side="second")
    assert 0 < audit.score < 1
    assert audit.score * audit.critical == audit.critical - len(audit.blunders)
    state = spiel.new_initial_state()
    for move in audit.lost_game:
        state.apply_action(
            next(it for it in state.legal_actions() if openspiel.move(spiel, it) == move)
        )
    assert state.returns() == [1, -1]


def test_minimax_makes_no_blunder():
    spiel = pyspiel.load_game(TIC_TAC_TOE)

    def perfect(position):
        return openspiel.move(
            spiel, minimax.alpha_beta_search(spiel, openspiel.state(spiel, position))[1]
        )

    audit = foregone.audit(perfect, "tictactoe")
    assert (audit.score, audit.blunders, audit.lost_game) == (1, [], None)
    assert audit.critical > 100


def test_a_random_policy_meets_every_position():
    spiel = pyspiel.load_game(TIC_TAC_TOE)
    audit = foregone.audit(
        openspiel.policy(spiel, policies.UniformRandomPolicy(spiel)), "tictactoe"
    )
    count = foregone.count("tictactoe")
    assert audit.positions == count.positions - count.terminal
    assert audit.score == foregone.audit(foregone.Position.moves, "tictactoe").score


def test_an_illegal_move_is_named():
    with pytest.raises(foregone.InputError, match="the policy plays 'b2'"):
        foregone.audit(lambda position: "b2", "tictactoe")
