"""matrixgames solve and play, for a game's file."""

import enum
from fractions import Fraction
from pathlib import Path

import pytest

from matrixgames import InputError
from matrixgames._play import advisor, survey
from matrixgames._play.answers import Option
from matrixgames._play.parameters import arguments_for, split_parameters
from matrixgames.cli import _match
from matrixgames.cli._game_file import options_table
from matrixgames.cli._typed_moves import meanings, move_names

EXAMPLES = Path(__file__).parents[2] / "examples"
STONES = """
class Stones:
    def __init__(self, stones=10):
        self.stones = stones
    def initial_state(self):
        return self.stones, 0
    def player(self, state):
        return state[1]
    def moves(self, state):
        return [take for take in (1, 3, 4) if take <= state[0]]
    def outcomes(self, state, take):
        return [((state[0] - take, 1 - state[1]), 1)]
    def payoffs(self, state):
        return (-1, 1) if state[1] == 0 else (1, -1)
"""
PASSING = STONES.replace("(1, 3, 4) if take <= state[0]", "(0, 1, 3) if take <= state[0] > 0")
PENNIES = """
from matrixgames import BOTH
class Pennies:
    def initial_state(self):
        return "start"
    def player(self, state):
        return BOTH
    def moves(self, state):
        return [(a, b) for a in ("heads", "tails") for b in ("heads", "tails")] * (state == "start")
    def outcomes(self, state, pair):
        return [("over", 1)]
    def move_payoff(self, state, pair):
        return -1 if pair[0] != pair[1] else 3 if pair[0] == "heads" else 1
    def payoffs(self, state):
        return 0, 0
"""
WEATHER = """
class Weather:
    def initial_state(self):
        return "sun"
    def player(self, state):
        return 0
    def moves(self, state):
        return ["wait"]
    def outcomes(self, state, move):
        return [("sun", 0.9), ("rain", 0.1)] if state == "sun" else [("sun", 0.5), ("rain", 0.5)]
    def payoffs(self, state):
        return (0,)
"""
# The first player bets or not on a card that only they see. The second may call.
BLUFF = """EFG 2 R "Bluff" { "A" "B" }
c "" 1 "" { "ace" 1/4 "deuce" 3/4 } 0
p "" 1 1 "strong" { "bet" "check" } 0
p "" 2 1 "facing a bet" { "call" "fold" } 0
t "" 1 "" { 3, -3 }
t "" 2 "" { 1, -1 }
t "" 2 "" { 1, -1 }
p "" 1 2 "weak" { "bet" "check" } 0
p "" 2 1 "facing a bet" { "call" "fold" } 0
t "" 3 "" { -3, 3 }
t "" 2 "" { 1, -1 }
t "" 4 "" { -1, 1 }
"""


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(text, name="game.py", encoding="utf-8"):
        Path(name).write_bytes(text.encode(encoding))
        return name

    return save


def test_turns_in_the_open_are_searched(cli, saved):
    found = cli("solve", saved(STONES), "--json", "--best-play").json
    assert (found["solver"], found["value"], found["lower"], found["upper"]) == ("search", 1, 1, 1)
    assert found["best_play"]["final_payoffs"] == {"1": 1} and found["move"] in ("1", "3")


def test_chance_and_choices(cli):
    found = cli("solve", EXAMPLES / "shut_the_box.py", "--json", "--no-compile").json
    assert found["solver"] == "stochastic" and len(found["first_choices"]) == 10
    assert 0.0714315 < found["lower"] <= found["value"] <= found["upper"] < 0.0714325


def test_no_choices(cli, saved):
    file = saved("from matrixgames.games import MooseHunt")
    exact, rounded = (cli("solve", file, "--json", *flag).json for flag in (["--exact"], []))
    assert exact["solver"] == "markov" and exact["lower"] == exact["upper"] == exact["payoffs"][0]
    assert rounded["lower"] <= Fraction(exact["value"]) <= rounded["upper"]
    assert "nobody has a choice" in cli("play", file).err


@pytest.mark.parametrize("flags", [[], ["--exact"]])
def test_a_game_that_never_ends_says_so(cli, saved, flags):
    out = cli("solve", saved(WEATHER), *flags).out
    assert "never ends" in out and "value" not in out and "0.8333" in out


def test_best_play_that_never_ends_is_pointed_out(cli, saved):
    assert "for ever" not in cli("solve", saved(PASSING), "stones=3").out
    assert "Best play can go on for ever" in cli("solve", saved(PASSING), "stones=2").out
    watched = cli("play", saved(PASSING), "stones=2", "--side", "none").out
    assert "would go on for ever" in watched and watched.count("\n") < 30


def test_a_discount_with_the_length_or_a_tree(cli, saved):
    file = saved(WEATHER + "    def move_payoff(self, state, move):\n        return 1\n")
    found = cli("solve", file, "--discount", "3/4", "--best-play", "--exact", "--json").json
    assert found["value"] == "4" and found["best_play"]["never_ends"] == "1"
    refused = cli("solve", saved(STONES), "--discount", "3/4", "--output", "a.efg")
    assert "cannot hold a discount" in refused.err and not Path("a.efg").exists()


def test_simultaneous_moves(cli, saved):
    found = cli("solve", saved(PENNIES), "--exact", "--json").json
    assert found["value"] == "1/3"
    assert found["first_choices"][1]["strategy"] == {"heads": "1/3", "tails": "2/3"}


def test_hidden_information_and_back(cli, saved):
    found = cli("solve", saved(BLUFF, "a.efg"), "--exact", "--json", "--output", "b.efg").json
    assert (found["solver"], found["lower"], found["upper"]) == ("extensive", "-1/4", "-1/4")
    assert cli("solve", "b.efg", "--json").json["value"] == pytest.approx(-0.25)


@pytest.mark.parametrize("stones", [10, 1])
def test_what_the_survey_misses_changes_no_answer(cli, saved, monkeypatch, stones):
    """With one stone it sees no choice, and with ten no chance."""
    monkeypatch.setattr(survey, "_MOST_OUTCOMES", 0)
    surprises = """
class Surprising(Stones):
    def outcomes(self, state, take):
        special = {(1, 1): [((0, 0), 0.5), ((0, 1), 0.5)], (1, 0): [((10, 1), 1)]}
        return special.get(state) or super().outcomes(state, take)
"""
    file = saved(STONES + surprises) + ":Surprising"
    picked, told = (
        cli("solve", file, f"stones={stones}", "--exact", "--json", *flags).json
        for flags in ([], ["--solver", "stochastic"])
    )
    assert picked == told


def test_a_time_limit_gives_an_estimate_that_says_so(cli, saved):
    text = STONES.replace("1 - state[1]), 1)", "1 - state[1]), 0.5), ((state[0] - 1, 0), 0.5)")
    run = cli("solve", saved(text), f"stones={10**12}", "--seconds=0.2", "--no-compile", "--json")
    assert "too large" in run.err and (run.json["solver"], run.json["proven"]) == ("search", False)
    assert "evaluate(state)" in run.err
    text += "    def evaluate(self, state):\n        return 0.25"
    run = cli("solve", saved(text), f"stones={10**12}", "--seconds=0.2", "--no-compile", "--json")
    assert run.json["value"] == pytest.approx(0.25) and "evaluate" not in run.err


def test_a_slow_solve_starts_again_as_machine_code(cli, saved, monkeypatch):
    monkeypatch.setattr(advisor, "SECONDS_BEFORE_COMPILING", -1)
    monkeypatch.setattr(advisor, "_FEW_STATES", 0)
    arguments = "--json", "--solver", "stochastic"
    found = cli("solve", saved(STONES), *arguments).json
    assert found["compiled"] and found["value"] == 1
    text = STONES.replace("return state[1]", "return int(open(__file__).closed) + state[1]")
    run = cli("solve", saved(text), *arguments)
    assert not run.json["compiled"] and run.json["value"] == 1
    assert "plain Python" in run.err and "line 8" in run.err
    assert cli("solve", "game.py", "--compile").code == 2


@pytest.mark.parametrize(
    "words", ["game.py stones=7", "--stones 7 game.py", "game.py:Stones --stones=7", "game.py:make"]
)
def test_ways_to_give_a_parameter(cli, saved, words):
    saved(STONES + "def make():\n    print('noise')\n    return Stones(7)\nprint('more noise')\n")
    assert cli("solve", *words.split(), "--json").json["value"] == -1


def test_a_parameter_has_the_kind_of_its_default():
    def game(a=1, name="x", fair=False, dice=(6,), p=Fraction(1, 2), other=None): ...

    words = ["a=-3", "name=007", "--fair", "dice=4,6", "p=0.1", "--other", "1/6"]
    expected = [-3, "007", True, (4, 6), Fraction(1, 10), Fraction(1, 6)]
    assert list(arguments_for(game, "G", split_parameters(words)).values()) == expected
    for words in ["a=ten"], ["a=1,000"], ["fair=maybe"], ["b=1"], ["20"], ["a=1", "a=2"], ["-a"]:
        with pytest.raises(InputError):
            arguments_for(game, "G", split_parameters(words))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(cli, saved, encoding):
    file = saved(f"# café{STONES}".replace("\n", "\r\n"), "my game.PY", encoding)
    assert cli("solve", file, "--json").json["value"] == 1


def test_the_one_game_of_a_file_is_found(cli, saved):
    base = STONES.replace("class Stones:", "import abc\nclass Base(abc.ABC):")
    base += "    @abc.abstractmethod\n    def name(self): ...\nclass Real(Base):\n    name = 1"
    made = STONES.replace("stones=10", "stones") + "seven = Stones(7)"
    names = [cli("solve", saved(text), "--json").json["game"] for text in (base, made)]
    assert names == ["Real", "seven"]


def test_a_python_file_of_numbers_is_still_a_payoff_table(cli, saved):
    assert cli("solve", saved("[[3, -1], [-2, 1]]"), "--exact", "--json").json["value"] == "1/7"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("return state[1]\n", "return stat[1]\n", "game.py, line 8, in player: NameError"),
        ("def moves(self, state):", "def moves(self, state)", "game.py, line 9: SyntaxError"),
        ("\nclass", "import nothing_at_all\nclass", "line 1: ModuleNotFoundError"),
        ("\nclass", "raise SystemExit(3)\nclass", "line 1: SystemExit: 3"),
        ("return state[1]\n", "return self.player(state)\n", "line 8, in player: RecursionError"),
        ("def payoffs", "def payoff", "Stones is not a game: it lacks payoffs"),
        ("moves(self, state)", "moves(state)", "line 9 of game.py, has the wrong arguments"),
        ("stones=10", "stones", "Stones needs stones"),
        ("(1, -1)\n", "(1, -1)\nclass More(Stones): pass", "several games (Stones, More)"),
        ("state[1]), 1)]", "state[1]), 0.5)]", "0.5"),
    ],
)
@pytest.mark.parametrize("command", ["solve", "play"])
def test_a_fault_in_the_file_is_told_briefly(cli, saved, command, old, new, said):
    run = cli(command, saved(STONES.replace(old, new)))
    assert run.code == 2 and said in run.err and run.err.count("\n") <= 2


def test_the_game_that_the_file_is_named_for_is_taken_and_a_near_name_is_noted(cli, saved):
    more = "class Game_(Stones):\n    def move_payoffs(self, state, move): return 1"
    run = cli("solve", saved(STONES + more), "--json")
    assert run.json["game"] == "Game_" and "meant to be move_payoff?" in run.err


def test_a_chain_that_pays_for_ever_gets_its_gain_per_step(cli, saved):
    paying = "    def move_payoff(self, state, move): return 6 * (state == 'rain')"
    found = cli("solve", saved(WEATHER + paying), "--json").json
    assert found["value"] is None and found["long_run"]["payoff_per_step"] == pytest.approx(1)


def test_play_with_a_hint_a_slip_and_an_undo(cli, saved):
    typed = "undo\n4\nundo\nhint\n2\n" + "best\n" * 9
    run = cli("play", saved(STONES), "--json", stdin=typed)
    assert run.json["payoffs"] == [1, -1] and sum(map(int, run.json["moves"])) == 10
    for said in "nothing to take back", "Taken back", "'2' is not a move", "You win":
        assert said in run.err
    assert cli("play", "game.py", "--side", "second", "--json").json["finished"] is False


def test_a_lost_game_can_be_taken_back(cli, saved):
    run = cli("play", saved(STONES), "stones=4", stdin="3\nundo\n4\n")
    assert run.out.index("The engine wins") < run.out.index("You win")


def test_the_engine_commits_before_it_sees_the_users_choice(cli, saved, monkeypatch):
    events, (draw, ask) = [], (_match.draw, _match.ask)
    monkeypatch.setattr(_match, "draw", lambda *given: events.append(draw(*given)) or events[-1])
    monkeypatch.setattr(_match, "ask", lambda text: events.append("asked") or ask(text))
    run = cli("play", saved(PENNIES), "--side", "second", stdin="t\n")
    assert events[0] in ("heads", "tails") and events[1] == "asked"
    assert f"The engine: {events[0]}; You: tails" in run.out


def test_the_user_sees_the_same_whatever_is_hidden(cli, saved):
    file = saved(BLUFF, "bluff.efg")
    runs = [
        cli("play", file, "--side", "second", "--seed", seed, "--hints", stdin="fold\n")
        for seed in range(40)
    ]
    assert len({run.out + run.err for run in runs if "facing a bet" in run.out}) == 1
    assert not any(word in run.out for run in runs for word in ("ace", "deuce", "strong", "weak"))


def test_a_game_with_secrets_is_rendered_once_it_is_over(cli, saved):
    secret = "    def information_set(self, state, player):\n        return state\n"
    drawn = "    def render(self, state):\n        return 'all cards'\n"
    out = cli("play", saved(STONES + secret + drawn), "stones=4", stdin="4\n").out
    assert out.count("all cards") == 1 and out.index("You: 4") < out.index("all cards")


def test_simultaneous_choices_show_what_is_played_and_no_noise():
    options = [Option("safe", 1, -1e-25, True, True, 2e-25), Option("rash", 0, 1e-20, True, True)]
    lines = [line.split()[:3] for line in str(options_table(options, "")).splitlines()]
    assert lines == [["choice", "played", "value"], ["safe", "1", "0"], ["rash", "0", "1e-20"]]


def test_a_member_of_an_enum_is_typed_by_its_name():
    act = enum.Enum("Act", "TAX ALLOW")
    names = move_names([*act, (act.TAX, 3), 1.5])
    for typed, place in {"tax": 0, "Act.TAX": 0, "al": 1, "tax 3": 2}.items():
        assert [move.place for move in meanings(typed, names)] == [place]
    assert meanings("5", names) == []


def test_a_move_in_any_reasonable_spelling():
    def meant(answer, *moves):
        return list(map(str, meanings(answer, move_names(moves))))

    assert meant("1 2", (1, 2), (12,)) == ["(1, 2)"] and meant("12", (1, 2), (12,)) == ["(12,)"]
    assert meant("H", "roll", "hold") == ["hold"] and meant("h", 1, 2) == ["hint"]
    assert meant("r", "roll", "raise") == ["roll", "raise"] and meant("1", 10, 20) == []
    assert meant("quit", "Quit") == ["Quit"] and meant("/quit", "Quit") == ["quit"]
    assert meant("#2", 1, "1") == ["#2 1"] and meant("−1", -1, 1) == ["-1"]
