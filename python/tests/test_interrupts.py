import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import foregone

# A Python thread sends the signal, which it can do only if the work has let go of the GIL.
SCRIPT = """
import signal, threading, foregone
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
try:
    {work}
except KeyboardInterrupt:
    print(foregone.solve("tictactoe").value)
"""


@pytest.mark.parametrize(
    "work",
    [
        'foregone.solve("connect4:9x8", time="none")',
        'foregone.prove("connect4:9x8", time="none")',
        'foregone.perft("chess", depth=20)',
        'foregone.label("checkers", ["B:W21-32:B1-12"], time="none", tables="own")',
        'foregone.Tables("checkers", tables="own").build(6)',
        'foregone.walk("knight", "300x300", to="a1", start="b3", exact=True)',
    ],
)
def test_ctrl_c_stops_long_work_and_the_package_goes_on(work):
    command = [sys.executable, "-c", SCRIPT.format(work=work)]
    assert subprocess.check_output(command, text=True, timeout=300) == "draw\n"


def test_ctrl_c_keeps_the_games_that_a_review_has_finished():
    # A shell's background job starts with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def press_in_second_game(news):
        if "game 1 " not in news:
            signal.raise_signal(signal.SIGINT)

    easy, hard = '[Event "easy"]\n[FEN "W:W18:B14"]\n1-0\n\n', '[FEN "B:W21-32:B1-12"]\n1-0\n'
    Path("easy.pdn").write_text(easy)
    Path("book.pdn").write_text(easy + hard)
    whole = foregone.review("easy.pdn", game="checkers")
    with pytest.raises(KeyboardInterrupt) as caught:
        foregone.review("book.pdn", game="checkers", time=300, progress=press_in_second_game)
    assert caught.type is foregone.ReviewInterrupted
    review = caught.value.review
    assert (review.interrupted, review.summary.read) == (True, 1)
    assert review.to_pdn() == whole.to_pdn()


def test_an_exception_from_progress_stops_the_work():
    def give_up(news):
        raise TimeoutError(news)

    with pytest.raises(TimeoutError):
        foregone.Tables("checkers", tables="own", progress=give_up).build(6)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_can_label():
    foregone.label("checkers", ["W:WK27,K23:BK28,12"])
    child = os.fork()
    if child == 0:
        try:
            signal.alarm(300)
            os._exit(foregone.label("checkers", ["W:WK27,K23:BK28,12"]).plies[0])
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 57
