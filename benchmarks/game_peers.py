"""Runs one Connect Four peer, and prints its answer with the CPU seconds of the work alone."""

import json
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

HORIZON = 100


def open_spiel(columns: int, rows: int) -> dict[str, Any]:
    """Visits each position once, and scores it by its value and distance."""
    import pyspiel

    scores: dict[str, int] = {}

    def score(state: Any, ply: int) -> int:
        key = str(state)
        if key not in scores:
            if state.is_terminal():
                scores[key] = ply - HORIZON if state.player_return(0) else 0
            else:
                children = (state.child(action) for action in state.legal_actions())
                scores[key] = max(-score(child, ply + 1) for child in children)
        return scores[key]

    game = pyspiel.load_game("connect_four", {"columns": columns, "rows": rows})
    started = time.process_time()
    score(game.new_initial_state(), 0)
    seconds = time.process_time() - started
    signs = Counter((found > 0) - (found < 0) for found in scores.values())
    return {"seconds": seconds, "wins": signs[1], "draws": signs[0], "losses": signs[-1]}


def bitbully(lines: list[str]) -> dict[str, Any]:
    """Its fastest search, with no opening book."""
    from bitbully import bitbully_core

    solver, scores = bitbully_core.BitBullyCore(), []
    started = time.process_time()
    for line in lines:
        board = bitbully_core.BoardCore()
        board.setBoard([int(column) - 1 for column in line])
        scores.append(solver.mtdf(board, 0))
    return {"seconds": time.process_time() - started, "scores": scores}


def main() -> None:
    name, *arguments = sys.argv[1:]
    if name == "open-spiel":
        print(json.dumps(open_spiel(int(arguments[0]), int(arguments[1]))))
    else:
        print(json.dumps(bitbully(Path(arguments[0]).read_text().split("\n"))))


if __name__ == "__main__":
    main()
