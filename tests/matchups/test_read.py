import io
import json
import random

import numpy as np
import pandas as pd
import pytest

from matrixgames import InputError, TooLargeError, lp, matchups

NAMES = ["Owl", "Fox", "Elk"]
WINS = np.array([[10, 12, 7], [8, 10, 14], [13, 6, 10]])
RATES = WINS / 20
PAIRS = [("Owl", "Fox", 12, 8), ("Owl", "Elk", 7, 13), ("Fox", "Elk", 14, 6)]
FRAME = pd.DataFrame(RATES, NAMES, NAMES)
# Two draws stand for a win and a loss.
GAMES = [
    (a, b, result) if turn % 3 else (b, a, 1 - result)
    for a, b, won, lost in PAIRS
    for turn, result in enumerate([1] * (won - 1) + [0.5] * 2 + [0] * (lost - 1))
]
DECIDED = [pair for a, b, won, lost in PAIRS for pair in [(a, b)] * won + [(b, a)] * lost]


def chart(spell, diagonal=None, mark=",", keep=lambda i, j: True):
    def cell(i, j):
        return diagonal if i == j and diagonal is not None else spell(WINS[i, j]) * keep(i, j)

    rows = [[name, *(cell(i, j) for j in range(3))] for i, name in enumerate(NAMES)]
    return "\n".join(mark.join(row) for row in [["", *NAMES], *rows])


def percent(wins):
    return str(5 * wins)


def log(header, spell, lines=GAMES):
    return "\n".join([header, *(spell(*line) for line in lines)]).strip()


def by_result(header, won, drawn, lost):
    words = {1: won, 0.5: drawn, 0: lost}
    return log(header, lambda a, b, result: f"{a},{b}," + words[result].format(a=a, b=b))


def workbook(frame, **options):
    file = io.BytesIO()
    frame.to_excel(file, **options)
    return file.getvalue()


def check(table, games, names=NAMES):
    assert sorted(table.names) == sorted(names), table.notes
    order = np.ix_(*[[table.names.index(name) for name in names]] * 2)
    assert table.results[order] == pytest.approx(RATES), table.notes
    counts = table.games if table.games is None else table.games.tolist()
    assert counts == (games and (games - games * np.eye(3)).tolist()), table.notes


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
        ("a,b,wins,games\nOwl,Fox,12,10", "do not add up"),
        ('winner,loser\nOwl,Fox\n"Fox,Owl\nFox,Owl\nOwl,Elk', "quote"),
    ],
)
def test_faults_are_named(content, cause):
    with pytest.raises(InputError, match=cause):
        matchups.parse(content)


def test_too_many_names():
    with pytest.raises(TooLargeError, match="1,000 names"):
        matchups.Table([(f"p{i}", f"p{i + 1}") for i in range(1001)])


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
