"""The rules, one file a game, in plain Python. The fast solvers are tested against them."""

from typing import TYPE_CHECKING

from matrixgames._runtime.imports import lazy_exports

if TYPE_CHECKING:
    from matrixgames._boards.race import Advance
    from matrixgames._boards.ur_count import UrCount
    from matrixgames._boards.ur_state import UrState
    from matrixgames._token_board.state import TokenMove, TokenState
    from matrixgames._ur.record import UrRecord
    from matrixgames.games._chess_board import ChessState
    from matrixgames.games._gladiators import Gladiators, GladiatorState
    from matrixgames.games._home_row_ludo import HomeRowLudo, HomeRowState
    from matrixgames.games._ludo import Ludo, LudoState
    from matrixgames.games._monte_carlo_chess import MonteCarloChess
    from matrixgames.games._moose_hunt import MooseHunt, MooseState
    from matrixgames.games._tokens import TokenGame
    from matrixgames.games._ur import Ur

__all__ = [
    "Advance",
    "ChessState",
    "GladiatorState",
    "Gladiators",
    "HomeRowLudo",
    "HomeRowState",
    "Ludo",
    "LudoState",
    "MonteCarloChess",
    "MooseHunt",
    "MooseState",
    "TokenGame",
    "TokenMove",
    "TokenState",
    "Ur",
    "UrCount",
    "UrRecord",
    "UrState",
]

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_exports(
        __name__,
        {
            "._chess_board": ["ChessState"],
            "._gladiators": ["GladiatorState", "Gladiators"],
            "._home_row_ludo": ["HomeRowLudo", "HomeRowState"],
            "._ludo": ["Ludo", "LudoState"],
            "._monte_carlo_chess": ["MonteCarloChess"],
            "._moose_hunt": ["MooseHunt", "MooseState"],
            "matrixgames._boards.race": ["Advance"],
            "._tokens": ["TokenGame"],
            ".._token_board.state": ["TokenMove", "TokenState"],
            "._ur": ["Ur"],
            "matrixgames._boards.ur_state": ["UrState"],
            "matrixgames._boards.ur_count": ["UrCount"],
            "matrixgames._ur.record": ["UrRecord"],
        },
    )
