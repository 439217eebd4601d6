"""One league gives one table, however it is saved."""

import json

import numpy as np
import pandas as pd
import pytest

from matrixgames import lp, matchups
from tests.matchups.league import (
    DECIDED,
    FRAME,
    GAMES,
    NAMES,
    PAIRS,
    RATES,
    by_result,
    chart,
    check,
    log,
    percent,
    workbook,
)


@pytest.mark.parametrize(
    "content",
    [
        *(chart(percent, mark) for mark in (None, "", "-", "X", "(50)", "0", "n/a", "#DIV/0!")),
        *(chart(percent, "-", mark) for mark in (";", "\t", " | ", "   ")),
        chart(lambda wins: f"{5 * wins}%", "mirror"),
        chart(lambda wins: f"{wins / 20}"),
        chart(lambda wins: f"{wins / 20}".replace(".", ","), "", ";"),
        chart(lambda wins: f"{wins / 2:g}", "-"),
        chart(lambda wins: f"{wins / 2:.1f}".replace(".", ","), None, "  "),
        chart(lambda wins: f"{5 * wins}/{100 - 5 * wins}"),
        chart(lambda wins: f"{wins / 2:g}/{10 - wins / 2:g}", "-"),
        chart(percent, "", keep=lambda i, j: i < j),
        chart(lambda wins: f"{wins / 2:g}", "-", keep=lambda i, j: i > j),
        chart(percent, keep=lambda i, j: (i, j) != (2, 0)),
        "Owl,Fox,Elk,deck\n-,60,35,Owl\n40,-,70,Fox\n65,30,-,Elk",
        ",Fox,Elk\nOwl,60,35\nFox,,70",
        ",Owl,Fox,Total\nFox,40,,40\nElk,65,30,95",
        ",Owl,Fox,Elk,Total\nOwl,,60,35,95\nFox,40,,70,110\nElk,65,30,,95\nTotal,105,90,105,300",
        ",Owl,Fox,Elk\nOwl,0,0.6,0.35\nFox,0,0,0.7\nElk,0,0,0",
        ",Owl,Fox,Elk\nOwl,50,62,30\nFox,42,50,70\nElk,60,30,50",
        "deck,vs elk,vs owl,vs fox\nOwl,35,50,60\nFox,70,40,50\nElk,50,65,30",
        ",O,F,E\nOwl,50,60,35\nFox,40,50,70\nElk,65,30,50",
        "Owl,,60,35\nFox,40,,70\nElk,65,30,",
        "Owl,Fox,Elk\n50,60,35\n40,50,70\n65,30,50",
        "Owl,Fox,Elk\nOwl,50,60,35\nFox,40,50,70\nElk,65,30,50",
        "#,Name,1,2,3,Pts\n1,Owl,x,60,35,95\n2,Fox,40,x,70,110\n3,Elk,65,30,x,95",
        "Spring, week 3\n\nrank,deck,Owl,Fox,Elk,Play rate,notes\n1,Owl,50,60,35,40%,new\n"
        "2,Fox,40,50,70,35%,\n3,Elk,65,30,50,25%,\n,Average,52,47,52\n\nSource: our league",
        "| vs | Owl | Fox | Elk | won |\n|-|-|-|-|-|\n| **Owl** | - | 60 | 35 | 1 |\n"
        "| Fox | 40 | - | 70 | 1 |\n| Elk | 65 | 30 | - | 1 |",
        json.dumps(FRAME.to_dict("index")),
        FRAME.to_json(orient="split"),
        FRAME.to_string(),
        workbook(FRAME),
        chart(percent).encode("utf-16"),
        log("deck,opponent,win rate", lambda a, b, won, lost: f"{a},{b},{5 * won}%", PAIRS),
    ],
    ids=lambda content: repr(content)[:70],
)
def test_rates_without_counts(content):
    check(matchups.parse(content), None)


@pytest.mark.parametrize(
    "content",
    [
        chart(str, "-"),
        chart(str, "0"),
        chart(lambda wins: f"{wins}-{20 - wins}"),
        chart(lambda wins: f"{wins}:{20 - wins}", "", keep=lambda i, j: i < j),
        chart(lambda wins: f"{wins}–{20 - wins} ({5 * wins}%)", "—"),
        chart(lambda wins: f"{5 * wins}% ({wins}-{20 - wins})", "-", "\t"),
        chart(lambda wins: f"{5 * wins}% (n=20)", "-"),
        chart(lambda wins: f"{wins}/20", "-"),
        chart(lambda wins: f"{wins}/{20 - wins}", "-"),
        chart(lambda wins: f"{wins - 1}-{19 - wins}-2", "-"),
        chart(lambda wins: f"{wins - 1}-2-{19 - wins}", "-"),
        chart(lambda wins: f"+{wins - 1} =2 -{19 - wins}", "-"),
        chart(lambda wins: f"{wins - 1}W 2D {19 - wins}L", "-"),
        *(log(header, "{},{}".format, DECIDED) for header in ("winner,loser", "")),
        log("", "{} {}".format, DECIDED),
        log("", "{} beats {}".format, DECIDED),
        log("Date;Loser;Winner", "2024-01-05;{1};{0}".format, DECIDED),
        log("winner_name,winner_rank,loser_name,score", "{},3,{},6-4 6-2".format, DECIDED),
        log("winner,loser,count", lambda a, b, x, y: f"{a},{b},{x}\n{b},{a},{y}", PAIRS),
        log(
            "winner,loser,draw",
            lambda a, b, x: f"{b if x == 0 else a},{a if x == 0 else b},{x == 0.5}",
        ),
        by_result("model_a,model_b,winner", "model_a", "tie (bothbad)", "model_b"),
        by_result("player1,player2,winner", "{a}", "draw", "{b}"),
        by_result("", "{a}", "draw", "{b}"),
        by_result("p1,p2,winner", "1", "0", "2"),
        by_result("White,Black,Result", "1-0", "1/2-1/2", "0-1"),
        by_result("HomeTeam,AwayTeam,FTR", "H", "D", "A"),
        by_result("left,right,winner", "left", "tie", "right"),
        by_result("bot,opponent,outcome", "W", "D", "L"),
        by_result("Spieler,Gegner,Ergebnis", "1", "0.5", "0"),
        by_result("a,b,result", "1", "0", "-1"),
        by_result("", "win", "draw", "loss"),
        by_result("home,away,home_goals,away_goals", "3,1", "2,2", "0,1"),
        by_result("home,away,away_score,home_score", "1,3", "2,2", "1,0"),
        by_result("home,away,score", "3-1", "2-2", "0-1"),
        by_result(
            "model_a,model_b,winner_model_a,winner_model_b,winner_tie", "1,0,0", "0,0,1", "0,1,0"
        ),
        by_result("home,away,result", "2:1 (0:1)", "0:0 (0:0)", "1:2 aet") + "\nOwl,Fox,P-P",
        by_result("team_1,team_2,result_1,result_2,map_winner", "16,9,1", "15,15,0", "7,16,2"),
        by_result("a,b,a_score,b_score,a_ht_score,b_ht_score", "3,1,0,1", "2,2,1,0", "0,1,0,0"),
        log("Visitor,PTS,Home,PTS", lambda a, b, x: f"{a},{90 + 10 * x:g},{b},95"),
        log("", "{1} lost to {0}".format, DECIDED),
        log("Round 1", "2024-01-05 {} {}-{} {}".format, [(a, x, y, b) for a, b, x, y in PAIRS]),
        log(
            "",
            '[Event "?"]\n[White "{}"]\n[Black "{}"]\n[Result "{}"]\n\n1. e4 {{[%clk 1]}}\n'.format,
            [(a, b, {1: "1-0", 0.5: "1/2-1/2", 0: "0-1"}[x]) for a, b, x in GAMES],
        ),
        log("deck_a,deck_b,wins_a,wins_b", "{},{},{},{}".format, PAIRS),
        log("", "{}\t{}\t{}\t{}".format, PAIRS),
        log("deck,vs,wins", "{0},{1},{2}\n{1},{0},{3}".format, PAIRS),
        log("winner,loser,prompt", '{},{},"say\n# hello"'.format, DECIDED),
        log("deck,vs,record", "{},{},{}-{}".format, PAIRS),
        log("deck,vs,wins,games", "{},{},{},20".format, PAIRS),
        log("deck,vs,n,winrate", lambda a, b, won, lost: f"{a},{b},20,{won / 20}", PAIRS),
        log("a,b,wins,draws,losses", lambda a, b, x, y: f"{a},{b},{x - 1},2,{y - 1}", PAIRS),
        log("a,b,wins,losses", "{0},{1},{2},{3}\n{1},{0},{3},{2}".format, PAIRS),
        log("|a|b|won|lost|\n|-|-|-|-|", "|{}|{}|{}|{}|".format, PAIRS),
        "\n".join(map(repr, PAIRS)),
        json.dumps([{"model_a": a, "model_b": b, "score": x, "talk": [{}]} for a, b, x in GAMES]),
        "\n".join(json.dumps({"winner": a, "loser": b}) for a, b in DECIDED),
        workbook(
            pd.DataFrame(DECIDED, columns=["winner", "loser"]).assign(day=pd.Timestamp(2024, 1, 5))
        ),
    ],
    ids=lambda content: repr(content)[:70],
)
def test_results_with_counts(content):
    check(matchups.parse(content), 20)


@pytest.mark.parametrize(
    ("data", "options", "games"),
    [
        (FRAME, {}, None),
        (FRAME.reset_index(), {}, None),
        (FRAME.T, {"by": "columns"}, None),
        (FRAME.stack(), {}, None),
        (FRAME.mask(np.tri(3, dtype=bool)), {"games": 20}, 20),
        (FRAME, {"games": pd.DataFrame(20, NAMES, NAMES)}, 20),
        (FRAME.to_dict("index"), {}, None),
        (RATES, {"names": NAMES, "games": np.full((3, 3), 20)}, 20),
        (lp.PayoffMatrix(FRAME), {}, None),
        (pd.crosstab(*map(pd.Series, zip(*DECIDED, strict=True))), {}, 20),
        (pd.DataFrame(GAMES, columns=["a", "b", "result"]), {}, 20),
        (pd.DataFrame(DECIDED, columns=["this", "that"]), {"columns": ["this", "that"]}, 20),
        (pd.DataFrame(PAIRS), {}, 20),
        (iter(GAMES), {}, 20),
        (DECIDED, {}, 20),
        ([*DECIDED, ("Owl", "Yak")], {"ignore": ["Yak"]}, 20),
        ({pair[:2]: pair[2:] for pair in PAIRS}, {}, 20),
        ({"winner": [a for a, _ in DECIDED], "loser": [b for _, b in DECIDED]}, {}, 20),
    ],
)
def test_from_python(data, options, games):
    check(matchups.Table(data, **options), games)


def test_names_that_are_numbers_or_letters():
    check(matchups.Table(RATES), None, ["A", "B", "C"])
    check(matchups.Table(pd.DataFrame(RATES)), None, ["0", "1", "2"])
    assert matchups.parse(",B,C,D\nA,60,35,50\nB,,70,45\nC,,,55").names == ("A", "B", "C", "D")
    for names in (["7", "1", "12"], ["B", "A", "X"], ["GPT 4", "v1.5", "x, y"]):
        new = dict(zip(NAMES, names, strict=True))
        games = [(new[a], new[b], new[a if x else b]) for a, b in DECIDED for x in [1]]
        frame = pd.DataFrame(games, columns=["player_a", "player_b", "winner"])
        check(matchups.parse(frame.to_csv()), 20, names)
        check(matchups.parse(FRAME.rename(index=new, columns=new).to_csv()), None, names)


def test_winnings():
    table = matchups.parse("bot,ann,bob\nann,,12\nbob,-8,")
    assert (table.results.tolist(), table.even, table.games) == ([[0, 10], [-10, 0]], 0, None)
    table = matchups.parse("a,b,payoff\nann,bob,12\nann,bob,-2\nann,bob,3\nbob,ann,-7")
    assert (table.results[0, 1], table.games[0, 1]) == (5, 4)


def test_it_says_what_it_left_out():
    lines = "day,a,b,result\n1,Owl,Fox,win\n2,Owl,Owl,win\n3,owl,Fox,loss\n4,Owl,Fox,\n5,Owl,,win"
    notes = " ".join(matchups.parse(lines).notes)
    for part in ("2 games", "Left out: day", "itself: 1", "a result: 1", "two names: 1", "'owl'"):
        assert part in notes
    assert "Left out: won." in matchups.parse(",a,b,won\na,-,60,1\nb,40,-,0").notes
