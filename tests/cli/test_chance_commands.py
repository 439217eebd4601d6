import pytest

CLEAN = "from,play,won,lost\nplay,0.5,0.125,0.375\nwon,0,1,0\nlost,0,0,1\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        "My chain\n\n" + CLEAN.replace(",", ";").replace(".", ","),
        ",play,won,lost\nplay,50%,12.5%,37.5%\nwon,0%,100%,0%\nlost,0%,0%,100%\n",
        ",lost,Play,won\nplay,3/8,1/2,1/8\nwon,0,0,1\nlost,1,0,0\n",
        "play,won,lost\n1/2,1/8,3/8\n0,1,0\n0,0,1\n",
    ],
)
def test_chain_files_as_people_save_them(cli, content):
    assert cli("chain", "-", "--exact", "--json", stdin=content).json == {
        "start": "play",
        "probabilities": {"won": "1/4", "lost": "3/4"},
        "never_ends": "0",
        "expected_steps": "2",
        "variance": "2",
    }


@pytest.mark.parametrize(
    "content",
    [
        "0,1\n0.0,1.0",
        "0,1,2\n0,1,0\n0,1,0\n0,0,1",
        "0,0,1,0\n1,0,1,0\n2,0,0,1",
        ",0,1\n0,0,1\n1,0,1",
    ],
)
def test_numbers_are_labels_if_only_that_makes_a_square(cli, content):
    document = cli("chain", "-", "--json", stdin=content).json
    assert (document["probabilities"]["1"], document["expected_steps"]) == (1, 1)


def test_chain_with_every_part(cli, tmp_path):
    (tmp_path / "c.csv").write_text("1 0 0 0\n.25 .25 .5 0\n0 0 0 1\n0 0 1 0")
    options = ["--start", 1, "--lengths", 2, "--states", "--games", 1, "--seed", 0]
    command = ["chain", tmp_path / "c.csv", *options, "--graph", tmp_path / "c.dot"]
    document = cli(*command, "--json").json
    assert document["never_ends"] == pytest.approx(2 / 3) and document["expected_steps"] is None
    assert document["length_distribution"] == [0, 0.25, 0.0625]
    assert document["states"][2] == {
        "state": "2",
        "probabilities": {"0": 0},
        "expected_visits": None,
    }
    assert "1 -> 2" in (tmp_path / "c.dot").read_text()
    assert "never ends" in cli(*command).out


def test_moose(cli, tmp_path):
    document = cli("moose", "--exact", "--json", "--plot", tmp_path / "m.svg").json
    assert document["probabilities"] == {"hunter wins": "3011/7776", "moose wins": "4765/7776"}
    assert document["length_distribution"][6] == "1/864"
    assert "hunter wins" in (tmp_path / "m.svg").read_text()
    other = cli("moose", "--spaces", 8, "--moose-faces", "1", "--hunter-faces", "6 6", "--json")
    assert other.json["payoffs"] == pytest.approx([2 / 3, 1 / 3])


def test_home_row_ludo(cli):
    document = cli("ludo", "--pegs", 1, "--position", "A,out", "--exact", "--states", "--json").json
    assert document["payoffs"] == ["91/121", "30/121"] and len(document["states"]) == 10
    assert "0.2629884432" in cli("ludo", "--players", 4, "--games", 5).out


def test_chess(cli):
    document = cli(
        "chess", "--powers", "white queen=13", "--check", 1, "--games", 2, "--seed", 0, "--json"
    ).json
    assert document["value"] == "47/90" and document["check"]["counterexample"] is None
    solved = cli("chess", "--gladiators", "1,3,5:2,9", "--solve", "--exact", "--json").json
    assert solved["solution"]["value"] == solved["value"] == "9/20"
    unfair = ["--fen", "8/8/8/2pk4/3K4/8/8/8 w", "--quiet-turns", 1, "--no-level-up", "--check", 1]
    assert cli("chess", *unfair, "--json").json["check"]["counterexample"]["before"] == "4/9"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["chain", "-", "--start", "draw"], "'draw'"),
        (["chain", "nowhere.csv"], "cannot read"),
        (["chain", "c.dot", "--graph", "c.dot"], "overwrite"),
        (["moose", "--moose-faces", "1,x"], "whole numbers"),
        (["moose", "--plot", "m.txt"], ".png"),
        (["ludo", "--position", "A"], "2 lists"),
        (["ludo", "--players", 4, "--states"], "too many"),
        (["ludo", "--graph", "big.png"], "at most 40"),
        (["chess", "--no-level-up"], "simulate"),
        (["chess", "--powers", "queen"], "queen=12"),
        (["chess", "--white", "clever"], "bully"),
        (["chess", "--white", "bully"], "add --games"),
        (["chess", "--powers", "q=1,q=2"], "twice"),
        (["chess", "--gladiators", "1:2", "--quiet-turns", 3], "takes no"),
        (["moose", "--plot", "m.png", "--graph", "m.png"], "both name"),
        (["moose", "--lengths", 10**9], "--lengths"),
        (["ludo", "--pegs", 2, "--position", "12,out"], "the game is over"),
        (["chess", "--gladiators", "1,2"], "two teams"),
    ],
)
def test_bad_input(cli, command, message):
    run = cli(*command, stdin=CLEAN)
    assert run.code == 2 and message in run.err
