"""Chess against python-chess, and against Gaviota's tables as Debian has them."""

import random
from pathlib import Path

import chess
import chess.gaviota
import pytest

import foregone

GAVIOTA = Path("/usr/share/gaviotatb/gtb4")


@pytest.mark.skipif(not GAVIOTA.is_dir(), reason="the Debian package gaviotatb is not installed")
def test_three_man_distances_are_those_of_gaviota():
    generator, boards = random.Random(1), []
    while len(boards) < 20_000:
        board = chess.Board(None)
        letters = "Kk" + generator.choice("QRBNPPqrbnpp")
        for square, letter in zip(generator.sample(chess.SQUARES, 3), letters, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        board.turn = generator.random() < 0.5
        boards += [board] if board.is_valid() else []
    values, plies = foregone.label("chess", [board.fen() for board in boards])
    with chess.gaviota.open_tablebase(str(GAVIOTA)) as tables:
        expected = [(tables.probe_wdl(it), tables.probe_dtm(it)) for it in boards]
    assert [(value, value * n) for value, n in zip(values, plies, strict=True)] == expected
    assert set(values) == {-1, 0, 1}


def test_random_games_have_the_san_and_fen_of_python_chess():
    generator, game = random.Random(2), foregone.Game("chess")
    for _ in range(20):
        board, position = chess.Board(), game.start()
        while board.ply() < 200 and (moves := list(board.legal_moves)):
            assert sorted(position.moves()) == sorted(map(board.san, moves))
            board.push(generator.choice(moves))
            position = position.after(board.peek().uci())
            assert str(position) == board.epd()
            assert game.position(position.to_array()) == game.position(board.fen()) == position


def test_a_solution_carries_the_warning_and_draws_itself():
    solution = foregone.solve("chess", "7K/8/8/8/8/8/2k5/1R6 w - - 90 1")
    assert (solution.plies, solution.line[-1][-1]) == (31, "#")
    assert "after ply 10" in solution.warning
    assert solution.svg().count("<use ") == 3
    assert foregone.solve("chess", "7K/8/8/8/8/8/2k5/1R6 w - - 69 1").warning is None
