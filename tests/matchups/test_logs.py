"""Whose result a line of a log is, and how many games it stands for."""

import random

import numpy as np
import pytest

from matrixgames import InputError, matchups
from tests.matchups.league import log


@pytest.mark.parametrize(
    ("lines", "rate"),
    [([("A", "B")], 1), ([("A", "B"), ("B", "A")], 0.5), ([("T", "Z", 3, 1)], 0.75)],
)
def test_the_shortest_logs(lines, rate):
    assert matchups.Table(lines).results[0, 1] == rate


SEASON = [
    ("Man City", "Luton", 3, 1),
    ("Luton", "Man City", 0, 0),
    ("Man City", "Schalke 04", 0, 1),
    ("Schalke 04", "Man City", 2, 2),
    ("Luton", "Schalke 04", 5, 0),
    ("Schalke 04", "Luton", 0, 1),
]


@pytest.mark.parametrize(
    ("header", "line", "asks"),
    [
        ("home_team,away_team,home_score,away_score", "{},{},{},{}", False),
        ("Date,Team 1,FT,Team 2", "5/1/24,{0},{2}-{3},{1}", False),
        ("Date,a,b,Score", "2024-01-05,{},{},{}–{}", False),
        ("Datum;Heim;Gast;Ergebnis", "05.01.2024;{};{};{}:{}", True),
        ("", "{},{},{},{}", True),
        ("", "{0} {2}-{3} {1}", True),
        ("", "{} vs. {}: {} - {} (cup)", True),
    ],
)
def test_goals_are_never_counted_as_games(header, line, asks):
    text = log(header, line.format, SEASON)
    if asks:
        with pytest.raises(InputError, match="--kind scores"):
            matchups.parse(text)
    table = matchups.parse(text, kind="scores" if asks else None)
    assert table.names == ("Man City", "Luton", "Schalke 04")
    assert table.results[np.triu_indices(3, 1)].tolist() == [0.75, 0.25, 1]


@pytest.mark.parametrize("blank", ["", "n/a", "#DIV/0!"])
def test_a_missing_score_is_no_nil(blank):
    table = matchups.parse(f"home,away,hg,ag\nOwl,Fox,2,1\nOwl,Fox,{blank},1")
    assert table.results[0, 1] == 1 and "only one score: 1" in table.notes[-1]


def test_a_seasons_cross_table():
    rows = ",MCI,LUT,S04\nMan City,—,3–1,0–1\nLuton,0–0,—,5–0\nSchalke 04,3–1,0–1,—"
    assert matchups.parse("Home \\ Away" + rows).results[0].tolist() == [0.5, 0.75, 0]
    assert "--kind scores" in matchups.parse(rows.replace("3–1", "3–2", 1)).notes[-1]


@pytest.mark.parametrize("text", ["A,A,A\nA,B,A\nB,C,B", "A,A\nA,B\nB,C", "X,X\nB,B\nX,B\nB,C"])
def test_a_game_between_names_like_headings_is_no_header(text):
    assert matchups.parse(text).games.sum() == 4


def test_a_line_above_the_header_that_may_be_a_game_gets_a_note():
    assert "above the header: 1" in " ".join(matchups.parse("Owl,Fox\nwinner,loser\nElk,Yak").notes)


def test_a_short_log_with_self_play_is_a_log():
    generator = random.Random(0)
    for _ in range(300):
        games = [
            generator.choices(["ann", "bob", "cy"], k=2) for _ in range(generator.randint(1, 4))
        ]
        ends = generator.choice([[""], [",1", ",0"], [",win", ",draw"], [",{0}", ",{1}"], [",1-0"]])
        text = "\n".join(("{0},{1}" + generator.choice(ends)).format(*game) for game in games)
        if any({*games[0]} & {*game} for game in games[1:]) and (
            met := {frozenset(game) for game in games if len({*game}) > 1}
        ):
            table = matchups.parse(text)
            pairs = np.argwhere(table.games)
            assert {frozenset(table.names[k] for k in pair) for pair in pairs} == met, text


def test_a_long_log_is_counted_like_a_plain_loop():
    generator = random.Random(0)
    games = [(*generator.sample("abcdefg", 2), generator.choice([0, 0.5, 1])) for _ in range(5000)]
    table = matchups.parse(log("first,second,result", "{},{},{}".format, games))
    for i, a in enumerate(table.names):
        for j, b in enumerate(table.names[:i]):
            results = [x if p == a else 1 - x for p, q, x in games if {p, q} == {a, b}]
            assert (table.results[i, j], table.games[i, j]) == pytest.approx(
                (np.mean(results), len(results))
            )


@pytest.mark.parametrize(
    ("header", "result"),
    [
        ("away,home,home_win", "1"),
        ("home,away,away_win", "True"),
        ("white,black,black_score", "1"),
        ("model_a,model_b,b_win_rate", "0.75"),
        ("player,opponent,lost", "1"),
        ("player,opponent,loss_rate", "0.75"),
        ("away,home,home_loss", "0"),
        ("p1,p2,loser", "Ann"),
        ("player,opponent,beat_opponent", "0"),
        ("black,white,result", "white"),
        ("black,white,winner", "Bob"),
        ("away,home,result", "H"),
    ],
)
def test_results_that_are_not_the_first_names(header, result):
    table = matchups.parse(f"{header}\nAnn,Bob,{result}\nAnn,Cy,{result.replace('Bob', 'Cy')}\n")
    ann, bob = map(table.names.index, ("Ann", "Bob"))
    assert table.results[bob, ann] == (0.75 if result == "0.75" else 1)


def test_names_that_differ_in_punctuation_stay_apart_with_a_note():
    table = matchups.parse("winner,loser\nSt. Pauli,Bonn\nBonn,St Pauli\nC++,C\n")
    assert len(table.names) == 5
    assert [note for note in table.notes if "two names" in note] == [
        "'St Pauli' and 'St. Pauli' are counted as two names."
    ]


def test_json_lines_may_have_comments_and_a_fault_names_its_line():
    game = '{"winner": "Owl", "loser": "Fox"}\n'
    assert matchups.parse(f"// exported\n{game}# again\n{game}").games[0, 1] == 2
    with pytest.raises(InputError, match="line 3 is not a valid JSON object"):
        matchups.parse(f"{game}{game}[1]\n")


@pytest.mark.parametrize("sides", ["Home,Away", "Player,Opponent"])
def test_the_same_two_headings_may_stand_over_names_and_scores(sides):
    season = f"{sides},{sides}\nOwl,Fox,3,1\nFox,Elk,2,0\n"
    for text in (season * 2, "Teams,Teams,Goals,Goals\n" + season):
        assert matchups.parse(text, kind="scores").results[0, 1] == 1
