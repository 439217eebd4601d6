import pytest

from matrixgames import stochastic
from matrixgames.games import Ludo


def track(cli, arguments, **options):
    return cli("ludo", "--track", *arguments.split(), **options)


def test_the_ladder_builds_on_request(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("MATRIXGAMES_CACHE", str(tmp_path))
    monkeypatch.setattr("matrixgames.cli._ludo_track.TRACK_RUNGS", ((2, 1), (4, 4)))
    monkeypatch.setattr("matrixgames.cli._ludo_track.SMALL", 0)

    def methods(*flags):
        ladder = cli("ludo", "--json", "--games", 100, *flags).json["ladder"]
        assert ladder[0]["chances"] == pytest.approx([696 / 1331, 635 / 1331])
        return [rung["method"] for rung in ladder[-2:]]

    assert methods() == ["not built", "estimate"]
    assert methods("--build") == methods() == ["best play", "estimate"]


def test_best_play(cli, tmp_path):
    path = tmp_path / "one.table"
    answer = cli("ludo", "--track", "--pegs", 1, "--start-outside", "--table", path, "--json").json
    assert abs(answer["chances"][0] - 0.52398491379) < answer["error_bound"] <= 1e-9
    assert stochastic.load(path).game == Ludo(2, 1, start_on_track=False)


def test_three_pegs_are_offered_with_their_cost(cli):
    run = track(cli, "--pegs 3", stdin="no\n")
    assert run.code == 2 and "GB of memory" in run.err and "--build" in run.err


def test_an_estimate_is_labelled(cli):
    arguments = "--players 3 --strategy careful,rear,random --games 1000 --seed 1"
    answer = track(cli, arguments + " --json").json
    assert (answer["method"], answer["strategies"]) == ("estimate", ["careful", "rear", "random"])
    pairs = zip(answer["chances"], answer["intervals"], strict=True)
    assert all(low < chance < high for chance, (low, high) in pairs)
    assert "An estimate for these strategies" in track(cli, arguments).out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--track --exact", "leave out --track"),
        ("--strategy front", "add --track"),
        ("--pegs 3 --build", "add --track"),
        ("--track --strategy best", "one of random"),
        ("--track --players 4 --cost", "two-player Ludo"),
        ("--track --players 4 --table a", "two players"),
        ("--track --pegs 0", "at least 1"),
    ],
)
def test_bad_input(cli, arguments, cause):
    run = cli("ludo", *arguments.split())
    assert run.code == 2 and cause in run.err
