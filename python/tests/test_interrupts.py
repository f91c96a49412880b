import os
import signal
import subprocess
import sys

import pytest

import foregone

# A Python thread sends the signal, which it can do only if the work has let go of the GIL.
SCRIPT = """
import signal, threading, foregone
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
        'foregone.label("checkers", ["B:W21-32:B1-12"], time="none", tables="own")',
        'foregone.Tables("checkers", tables="own").build(6)',
        'foregone.walk("knight", "300x300", to="a1", start="b3", exact=True)',
    ],
)
def test_ctrl_c_stops_long_work_and_the_package_goes_on(work):
    command = [sys.executable, "-c", SCRIPT.format(work=work)]
    assert subprocess.check_output(command, text=True, timeout=300) == "draw\n"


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
