"""Estimates, chosen moves, campaigns, and the Hub protocol with pydraughts as the client."""

import os
import sys
import threading
from pathlib import Path

import draughts
import pytest
from draughts.engine import HubEngine, Limit

import foregone


def test_an_estimate_stands_beside_an_unknown_value():
    solution = foregone.solve("international", time=0.4)
    assert solution.value == "unknown" and not solution.is_decided
    assert solution.estimate.move == solution.estimate.line[0] == solution.moves[0].move
    assert all(abs(it.estimate.score) < 100 for it in solution.moves)
    choice = foregone.Solver(time=0.2).choose("russian", level=2)
    assert choice.estimate.move == choice.move and not choice.is_proved
    with pytest.raises(foregone.InputError, match="no level 9"):
        foregone.Solver().choose("russian", level=9)


def test_a_campaign_gives_a_certificate():
    solver, position = foregone.Solver(work="work", time=20), "W:W13,14,16:B2,4,5"
    assert solver.campaign("checkers:6x6", position).open
    solution = solver.solve("checkers:6x6", position, no_moves=True)
    assert solution.campaign.lemmas > 0 and solver.campaign("checkers:6x6", position).is_decided
    solver.write_proof("it.proof", "checkers:6x6", position)
    assert Path("it.proof").read_bytes().startswith(b"\x89FGP")
    assert foregone.verify("it.proof").value == solution.value


@pytest.fixture
def engine():
    # pydraughts follows links, which would leave the virtual environment.
    Path("engine").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m foregone engine\n')
    os.chmod("engine", 0o755)
    engine = HubEngine("./engine")
    yield engine
    engine.quit()
    engine.p.communicate(timeout=20)
    assert engine.p.returncode == 0


@pytest.mark.parametrize("variant", ["standard", "russian", "brazilian", "english"])
def test_pydraughts_plays_a_game(engine, variant, caplog):
    engine.configure({"variant": "normal" if variant == "standard" else variant, "threads": 1})
    engine.configure({"pydraughts": True})
    engine.init()
    board = draughts.Board(variant)
    limits = [Limit(depth=3), Limit(nodes=500), Limit(movetime=0.01), Limit(time=0.3, inc=0.01)]
    while len(board.move_stack) < 40 and not board.is_over():
        result = engine.play(board, limits[len(board.move_stack) % 4], ponder=False)
        assert result.info["depth"] >= 1 and "score" in result.info
        board.push(result.move)
    assert any(move.has_captures for move in board.move_stack)
    engine.ping()
    assert not caplog.records


@pytest.mark.parametrize("ending", ["ponderhit", "stop"])
def test_pydraughts_ends_a_ponder(engine, ending):
    engine.init()
    threading.Timer(0.3, getattr(engine, ending)).start()
    result = engine.play(draughts.Board(), Limit(movetime=0.01), ponder=True)
    assert result.info["time"] > 0.1 and result.ponder is not None
