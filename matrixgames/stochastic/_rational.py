"""Exact values by strategy iteration, a component at a time, and the check of the answer."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from matrixgames._model.exact_linear import ZERO, Equations, Rational, solve_equations
from matrixgames._model.graph import GameGraph
from matrixgames._runtime.display import named
from matrixgames._runtime.numbers import to_flint
from matrixgames._runtime.ticks import Tick
from matrixgames.errors import SolverError
from matrixgames.stochastic._bounded import BoundedGame
from matrixgames.stochastic._cycles import unbounded_total, undefined_total
from matrixgames.stochastic._moves import Subgame

Play: TypeAlias = Mapping[int, Mapping[int, Rational]]
"""For each state, the moves that are made, with their probabilities."""
Margins: TypeAlias = Mapping[int, Mapping[int, Rational]]
"""For each state, what each move would gain its mover over the state's value."""

_ONE = ZERO + 1
_LEAK_BITS = (16, 64, 256)


class ExactSolver:
    """Starts from the recorded moves; the nearer they are to the best, the less work."""

    def __init__(
        self, graph: GameGraph, bounded: BoundedGame, chances: list[Rational], discount: Fraction
    ) -> None:
        self.graph, self.bounded = graph, bounded
        self._chances, self._discount = chances, to_flint(discount)
        self._first_move, self._first_edge = graph.first_move.tolist(), graph.first_edge.tolist()
        self._targets: list[int] = graph.targets.tolist()
        self._owners: list[int] = graph.players.tolist()
        gains = [to_flint(gain) for gain in graph.move_payoffs]
        self._gains = [gains[code] for code in graph.move_payoff_codes.tolist()]
        self._gains = self._gains or [ZERO] * self._first_move[-1]
        payoffs = [to_flint(payoffs[0]) for payoffs in graph.payoffs]
        self.values = [ZERO] * len(graph)
        for state, code in zip(graph.endings().tolist(), graph.payoff_codes.tolist(), strict=True):
            self.values[state] = payoffs[code]
        self.choices: list[int] = bounded.choices.tolist()
        self.tied = np.zeros(self._first_move[-1], np.bool_)
        """The moves beside the chosen ones that keep their state's value."""

    def moves(self, state: int) -> range:
        return range(self._first_move[state], self._first_move[state + 1])

    def _after(self, move: int) -> list[int]:
        return self._targets[self._first_edge[move] : self._first_edge[move + 1]]

    def move_value(self, move: int) -> Rational:
        total = ZERO
        for edge in range(self._first_edge[move], self._first_edge[move + 1]):
            total += self._chances[edge] * self.values[self._targets[edge]]
        return self._gains[move] + self._discount * total

    def is_cyclic(self, members: list[int]) -> bool:
        return len(members) > 1 or any(members[0] in self._after(m) for m in self.moves(members[0]))

    def solve_turns(self, members: list[int], tick: Tick) -> None:
        """A component in which the players never choose at once."""
        if not self.is_cyclic(members):
            state = members[0]
            worth = {move: self.move_value(move) for move in self.moves(state)}
            self.values[state] = (min if self._owners[state] else max)(worth.values())
            self.choices[state], *ties = (m for m in worth if worth[m] == self.values[state])
            for move in ties:
                self.tied[move] = True
            return
        is_paid = any(self._gains[move] for state in members for move in self.moves(state))
        ends = self._iterate(members, tick)
        if is_paid and self._discount == 1 and (not ends or self._paid_stalls(members)):
            self._solve_by_discounting(members, tick)
        self.check(members)

    def _iterate(self, members: list[int], tick: Tick) -> bool:
        """The second player replies as well as possible; then the first improves; and again.

        False if that comes upon choices under which payoffs go on for ever.
        """
        while not self.evaluate(self._chosen(members), tick):
            margins = self._margins(members)
            if not (self._improve(members, margins, 1) or self._improve(members, margins, 0)):
                # Among equal moves, the second player needs those that get somewhere.
                for state, move in self._trap(self._ties(members, margins, 0), 0)[1].items():
                    self.choices[state] = move
                return True
        return False

    def _solve_by_discounting(self, members: list[int], tick: Tick) -> None:
        """With a discount near enough to 1, best play is best without it too (Blackwell), unless
        the total is unbounded or undefined."""
        earlier = None
        for bits in _LEAK_BITS:
            self._discount = 1 - _ONE / 2**bits
            self._iterate(members, tick)
            self._discount = _ONE
            for player, sign in enumerate((1, -1)):
                ahead = [state for state in members if sign * self.values[state] > 0]
                if trap := self._trap(self._against(player, ahead), holder=player)[0]:
                    raise unbounded_total(self.graph, self.bounded, self._made(trap), player)
            endless = self._made(self.evaluate(self._chosen(members), tick))
            if not (endless := endless or self._paid_stalls(members)) and not self._flaws(members):
                return
            if earlier == (earlier := self._made(members)):
                break
        if endless:
            raise undefined_total(self.graph, self.bounded, endless)

    def _made(self, states: Iterable[int]) -> list[int]:
        return [self.choices[state] for state in states]

    def _chosen(self, members: list[int]) -> Play:
        return {state: {self.choices[state]: _ONE} for state in members}

    def _against(self, player: int, states: Iterable[int]) -> dict[int, Sequence[int]]:
        """The moves that can be made while this player keeps to the choices."""
        return {
            state: [self.choices[state]] if self._owners[state] == player else self.moves(state)
            for state in states
        }

    def evaluate(self, play: Play, tick: Tick) -> list[int]:
        """Find the values under this play, or else return states whose payoffs go on for ever."""
        made = {state: list(moves) for state, moves in play.items()}
        if self._discount == 1:
            unpaid = {s: own for s, own in made.items() if not any(self._gains[m] for m in own)}
            for state in self._trap(unpaid, holder=None)[0]:
                self.values[state] = ZERO
                del made[state]
            if endless := self._trap(made, holder=None)[0]:
                return list(endless)
        rows: Equations = {state: {} for state in made}
        for state, row in rows.items():
            total = ZERO
            for move, weight in play[state].items():
                total, onward = total + weight * self._gains[move], weight * self._discount
                for edge in range(self._first_edge[move], self._first_edge[move + 1]):
                    target, chance = self._targets[edge], onward * self._chances[edge]
                    if target not in rows:
                        total += chance * self.values[target]
                    elif chance:
                        row[target] = row[target] + chance if target in row else chance
            self.values[state] = total
        solve_equations(rows, self.values, tick, 0)
        return []

    def _margins(self, members: list[int]) -> Margins:
        return {
            state: {
                move: ZERO
                if move == self.choices[state]
                else (self.move_value(move) - self.values[state]) * (1 - 2 * self._owners[state])
                for move in self.moves(state)
            }
            for state in members
        }

    def _ties(self, members: list[int], margins: Margins, loser: int) -> dict[int, list[int]]:
        """The moves that keep the value, in states where `loser` does worse than by stalling."""
        return {
            state: [move for move, margin in margins[state].items() if not margin]
            for state in members
            if self._discount == 1 and (self.values[state] > 0 if loser else self.values[state] < 0)
        }

    def _improve(self, members: list[int], margins: Margins, player: int) -> bool:
        """Switch to moves that gain at once, or else to stalling, which looks like a tie."""
        switched = False
        for state in members:
            if self._owners[state] == player:
                best = max(margins[state], key=margins[state].__getitem__)
                if margins[state][best] > 0:
                    self.choices[state], switched = best, True
        if switched:
            return True
        ties = self._ties(members, margins, player)
        if player == 1:  # the reply is to the first player's current choices
            ties |= {state: [self.choices[state]] for state in ties if self._owners[state] == 0}
        trap, _ = self._trap(ties, holder=player)
        for state, move in trap.items():
            if self._owners[state] == player:
                self.choices[state] = move
        return bool(trap)

    def _trap(
        self, moves: Mapping[int, Sequence[int]], holder: int | None
    ) -> tuple[dict[int, int], dict[int, int]]:
        """Where `holder` can keep play among these states for good, if only these moves are made.

        Returns those states, each with a move that stays, and the other player's ways out.
        """
        staying = {state: dict.fromkeys(own) for state, own in moves.items()}
        arrivals: dict[int, list[tuple[int, int]]] = {}
        for state, own in moves.items():
            for move in own:
                for target in self._after(move):
                    arrivals.setdefault(target, []).append((state, move))
        escapes = {}
        outside = [target for target in arrivals if target not in staying]
        for target in outside:
            for state, move in arrivals.get(target, ()):
                if move in staying.get(state, ()):
                    del staying[state][move]
                    if self._owners[state] != holder:
                        escapes[state] = move
                    if self._owners[state] != holder or not staying[state]:
                        del staying[state]
                        outside.append(state)
        return {state: next(iter(own), -1) for state, own in staying.items()}, escapes

    def _paid_stalls(self, members: list[int]) -> list[int]:
        """Moves that keep the value and can go on for ever against one player's choices, with
        payoffs on the way, through a state where the other is better off than at the end."""
        margins, part = self._margins(members), Subgame(self.bounded, np.array(members))
        for player, sign in enumerate((1, -1)):
            allowed = self._against(player, members)
            pairs = [(state, move) for state in members for move in self.moves(state)]
            usable = np.array([m in allowed[s] and not margins[s][m] for s, m in pairs])
            profits = np.array([sign * self.values[state] > 0 for state, _ in pairs])
            if (stalls := part.moves.end_components_with(usable, profits, part.nodes)).any():
                return list(part.numbers[stalls])
        return []

    def _flaws(self, members: list[int]) -> list[int]:
        margins = self._margins(members)
        for state in members:
            for move, margin in margins[state].items():
                self.tied[move] = not margin and move != self.choices[state]
        flaws = [
            state
            for state in members
            if max(margins[state].values()) > 0
            or self.move_value(self.choices[state]) != self.values[state]
        ]
        for loser in (0, 1):
            ties = self._ties(members, margins, loser)
            ties |= {state: [self.choices[state]] for state in ties if self._owners[state] != loser}
            flaws += self._trap(ties, holder=loser)[0]
        return flaws

    def check(self, members: list[int]) -> None:
        """The optimality equations hold, and neither player's choices let the other stall with
        profit. Each player's choices then guarantee the values."""
        if flaws := self._flaws(members):
            state = named(self.graph.states[flaws[0]])
            raise SolverError(f"the exact values fail the optimality check in state {state}")
