"""Ludo's track: where each player enters, and how one player's pegs move."""

from matrixgames._boards.race import Advance

TRACK = 40  # steps 1 to 40, counted from the player's own entry square
LAST = 44  # steps 41 to 44 are the home squares
SIX = 6
COLOURS = ("red", "black", "yellow", "green")  # in the order of play


def advances(steps: tuple[int, ...], pegs: int, roll: int) -> tuple[Advance, ...]:
    """One player's moves with a roll. Opponents never block, so they do not matter."""
    waiting = len(steps) < pegs
    if waiting and 1 not in steps and roll == SIX:
        return (Advance(0, 1),)
    if waiting and 1 in steps and 1 + roll not in steps:
        return (Advance(1, 1 + roll),)
    return tuple(Advance(s, s + roll) for s in steps if s + roll <= LAST and s + roll not in steps)


def entry(players: int, player: int) -> int:
    """How far along the track the player enters. Two players sit opposite."""
    return player * (TRACK // 2 if players == 2 else TRACK // 4)


def facing(players: int, player: int, step: int, other: int) -> int:
    """The other player's number for a step's square, or 0 for a home square."""
    if step > TRACK:
        return 0
    return (step - 1 + entry(players, player) - entry(players, other)) % TRACK + 1
