"""Converts between OpenSpiel and foregone, for `tic_tac_toe`, `connect_four` and `mnk`.

Nothing here imports OpenSpiel: you pass its objects in.
"""

from collections.abc import Callable
from typing import Any

from ._errors import refusal
from ._game import Game, Position

__all__ = ["game", "move", "policy", "position", "state"]


def _shape(spiel_game: Any) -> tuple[str, int, int, int]:
    """The game's name here, its width and height, and the length of a line."""
    name, given = spiel_game.get_type().short_name, spiel_game.get_parameters()
    if name == "tic_tac_toe":
        return "tictactoe", 3, 3, 3
    if name == "mnk":
        return "tictactoe", given["m"], given["n"], given["k"]
    if name == "connect_four":
        return "connect4", given.get("columns", 7), given.get("rows", 6), given.get("x_in_row", 4)
    raise refusal(f"there is no conversion for {name}", "use tic_tac_toe, connect_four or mnk")


def game(spiel_game: Any) -> Game:
    """The same game as an OpenSpiel one."""
    name, width, height, line = _shape(spiel_game)
    return Game(f"{name}:{width}x{height},line={line}")


def move(spiel_game: Any, action: int) -> str:
    """The name of an OpenSpiel action."""
    name, width, height, _ = _shape(spiel_game)
    row, column = divmod(int(action), width)
    if name == "connect4":
        return str(action + 1)
    letters = "abcdefghijklmnopqrstuvwxyz"
    return f"{letters[column // 26 - 1] * (column >= 26)}{letters[column % 26]}{height - row}"


def position(spiel_state: Any) -> Position:
    """The position of an OpenSpiel state."""
    spiel_game = spiel_state.get_game()
    return game(spiel_game).start().after(*(move(spiel_game, it) for it in spiel_state.history()))


def state(spiel_game: Any, position: Position) -> Any:
    """An OpenSpiel state with a position's pieces, reached by some order of moves."""
    name, width, height, _ = _shape(spiel_game)
    cells, failed = game(spiel_game).position(position).to_array()[:-1], set()

    def fill(current: Any, left: frozenset[int]) -> Any:
        if not left or current.is_terminal() or left in failed:
            return None if left else current
        for cell in sorted(left, reverse=True):
            is_supported = name != "connect4" or cell + width not in left
            if is_supported and cells[cell] == 1 - 2 * current.current_player():
                action = cell % width if name == "connect4" else cell
                if (found := fill(current.child(action), left - {cell})) is not None:
                    return found
        failed.add(left)
        return None

    filled = frozenset(cell for cell in range(width * height) if cells[cell])
    found = fill(spiel_game.new_initial_state(), filled)
    if found is None or position.to_array()[-1] != 1 - 2 * (len(filled) % 2):
        raise refusal(f"no game from the start leads to {position}", "check the pieces")
    return found


def policy(spiel_game: Any, agent: Any) -> Callable[[Position], Any]:
    """A policy for `audit`, from a bot, a list of one for each player, or an OpenSpiel policy."""

    def choose(position: Position) -> Any:
        current = state(spiel_game, position)
        own = agent[current.current_player()] if isinstance(agent, list | tuple) else agent
        if hasattr(own, "action_probabilities"):
            return {move(spiel_game, it): p for it, p in own.action_probabilities(current).items()}
        return move(spiel_game, own.step(current))

    return choose
