import json
import random
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest

from matrixgames import InputError, markov
from matrixgames.markov import Chain

read = markov.parse


# From play: again 1/2, won 1/5, lost 3/10.
SAME_CHAIN = {
    ",To_won,To_play,To_lost\nFrom_play,0.2,0.5,0.3\nFrom_won,1,0,0\nFrom_lost,0,0,1": "",
    ",ToWon,ToPlay,ToLost\nFromPlay,0.2,0.5,0.3": "Nothing leaves 'Won', 'Lost'",
    ",from lost,from play\nto won,0,.2\nto play,0,.5\nto lost,1,.3": "labelled 'from'",
    ",play,won,lost\nplay,0.5,0.2,0.3": "Nothing leaves 'won', 'lost'",
    ",play,won,lost\nplay,0.5,0.2,0.3\nwon,0,0,0\nlost,0,0,0": "Nothing leaves",
    ",play,won,lost\nplay,0.5,0.2,0.3\nwon,,,\nlost,,,": "Nothing leaves",
    ",play,won,lost\nplay,0.5,0.2,0.3\nwon,,1,\nlost,,,1": "",
    ",play,won,lost\nplay,0.5,0.2,0.3\nwon,-,1,-\nlost,-,-,1": "",
    ",play,won,lost\nplay,50,20,30\nwon,0,100,0\nlost,0,0,100": "per cent",
    ",play,won,lost,Total\nplay,0.5,0.2,0.3,1\nwon,0,1,0,1\nlost,0,0,1,1": "'Total' was left out",
    ",play,won,lost\nplay,0.5,0,0\nwon,0.2,1,0\nlost,0.3,0,1": "columns sum to 1",
    "play,won,lost\n.5,.2,.3\n0,1,0\n0,0,1": "by position",
    "play,won,lost,from\n-,-,-,\n.5,.2,.3,play\n,1,,won\n-,-,1,lost": "last column",
    "won;play;lost;\n0,2;0,5;0,3;play\n1;0;0;won": "last column",
    ".5 .2 .3 play\n0 1 0 won\n0 0 1 lost": "last column",
    "play,won,lost,Total,state\n.5,.2,.3,1,play\n0,1,0,1,won\n0,0,1,1,lost": "last column",
    ",a,b,c\nplay,.5,.2,.3\nwon,0,1,0\nlost,0,0,1": "by position: 'a' is 'play'",
    ",W,L,P\nplay,.2,.3,.5\nwon,1,0,0\nlost,0,1,0": "'W' is 'won'",
    ",won next,lost next,play next\nplay,.2,.3,.5\nwon,1,0,0\nlost,0,1,0": "that agree",
    "play play 0.5\nplay won 0.2\nplay lost 0.3\nwon won 1\nlost lost 1": "",
    "from to p\nplay play 1/2\nplay won 1/5\nplay lost 3/10": "Nothing leaves",
    "# a game\nplay -> play: 50%\nplay -> won: 20 %\nplay → lost (0.3)": "Nothing leaves",
    "A game\n\nplay;play;0,5\nplay;won;0,2\nplay;lost;0,3": "Nothing leaves",
    "play\tplay\t.25\nplay\twon\t.2\nplay\tlost\t.3\nplay\tplay\t.25": "Nothing leaves",
    "n,Probability,To,From\n1,.5,play,play\n2,.2,won,play\n3,.3,lost,play": "Nothing leaves",
    "|from|to|chance|\n|-|-|-|\n|play|play|.5|\n|play|won|.2|\n|play|lost|.3|": "Nothing leaves",
    '[["play", "play", 0.5], ["play", "won", 0.2], ["play", "lost", 0.3]]': "Nothing leaves",
    '[{"from": "play", "to": "play", "p": 0.5}, {"from": "play", "to": "won", "p": 0.2},'
    '{"from": "play", "to": "lost", "p": 0.3}]': "Nothing leaves",
    '{"play": {"play": 0.5, "won": "1/5", "lost": 0.3}, "won": {}, "lost": null}': "Nothing leaves",
    '{"play": [["play", 0.5], ["won", 0.2], ["lost", 0.3]]}': "Nothing leaves",
    '{"states": ["play", "won", "lost"], "P": [[0.5, 0.2, 0.3], [0, 1, 0], [0, 0, 1]]}': "position",
    '{"transitions": [["play", "play", 0.5], ["play", "won", 0.2], ["play", "lost", 0.3]]}': "Noth",
    "{'play': {'play': 0.5, 'won': 0.2, 'lost': 0.3}}": "Nothing leaves",
    '{"start": "play", "transitions": {"won": {"won": 1}, "lost": {"lost": 1},'
    '"play": {"play": 0.5, "won": 0.2, "lost": 0.3}}}': "",
    '{"play": {"play": 0.5}, "won": {"play": 0.2, "won": 1}, "lost": {"play": 0.3, "lost": 1}}': (
        "columns sum to 1"
    ),
}


@pytest.mark.parametrize(("text", "note"), SAME_CHAIN.items())
def test_one_chain_however_it_is_saved(text, note):
    chain = read(text, "play") if "from lost" in text else read(text)
    result = chain.absorption(exact=True)
    chances = {state.lower(): chance for state, chance in result.probabilities.items()}
    assert (chances, result.expected_steps) == ({"won": F(2, 5), "lost": F(3, 5)}, 2)
    assert note in " ".join(chain.notes) and bool(note) == bool(chain.notes)


@pytest.mark.parametrize(
    "text",
    [
        "0 0 0.5\n0 1 0.2\n0 2 0.3",
        "0,0,0.5\n0,1,0.2\n0,2,0.3\n1,1,1\n2,2,1",
        "0.5,0.2,0.3\n,1,\n,,1",
        "0.5 0 0\n0.2 1 0\n0.3 0 1",
        ",0,1,2\n0,0.5,0.2,0.3",
        "from,to,p\n0,0,0.5\n0,1,0.2\n0,2,0.3",
        "[[0, 0, 0.5], [0, 1, 0.2], [0, 2, 0.3]]",
    ],
)
def test_numbered_states(text):
    chances = read(text).absorption(exact=True).probabilities
    assert {int(state): chance for state, chance in chances.items()} == {1: F(2, 5), 2: F(3, 5)}


def test_a_start_with_only_a_row_and_an_ending_with_only_a_column():
    text = "room;exit;hall;shop\ndoor;0;0.75;0.25\nhall;0.2;0.4;0.4\nshop;0.5;0.25;0.25"
    result = read(text).absorption(exact=True)
    assert (result.probabilities, result.expected_steps) == ({"exit": 1}, F(57, 14))
    assert read('{"a": {"b": 1}}').absorption().probabilities == {"b": 1}
    assert read(",To_b\nFrom_a,1", "From_a").absorption().probabilities == {"b": 1}


@pytest.mark.parametrize("style", [".2f", ".4f", ".7f", ".7g", ".3e", ".1%"])
def test_rounded_rows_are_rescaled_and_any_order_of_labels_is_matched(style):
    rng, notes = random.Random(style), ""
    for _ in range(8):
        weights = np.array([[rng.randint(5, 30) for _ in "abcxy"] for _ in "abc"])
        matrix = weights / weights.sum(axis=1, keepdims=True)
        truth = np.linalg.solve(np.eye(3) - matrix[:, :3], matrix[:, 3])[0]
        frame = pd.DataFrame(matrix, [*"abc"], [*"abcxy"]).map(lambda p: format(p, style))
        frame = frame.loc[rng.sample("abc", 3), rng.sample("abcxy", 5)]
        chain = read((frame.T if rng.random() < 0.3 else frame).to_csv(), "a")
        exact = chain.absorption(exact=True).probabilities
        assert sum(exact.values()) == 1
        assert exact["x"] == pytest.approx(truth, abs=0.03 if style == ".2f" else 3e-3)
        assert chain.absorption().probabilities == pytest.approx(exact)
        notes += repr(chain)
    assert "rescaled" in notes


def test_the_last_digit_of_a_float_matters_only_to_an_exact_answer():
    chain = Chain.from_matrix([[0.1234567890123456, 0.8765432109876545], [0, 1]])
    assert chain.absorption().probabilities == {1: 1} and not chain.notes
    assert chain.absorption(exact=True).never_ends == 0
    assert "by up to 1e-16" in chain.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",a,b\na,0.5000,0.4900\nb,0,1", "'a' sum to 0.99"),
        (",a,b,c\na,0.5,0.3,0.1", "'a' sum to 0.9"),
        (",a,b\na,1/3,3/5", "'a' sum to 0.93"),
        (",a,b\na,12,7\nb,3,4", "counts"),
        (",new,broken\nnew,.9,.1\nbrokn,.5,.5", "spell them alike"),
        (",a,a\na,.5,.5", "two states are labelled 'a'"),
        (",To_a,To_b\nFrom_a,.5,0\nFrom_b,.5,1", "'a' sum to 0.5"),
        (",a,b\na,.5,oops\nb,0,1", "line 2, column 3"),
        ("a b 0.5\na c 0.4", "'a' sum to 0.9"),
        ("b,a,0.5\nc,a,0.5", "left first"),
        ("from,to,p\na,b,0.5\na,,0.5", "line 3, column 2 is empty"),
        ("from,to,p\na,b,0.5\na,c,half", "line 3, column 3"),
        ("a -> b 0.5\na -> c -0.5", "negative"),
        ('{"a": {"b": [1]}}', "not a finite number"),
        ("a -> b: half\nb -> c: 1", "line 1 names a transition"),
        ("a,b\nb,c,1", "line 1 names a transition"),
        ("0.5,0.5,0\n0,1,0", "square"),
        (",a,b\na,0,1\n,0,1", "row 2 of the matrix has no label"),
        ("", "empty"),
    ],
)
def test_what_is_no_chain_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_states_that_are_named_like_a_lists_columns():
    chain = read("start,end,p\n0,.5,.5\n0,1,0\n0,0,1")
    assert chain.absorption().probabilities == {"end": 0.5, "p": 0.5}


def test_by_columns_and_ignore():
    text = ",a,b,c,note\na,0,1,0,x\nb,0,0,1,y\nc,1,0,0,z"
    assert read(text).transitions("a") == {"b": 1}
    assert read(text, by="columns", ignore=["note"]).transitions("a") == {"c": 1}
    assert read("a,b,kind\n0,1,x\n0,1,y", ignore=["kind"]).transitions("a") == {"b": 1}
    assert read("a,b,kind\n1,0,a\n0,1,b", labels="both").transitions("b") == {}
    assert read("a,b,1st,\n0,1,0,a\n0,0,1,b\n1,0,0,1st").transitions("1st") == {"a": 1}
    assert read("b,a,.5\nc,a,.5", by="columns").transitions("a") == {"b": 0.5, "c": 0.5}


def test_other_containers(tmp_path):
    nested = {"a": {"a": 0.5, ("b", 1): F(1, 2)}}
    frame = pd.DataFrame({"a": {"a": 0.5}, "b": {"a": 0.5, "b": 1}})
    frame.to_excel(tmp_path / "c.xlsx")
    np.save(tmp_path / "c.npy", frame.fillna(0).to_numpy())
    (tmp_path / "c.json").write_text(json.dumps(json.loads(frame.to_json())))
    chains = [Chain.from_matrix(nested), Chain.from_matrix(frame)]
    for chain in chains + [markov.read(path) for path in tmp_path.iterdir()]:
        assert chain.absorption(exact=True).expected_steps == 2


def test_a_long_list_is_never_made_a_table():
    chain = read("".join(f"s{n},s{n + 1},1\n" for n in range(4000)))
    assert chain.absorption().expected_steps == 4000


def test_the_command_says_what_it_assumed(cli):
    text = "room,exit,hall\nexit,1,0\nhall,0.3333,0.6666"
    run = cli("chain", "-", "--json", stdin=text)
    assert "--start another, such as 'hall'" in run.err and "rescaled" in run.err
    run = cli("chain", "-", "--json", "--exact", "--start", "hall", stdin=text)
    assert run.json["expected_steps"] == "3" and "--start" not in run.err
