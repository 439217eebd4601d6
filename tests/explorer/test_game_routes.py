"""What the page is sent of any game, and the command that opens one."""

import json
import re
import threading
from collections import Counter
from fractions import Fraction
from functools import partial

import pytest

from matrixgames._play.loading import LoadedGame, load_game
from matrixgames.errors import InputError
from matrixgames.explorer import server
from matrixgames.explorer._any_game.catalogue import Catalogue, sample_path
from matrixgames.explorer._any_game.jobs import Visit, visit
from matrixgames.explorer._fields import Fields
from matrixgames.explorer._work import Channel
from matrixgames.games import HomeRowLudo, TokenGame


def opened(game, discount=1):
    """`position`, `advice` and `play` of a game, without a server."""
    loaded = game if isinstance(game, LoadedGame) else LoadedGame(game, "Game", "game.efg")
    catalogue = Catalogue(threading.Event(), loaded, Fraction(discount))

    def ask(job, **request):
        answer = visit(catalogue, job, Fields({"you": "both"} | request), Channel(lambda _: None))
        return json.loads(json.dumps(answer, allow_nan=False))

    return [partial(ask, job) for job in (Visit.position, Visit.advice, Visit.play)]


@pytest.mark.parametrize("you", ["first", "second"])
def test_no_answer_depends_on_the_other_players_card(you):
    position, advice, play = opened(load_game(str(sample_path("kuhn_poker"))))
    seen = {}
    for _ in range(40):
        moves = [play(you=you)["move"]]
        while not (shown := position(you=you, moves=moves, lines=[moves]))["payoffs"]:
            for entry in shown["lines"][0]:
                assert re.fullmatch(r"[0-9a-f.]+", entry.pop("move"))
            answers = shown, advice(you=you, moves=moves)
            assert seen.setdefault(shown["view"]["text"], answers) == answers
            moves.append(play(you=you, moves=moves, **{you: 0})["move"])
        assert shown["view"] is None
    assert len(seen) >= 3


def test_the_solution_mixes_whatever_the_person_chose():
    _, advice, play = opened(load_game(str(sample_path("goofspiel")), {"cards": "4"}))
    request = {"you": "first", "moves": ["turn up>2"]}
    truth = [option["probability"]["value"] for option in advice(**request)["options"]["1"]]
    replies = Counter(play(**request, first=bid % 4)["move"][-2] for bid in range(400))
    assert [replies[bid] / 400 for bid in "1234"] == pytest.approx(truth, abs=0.13)
    assert max(truth) < 1


class Odd:
    """Moves that print alike or not at all, and a payoff on the way."""

    def initial_state(self):
        return 0

    def player(self, state):
        return 0

    def moves(self, state):
        return [1, "1", "", "a>1", "a,b;c"] if state < 2 else []

    def outcomes(self, state, move):
        return {state + 1: 0.5, 2: 0.5} if state == 0 else [(2, 0.5), (2, 0.5)]

    def move_payoff(self, state, move):
        return 4 if move == 1 else 0

    def payoffs(self, state):
        return (8,)


def test_each_move_has_an_address_of_its_own_and_payoffs_add_up():
    position, advice, play = opened(Odd(), discount="1/2")
    spelled = [play(moves=["#1>1"], first=index)["move"] for index in range(5)]
    assert spelled == ["#1", "#2", "#3", "#4", "a,b;c"]
    assert position(moves=["#1>1", "#1"])["payoffs"] == [{"value": 8, "exact": "8"}]
    assert advice(moves=["#1>1"])["verdict"]["value"]["value"] == pytest.approx(8)
    for wrong in ("#9", "#1>3", "#1>0"):
        with pytest.raises(InputError, match="other rules"):
            position(moves=[wrong])


def test_a_state_draws_itself_and_chance_alone_may_have_many_players():
    position, _, _ = opened(TokenGame(2, 2, 2))
    assert position(moves=["A-I:2"])["view"]["drawing"].startswith("<svg")
    position, advice, play = opened(HomeRowLudo(3, 1))
    assert not position(moves=[play()["move"]])["has_choices"]
    assert 1 / 3 < advice()["verdict"]["value"]["value"] < 1 / 2


def test_no_request_names_a_file(ask):
    refusal = ask("game/position", game=str(sample_path("goofspiel")), you="both")
    assert "must be one of" in refusal["error"]
    assert "without a game of your own" in ask("game/position", game="own", you="both")["error"]


def test_the_command_opens_a_file_with_its_parameters(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(server.Explorer, "run", lambda self: self._socket.close())
    explore = partial(cli, "explore", "--port", 0, "--no-browser")
    assert explore(sample_path("goofspiel"), "cards=3").out.endswith("/#game?game=own\n")
    assert "no parameter suits" in explore(sample_path("goofspiel"), "suits=3").err
    faulty = tmp_path / "faulty.py"
    faulty.write_text(sample_path("kuhn_poker").read_text().replace('["deal"]', "[dael]"))
    run = explore(faulty)
    assert run.code == 2
    assert re.search(r"faulty.py, line \d+, in moves: NameError", run.err)
