"""The sample files stay as their releases wrote them, and every value in them is read."""

import hashlib
from pathlib import Path

import pytest

from matrixgames import stochastic
from matrixgames.games import Gladiators, Ludo, Ur

SAMPLES = Path(__file__).with_name("data") / "formats"
FIGHT = Gladiators([1, 2], [4], level_up=False)
# A new version gets a new file. None of these is ever written again.
DIGESTS = {
    "ludo-compact-v1.table": "4032601d32e3",
    "payoffs-1.json": "83df89b5284e",
    "states-exact-v1.solution": "f08450394fca",
    "states-exact-v2.solution": "19fbea1337b5",
    "states-v1.solution": "7f2de70037cc",
    "states-v2.solution": "2b95318c0773",
    "token-book-1.json.gz": "fc8863554032",
    "token-checkpoint-1.checkpoint": "db547546d6a2",
    "token-checkpoint-2.checkpoint": "9184f8177724",
    "ur-game-v1.txt": "ac8fe2967ebd",
    "ur-v0.rgu": "190b1050374d",
    "ur-v1.table": "a54675a864e4",
}


def test_no_sample_was_changed_or_lost():
    def digest(path):
        content = path.read_bytes()
        if path.suffix in (".json", ".txt"):  # git may change their line ends
            content = content.replace(b"\r\n", b"\n")
        return hashlib.sha256(content).hexdigest()[:12]

    assert {path.name: digest(path) for path in SAMPLES.iterdir()} == DIGESTS


@pytest.mark.parametrize(
    ("name", "game", "slack"),
    [
        ("states-v1.solution", FIGHT, 1e-9),
        ("states-exact-v1.solution", FIGHT, 0),
        ("ur-v1.table", Ur(pieces=1), 1e-8),
        ("ur-v0.rgu", Ur(pieces=1), 2 / 65535),
        ("ludo-compact-v1.table", Ludo(pegs=1), 2 / 65535),
    ],
)
def test_every_stored_value_is_that_of_the_best_move(name, game, slack):
    stored, states = stochastic.load(SAMPLES / name), [game.initial_state()]
    values = {states[0]: stored.value(states[0])}
    for state in states:
        expected = []
        for move in game.moves(state):
            outcomes = list(game.outcomes(state, move))
            for after, _ in outcomes:
                if after not in values:
                    values[after] = stored.value(after)
                    states.append(after)
            expected.append(sum(chance * values[after] for after, chance in outcomes))
        best = (max, min)[game.player(state)](expected) if expected else game.payoffs(state)[0]
        assert abs(values[state] - best) <= slack, state
