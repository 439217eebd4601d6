"""Exact values by strategy iteration, a component at a time, and the check of the answer."""

from collections.abc import Iterable, Mapping
from itertools import pairwise

from matrixgames._model.components import Components
from matrixgames._model.exact_linear import ZERO, Equations, Rational, solve_equations
from matrixgames._model.graph import Graph, Indices
from matrixgames._runtime.display import named
from matrixgames._runtime.ticks import Tick, ticker
from matrixgames.errors import SolverError
from matrixgames.progress import ProgressCallback


class ExactSolver:
    """`choices` are the moves to start from; the nearer they are to the best, the less work."""

    def __init__(
        self,
        graph: Graph,
        chances: list[Rational],
        owners: Indices,
        payoffs: Mapping[int, Rational],
        choices: Indices,
    ) -> None:
        self._graph, self._chances = graph, chances
        self._first_move, self._first_edge = graph.first_move.tolist(), graph.first_edge.tolist()
        self._targets: list[int] = graph.targets.tolist()
        self._owners: list[int] = owners.tolist()
        self.values = [payoffs.get(state, ZERO) for state in range(len(graph))]
        self.choices: list[int] = choices.tolist()
        self.tied = [False] * (len(self._first_edge) - 1)
        """The moves that keep their state's value."""

    def solve(self, parts: Components, progress: ProgressCallback | None) -> None:
        order = parts.order.tolist()
        tick = ticker(progress, "solving exactly", len(order))
        for begin, end in pairwise(parts.starts.tolist()):
            members = order[begin:end]
            if self._moves(members[0]):
                self._solve_component(members, tick, begin)
                self.check(members)
            tick(end)

    def _moves(self, state: int) -> range:
        return range(self._first_move[state], self._first_move[state + 1])

    def _after(self, move: int) -> list[int]:
        return self._targets[self._first_edge[move] : self._first_edge[move + 1]]

    def move_value(self, move: int) -> Rational:
        total = ZERO
        for edge in range(self._first_edge[move], self._first_edge[move + 1]):
            total += self._chances[edge] * self.values[self._targets[edge]]
        return total

    def _solve_component(self, members: list[int], tick: Tick, done: int) -> None:
        """The second player replies as well as possible; then the first improves; and again."""
        state = members[0]
        if len(members) == 1 and all(state not in self._after(m) for m in self._moves(state)):
            worth = {move: self.move_value(move) for move in self._moves(state)}
            self.choices[state] = (min if self._owners[state] else max)(
                worth, key=worth.__getitem__
            )
            self.values[state] = worth[self.choices[state]]
            return
        while True:
            self._evaluate(members, lambda _: tick(done))
            gains = self._gains(members)
            if not (self._improve(members, gains, 1) or self._improve(members, gains, 0)):
                break
        # Among equal moves, the second player needs those that get somewhere.
        self._choose_progress(members, gains)

    def _evaluate(self, members: list[int], tick: Tick) -> None:
        """The values under the current choices. States that never get out are worth 0."""
        chosen = {state: [self.choices[state]] for state in members}
        endless, _ = self._trap(chosen, holder=0)
        rows: Equations = {state: {} for state in members if state not in endless}
        for state in members:
            self.values[state] = ZERO
        for state, row in rows.items():
            move = self.choices[state]
            for edge in range(self._first_edge[move], self._first_edge[move + 1]):
                target, chance = self._targets[edge], self._chances[edge]
                if target in rows:
                    row[target] = row[target] + chance if target in row else chance
                else:
                    self.values[state] += chance * self.values[target]
        solve_equations(rows, self.values, tick, 0)

    def _gains(self, members: list[int]) -> dict[int, dict[int, Rational]]:
        """What each move would gain its mover over the current choice."""
        return {
            state: {
                move: ZERO
                if move == self.choices[state]
                else (self.move_value(move) - self.values[state]) * (1 - 2 * self._owners[state])
                for move in self._moves(state)
            }
            for state in members
        }

    def _ties(
        self, members: Iterable[int], gains: Mapping[int, Mapping[int, Rational]], loser: int
    ) -> dict[int, list[int]]:
        """The moves that keep the value, in states where `loser` does worse than by stalling."""
        return {
            state: [move for move, gain in gains[state].items() if not gain]
            for state in members
            if (self.values[state] > 0 if loser else self.values[state] < 0)
        }

    def _improve(
        self, members: list[int], gains: Mapping[int, Mapping[int, Rational]], player: int
    ) -> bool:
        """Switch to moves that gain at once, or else to stalling, which looks like a tie."""
        switched = False
        for state in members:
            if self._owners[state] == player:
                best = max(gains[state], key=gains[state].__getitem__)
                if gains[state][best] > 0:
                    self.choices[state], switched = best, True
        if switched:
            return True
        ties = self._ties(members, gains, player)
        if player == 1:  # the reply is to the first player's current choices
            ties |= {state: [self.choices[state]] for state in ties if self._owners[state] == 0}
        trap, _ = self._trap(ties, holder=player)
        for state, moves in trap.items():
            if self._owners[state] == player:
                self.choices[state] = moves[0]
        return bool(trap)

    def _choose_progress(
        self, members: list[int], gains: Mapping[int, Mapping[int, Rational]]
    ) -> None:
        _, escapes = self._trap(self._ties(members, gains, 0), holder=0)
        for state, move in escapes.items():
            self.choices[state] = move

    def _trap(
        self, moves: Mapping[int, list[int]], holder: int
    ) -> tuple[dict[int, list[int]], dict[int, int]]:
        """Where `holder` can keep play among these states for good, if only these moves are made.

        Returns those states with the moves that stay, and the other player's ways out elsewhere.
        """
        staying = {state: list(own) for state, own in moves.items()}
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
                    staying[state].remove(move)
                    if self._owners[state] != holder:
                        escapes[state] = move
                    if self._owners[state] != holder or not staying[state]:
                        del staying[state]
                        outside.append(state)
        return staying, escapes

    def check(self, members: list[int]) -> None:
        """The optimality equations hold, and neither player's choices let the other stall with
        profit. Each player's choices then guarantee the values."""
        gains = self._gains(members)
        for state in members:
            for move, gain in gains[state].items():
                self.tied[move] = not gain
        wrong = [
            state
            for state in members
            if max(gains[state].values()) > 0
            or self.move_value(self.choices[state]) != self.values[state]
        ]
        for loser in (0, 1):
            ties = self._ties(members, gains, loser)
            ties |= {state: [self.choices[state]] for state in ties if self._owners[state] != loser}
            wrong += self._trap(ties, holder=loser)[0]
        if wrong:
            place = named(self._graph.states[wrong[0]])
            raise SolverError(f"the exact values fail the optimality check in state {place}")
