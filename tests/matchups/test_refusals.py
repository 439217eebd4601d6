"""What the reader asks about, and what it refuses."""

import json
import random

import numpy as np
import pytest

from matrixgames import InputError, TooLargeError, matchups
from tests.matchups.league import DECIDED, FRAME, PAIRS, by_result, chart, log, percent


@pytest.mark.parametrize(
    ("content", "advice", "options"),
    [
        (FRAME.to_json(), "--by", {"by": "columns"}),
        (",Owl,Fox,Elk\nOwl,,48,28\nFox,32,,56\nElk,52,24,", "--kind", {"kind": "wins"}),
        (
            ",Owl,Fox,Elk,Yak\nOwl,50,60,35,40\nFox,40,50,70,45\nElk,65,30,50,60",
            "--ignore Yak",
            {"ignore": "Yak"},
        ),
        (by_result("a,b,x,y", "3,1", "2,2", "0,1"), "--kind", {"kind": "scores"}),
        (log("a,b,winner", "{},{},1".format, DECIDED), "--kind", {"kind": "rates"}),
        (log("home,away", "{},{}".format, DECIDED), "--columns", {"columns": "home,away"}),
        (
            log("player_a,player_b,deck_a,deck_b,result", lambda a, b, x: f"{a}s,{b}s,{a},{b},{x}"),
            "--columns",
            {"columns": ["deck_a", "deck_b"]},
        ),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_doubt_names_the_option_that_settles_it(content, advice, options):
    with pytest.raises(InputError, match=advice):
        matchups.parse(content)
    table = matchups.parse(content, **options)
    assert table.results[table.names.index("Owl"), table.names.index("Fox")] == pytest.approx(0.6)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("winner,loser", "no results"),
        ("date,home_team,away_team,home_score,away_score", "no results"),
        ("winner,loser\nOwl,Owl", "no result"),
        (",a,b\na,-,6o\nb,40,-", "'a' against 'b' is '6o'"),
        (",a,b\na,-,160%\nb,40%,-", "between 0 and 100"),
        (",a,b\na,-,8-2\nb,0.2,-", "unlike others"),
        (",a,b\na,-,1,000\nb,40,-,3", "under no heading"),
        (",a,b\na,-,60\nb,40,-\na,-,70", "2 rows have the name 'a'"),
        (",L,M,R\nU,1,2,3\nD,4,5,6", "matrixgames solve"),
        (",L,R\nU,3,-1\nD,-2,1", "matrixgames solve"),
        ("a,b,winner\nOwl,Fox,Owl\nOwl,Fox,Elk", "'Elk', which is neither"),
        ("a,b,winner\nbot_1,bot_2,Bot 2\nbot_2,bot_1,Bot 2", "'Bot 2', which is neither"),
        ('{"winner": "a", "loser": "b"}\n\n{"winner": "a", "lo', "line 3 is not"),
        ("a,b,wins,games\nOwl,Fox,12,10", "do not add up"),
        ('winner,loser\nOwl,Fox\n"Fox,Owl\nFox,Owl\nOwl,Elk', "quote"),
    ],
)
def test_faults_are_named(content, cause):
    with pytest.raises(InputError, match=cause):
        matchups.parse(content)


def test_too_many_names_are_refused_before_the_rest_is_read():
    names = [f"p{i}" for i in range(1200)]
    log = [(f"p{i}", f"p{i + 1}") for i in range(1000)]
    assert len(matchups.Table(log[1:]).names) == len(matchups.Table(log, ignore="p0").names) == 1000
    rows = [",".join(["", *names]), *(name + ",50" * 1200 for name in names[:100])]
    with pytest.raises(TooLargeError, match="1,000 names"):
        matchups.parse("\n".join([*rows, '"a stray quote']))
    for data in (
        [*log, *((b, a) for a, b in log * 3), ("p0", ["unhashable"])],
        np.zeros((1001, 1001)),
        {name: {"p0": 1} for name in names * 3},
    ):
        with pytest.raises(TooLargeError, match="1,000 names"):
            matchups.Table(data)


def test_names_that_are_left_out_do_not_count(monkeypatch):
    monkeypatch.setattr("matrixgames.matchups._tally.MAX_NAMES", 3)
    names = ["Owl", "Fox", "Elk"]
    played = [("Owl", "Fox", "win"), ("Fox", "Elk", "win")]
    with_totals = {a: {b: 0.6, "Total": 3} for a, b, _ in played}
    for table in (
        matchups.Table([*played, ("Owl", "Yak", "")]),
        matchups.Table(with_totals, ignore=["Total"]),
        matchups.Table(np.full((4, 4), 0.5), names=[*names, "Yak"], ignore=["Yak"]),
    ):
        assert list(table.names) == names


def test_rows_in_braces_are_no_json_lines():
    assert matchups.parse("{{50,60}\n{40,50}}").results[0, 1] == pytest.approx(0.6)


def test_a_damaged_file_is_read_or_refused():
    generator = random.Random(0)
    sources = [
        chart(percent, "-"),
        chart("{0}-{0}".format),
        log("a,b,wins,losses", "{},{},{},{}".format, PAIRS),
    ]
    sources += [by_result("a,b,winner", "a", "tie", "{b}")[:90], json.dumps(FRAME.to_dict("index"))]
    for _ in range(600):
        text = list(generator.choice(sources))
        for _ in range(3):
            place = generator.randrange(len(text))
            text[place : place + generator.randrange(4)] = generator.choice(
                '\n\t ,;|"#-(){}[]0e/%x'
            )
        try:
            table = matchups.parse("".join(text))
        except InputError:
            continue
        assert np.nan_to_num(table.results + table.results.T - 2 * table.even) == pytest.approx(0)


@pytest.mark.parametrize(
    ("names", "result"), [("black,white", "1-0"), ("opponent,deck", "win"), ("away,home", "1")]
)
def test_names_in_an_unusual_order_are_asked_about(names, result):
    text = f"{names},result\nAnn,Bob,{result}\nAnn,Cy,{result}\n"
    with pytest.raises(InputError, match=f"--columns {names} or"):
        matchups.parse(text)
    table = matchups.parse(text, columns=names.split(",")[::-1])
    assert table.results[table.names.index("Bob"), table.names.index("Ann")] == 1


def test_counts_after_names_in_an_unusual_order_are_asked_about():
    text = "opponent,player,wins,losses\nAnn,Bob,3,1\nAnn,Cy,2,2\n"
    with pytest.raises(InputError, match="--columns player,opponent"):
        matchups.parse(text)
    table = matchups.parse(text, columns=["player", "opponent"])
    assert table.results[table.names.index("Bob"), table.names.index("Ann")] == 0.75
