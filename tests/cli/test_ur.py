import pytest

from matrixgames import stochastic
from matrixgames.games import Ur

BEST_PLAY = "best\n" * 500


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MATRIXGAMES_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


def test_count(cli):
    assert cli("ur", "count", "--json").json["positions"] == 137_913_936
    assert "20,623" in cli("ur", "count", "--rules", "Aseb", "--pieces", 2).out


def test_solve_keeps_the_table_in_the_cache(cli):
    assert not cli("ur", "solve", "--pieces", 2, "--cost", "--json").json["ready"]
    answer = cli("ur", "solve", "--pieces", 2, "--json").json
    assert answer["bounds"][0] < 0.5185729074957 < answer["bounds"][1]
    assert answer["path"] == str(stochastic.table_path(Ur(pieces=2)))
    assert "ready" in cli("ur", "solve", "--pieces", 2, "--cost").out


def test_solve_repairs_and_says_so(cli):
    cli("ur", "solve", "--pieces", 2)
    path = stochastic.table_path(Ur(pieces=2))
    path.write_bytes(path.read_bytes()[:-5000] + b"x" * 8 + path.read_bytes()[-4992:])
    run = cli("ur", "solve", "--pieces", 2)
    assert "0.5185729075" in run.out and "damaged" in run.err


def test_analyze(cli):
    position = ("--first", "11", "--second", "3, 9", "--turn", "second", "--pieces", 2)
    answer = cli("ur", "analyze", *position, "--roll", 2, "--json").json
    (rolled,) = answer["rolls"]
    assert [move["move"] for move in rolled["moves"]] == ["9-11", "3-5"]
    assert rolled["moves"][0]["chance"] == pytest.approx(1 - answer["value"])
    assert len(cli("ur", "analyze", *position, "--json").json["rolls"]) == 5
    assert "has won" in cli("ur", "analyze", "--pieces", 2, "--first-off", 2).out


def test_a_named_table_gives_the_rules(cli):
    cli("ur", "solve", "--rules", "blitz", "--pieces", 1, "--output", "a.rgu")
    assert cli("ur", "analyze", "--table", "a.rgu", "--json").json["rules"] == "blitz"
    run = cli("ur", "analyze", "--table", "a.rgu", "--pieces", 2)
    assert run.code == 2 and "is a table for blitz with 1 piece" in run.err


@pytest.mark.parametrize("answer", ["", "no\n", "maybe\n1\n"])
def test_a_missing_table_is_offered_and_declined(cli, answer):
    run = cli("ur", "analyze", "--first", "3,9", stdin=answer)
    assert run.code == 2 and run.out == ""
    assert "GB of disk" in run.err and "2 pieces" in run.err and "--build" in run.err
    assert "with 1 piece" not in run.err  # the position has two


def test_a_smaller_table_is_accepted(cli):
    assert cli("ur", "analyze", "--json", stdin="2\n").json["pieces"] == 2


def test_the_offer_is_accepted(cli, monkeypatch):
    monkeypatch.setattr("matrixgames.cli._ur_common.SMALL", 0)
    assert "Build it?" in cli("ur", "analyze", "--pieces", 1, stdin="y\n").err
    assert cli("ur", "analyze", "--pieces", 1).err == ""
    assert cli("ur", "analyze", "--pieces", 2, "--build", "--json").json["pieces"] == 2


def test_a_small_game_needs_no_cache(cli, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    assert cli("ur", "analyze", "--pieces", 1, "--json").json["value"] == pytest.approx(0.5300498)


def test_a_played_game_can_be_reviewed(cli, tmp_path):
    options = ("--pieces", 2, "--seed", 3, "--side", "second", "--json")
    played = cli("ur", "play", *options, "--output", "game.txt", stdin=BEST_PLAY).json
    assert played["winner"] in (0, 1) and played["loss"] == [0, 0]
    assert cli("ur", "review", "game.txt", "--json").json == played
    assert (
        cli("ur", "review", "-", "--json", stdin=(tmp_path / "game.txt").read_text()).json == played
    )


def test_hints_and_slips_in_play(cli):
    run = cli("ur", "play", "--pieces", 2, "--seed", 3, stdin="hint\n9-3\nwhat\n1\nquit\n")
    assert run.code == 0 and "Your chances: " in run.out and "You roll 2: 1-3" in run.out
    assert "cannot be played" in run.err and "is not a move" in run.err
    assert "Unfinished" in run.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("count --pieces 0", "at least 1"),
        ("count --rules chess", "finkel, blitz"),
        ("solve --pieces 1 --compact", "--output"),
        ("solve --output missing/a.rgu", "cannot write"),
        ("solve --pieces 1 --tolerance nan", "positive"),
        ("analyze --first 3,x", "must list steps"),
        ("analyze --first 8 --second 8", "same square"),
        ("analyze --turn red", "first or second"),
        ("analyze --table typo.table", "cannot read"),
        ("review missing.txt", "cannot read"),
        ("review -", "no turns"),
    ],
)
def test_bad_input(cli, arguments, cause):
    run = cli("ur", *arguments.split())
    assert run.code == 2 and cause in run.err
