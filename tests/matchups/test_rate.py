import json
from itertools import combinations, pairwise

import numpy as np
import pytest

from matrixgames import InputError, lp, matchups, plot

PAIRS = [("Owl", "Fox", 12, 8), ("Elk", "Owl", 13, 7), ("Fox", "Elk", 14, 6)]
SHARES = {"Owl": 4 / 9, "Fox": 3 / 9, "Elk": 2 / 9}
WITH_YAK = [*PAIRS, ("Owl", "Yak", 14, 6), ("Fox", "Yak", 10, 10), ("Elk", "Yak", 8, 12)]
LOG = "a,b,wins,losses\n" + "\n".join(",".join(map(str, pair)) for pair in WITH_YAK)


def random_chart(generator, size, steps):
    upper = np.triu(generator.integers(-steps, steps + 1, (size, size)), 1)
    return 50 + (upper - upper.T) * (40 // steps)


def widths(intervals):
    return {name: high - low for name, (low, high) in intervals.items()}


def test_shares_ratings_and_replies():
    result = matchups.rate(WITH_YAK, redraws=0)
    assert result.shares == pytest.approx(SHARES | {"Yak": 0})
    assert list(result.ratings.items())[:3] == [(name, 0.5) for name in SHARES]
    assert result.ratings["Yak"] == pytest.approx((4 * 0.3 + 3 * 0.5 + 2 * 0.6) / 9)
    assert result.cycles[0] == ("Owl", "Fox", "Elk") and result.share_intervals is None
    assert next(iter(result.against({"Owl": 3, "fox": 1}).items())) == (
        "Elk",
        pytest.approx(0.5625),
    )
    assert result.against(["Owl", "Owl", "Owl", "Fox"]) == result.against(
        {"Owl": 0.75, "Fox": 0.25}
    )
    for field in ({"Gnu": 1}, {"Owl": -1}, {}):
        with pytest.raises(InputError):
            result.against(field)


def test_a_clone_changes_nothing_for_the_others():
    generator = np.random.default_rng(0)
    for _ in range(30):
        chart = random_chart(generator, 5, steps=1)  # coarse, so that many have several equilibria
        if len(np.unique(chart, axis=0)) < 5:
            continue
        before = matchups.rate(chart)
        assert [before.shares[name] for name in "ABCDE"] == pytest.approx(
            lp.max_entropy(chart).row_strategy, abs=1e-7
        )
        after = matchups.rate(chart[np.ix_(*[[0, 1, 2, 3, 4, 0]] * 2)])
        half = {"A": before.shares["A"] / 2, "F": before.shares["A"] / 2}
        assert after.shares == pytest.approx(before.shares | half, abs=1e-7)
        assert after.ratings == pytest.approx(before.ratings | {"F": before.ratings["A"]}, abs=1e-7)


def test_cycles_are_real_and_none_is_missed():
    generator = np.random.default_rng(1)
    for _ in range(40):
        chart = random_chart(generator, 4, steps=1)
        beats = (chart > 50).astype(int)
        cycles = matchups.rate(chart).cycles
        assert bool(cycles) == np.linalg.matrix_power(beats, 4).any()
        for cycle in cycles:
            assert all(beats[a, b] for a, b in pairwise(map("ABCD".index, cycle + cycle[:1])))


def test_intervals_narrow_with_more_games_and_repeat_with_a_seed():
    few = matchups.rate(PAIRS, seed=0)
    many = matchups.rate([(a, b, 400 * x, 400 * y) for a, b, x, y in PAIRS], seed=0)
    assert few.share_intervals == matchups.rate(PAIRS, seed=0).share_intervals
    for name, share in SHARES.items():
        low, high = many.share_intervals[name]
        assert low < share < high < low + 0.06 and widths(few.share_intervals)[name] > 0.5
        assert few.in_equilibrium[name] < many.in_equilibrium[name] == 1


def test_a_pair_that_never_met_is_listed_and_widens_the_intervals():
    met = [("A", "B", 900, 100), ("B", "C", 900, 100), ("A", "C", 988, 12)]
    known, open_ = matchups.rate(met, seed=0), matchups.rate(met[:2], seed=0)
    assert open_.unmet == {("A", "C"): pytest.approx(81 / 82, abs=0.001)} and known.unmet == {}
    assert open_.shares["A"] == 1 and "Never met" in str(open_)
    assert widths(known.rating_intervals)["C"] < 0.02 < 0.4 < widths(open_.rating_intervals)["C"]


@pytest.mark.parametrize("kind", ["wins", "winnings"])
def test_the_intervals_cover_the_truth(kind):
    generator, covered = np.random.default_rng(2), []
    for seed in range(25):
        chart = random_chart(generator, 4, steps=20) + np.triu(np.full((4, 4), 0.1), 1)
        truth = matchups.rate(matchups.Table(chart - 50 * (kind == "winnings")))
        rates, lines = truth.table.results, []
        for (i, a), (j, b) in combinations(enumerate("ABCD"), 2):
            if kind == "wins":
                lines.append((a, b, won := generator.binomial(30, rates[i, j]), 30 - won))
            else:
                lines += [(a, b, x) for x in generator.normal(rates[i, j], 40, 30)]
        found = matchups.rate(lines, seed=seed, redraws=200)
        for true, intervals in (
            (truth.shares, found.share_intervals),
            (truth.ratings, found.rating_intervals),
        ):
            covered += [
                low - 1e-9 <= true[n] <= high + 1e-9 for n, (low, high) in intervals.items()
            ]
    assert np.mean(covered) >= 0.93


def test_shares_above_zero_are_covered_among_many_names():
    generator, covered = np.random.default_rng(0), []
    names = [f"n{k}" for k in range(20)]
    for seed in range(10):
        rates = random_chart(generator, 20, steps=20) / 100 + 1e-9
        wins = np.triu(generator.binomial(5, rates), 1)
        table = matchups.Table(wins + np.tril(5 - wins.T, -1), names=names, kind="wins")
        found = matchups.rate(table, seed=seed, redraws=400).share_intervals
        truth = zip(names, lp.solve(rates).row_strategy, strict=True)
        covered += [found[name][0] <= share <= found[name][1] for name, share in truth if share]
    assert np.mean(covered) >= 0.93


def test_averages_and_cycles_that_may_be_luck():
    few = matchups.rate(PAIRS, seed=0)
    assert few.averages == pytest.approx({"Owl": 0.475, "Fox": 0.55, "Elk": 0.475})
    assert "Owl > Fox > Elk > Owl (may be luck)" in str(few)
    many = [(a, b, 40 * x, 40 * y) for a, b, x, y in PAIRS]
    assert "luck" not in str(matchups.rate(many, seed=0))
    assert "not counted" not in str(matchups.rate(PAIRS, redraws=0))


def test_an_option_that_rate_lacks_is_sent_to_table():
    with pytest.raises(InputError, match=r"kind='scores'.*matchups\.Table"):
        matchups.rate([("a", "b", 3, 1), ("b", "a", 0, 0)])


def test_the_shared_files(shared_data):
    folder = shared_data / "files"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        if "rate" in expected:
            shares = matchups.rate(matchups.read(folder / name), redraws=0).shares
            assert shares == pytest.approx(expected["rate"]["shares"])


def test_the_command(cli):
    document = cli("rate", "-", "--json", "--seed", 1, "--field", "Owl=3,Fox", stdin=LOG).json
    assert document["shares"] == pytest.approx(SHARES | {"Yak": 0})
    assert document["share_intervals"]["Yak"][0] == 0 and document["ranking"][-1] == "Yak"
    assert next(iter(document["against_field"])) == "Elk"
    run = cli("rate", "-", "--field", "Gnu", stdin=LOG)
    assert run.code == 2 and "no name 'Gnu'" in run.err


@pytest.mark.parametrize("text", [LOG, ",a,b\na,50,60\nb,40,50", ",a,b\na,,8-1-1\nb,,"])
def test_solve_points_to_rate(cli, text):
    assert "matrixgames rate" in cli("solve", "-", stdin=text).err


def test_plots_keep_names_as_text_and_take_axes(tmp_path):
    from matplotlib.figure import Figure

    result = matchups.rate([*PAIRS, ("$x^$", "Owl", 1, 9)], redraws=20, seed=0)
    left, right = (figure := Figure()).subplots(1, 2)
    assert plot.matchup_chart(result, ax=left) is figure
    assert plot.ratings(result, ax=right, path=tmp_path / "both.svg") is figure
    assert left.images[0].get_array()[0, 1] == pytest.approx(0.6)
    assert all(text in (tmp_path / "both.svg").read_text() for text in ("44.4%", "?"))
    assert "<b>" not in matchups.rate([("<b>", "x"), ("x", "<b>")], redraws=0)._repr_html_()
