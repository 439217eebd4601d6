from pathlib import Path

import pytest

from matrixgames import InputError
from matrixgames.games import Ur, UrRecord

SAMPLE = Path(__file__).parents[1] / "data" / "formats" / "ur-game-v1.txt"
TURNS = ((2, (0, 2)), (3, (0, 3)), (2, (2, 4)), (1, (4, 5)), (2, (0, 2)), (0, "pass"))
RECORD = UrRecord(Ur(pieces=2), TURNS)


def test_the_stored_sample():
    record = UrRecord.read(SAMPLE)
    assert record == RECORD
    assert str(record) == SAMPLE.read_text()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_as_windows_saves_it(encoding, tmp_path):
    text = "# Zoë's game\n" + SAMPLE.read_text().replace("-", "–")
    (tmp_path / "game").write_text(text, encoding, newline="\r\n")
    assert UrRecord.read(tmp_path / "game") == RECORD


@pytest.mark.parametrize(
    "text",
    [
        "Pieces = 2\n2, 3, 2 2, 1 4, 2 in, 0",
        "pieces 2; 2:0-2; 3:0-3; 2:2-4; 1:4-5; 2:0-2; 0:",
        "pieces: 2\n1. 2 0-2\n2. 3\t0-3\n\n3. 2 2->4 # again\n4. 1 4-5\n5. 2 0-2\n6. 0 PASS",
        "pieces,2\n2,0-2\n3,0-3\n2,2-4\n1,4-5\n2,0-2\n0,pass",
    ],
)
def test_as_people_type_it(text):
    assert UrRecord.parse(text) == RECORD


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2: 0-2\n3: 0-2", "line 2 .*the moves are 0-3"),
        ("4\n1", "line 2 .*say which move was made: 0-1, 4-5"),
        ("5: 0-5", "cannot roll 5"),
        ("rules: masters\n0: pass", "cannot roll 0"),
        ("hello", "line 1 .*write a roll and a move"),
        ("2,0\n3,0", "one turn or two"),
        ("version: 2", "version 2, but 1 is expected"),
        ("pieces: 2\npieces: 3", "line 2 says pieces 3"),
        ("rules: chess", "rules must be one of"),
        ("pieces: 1\n4,4,4,0,3,1", "already over"),
        ("#" * 1_000_001, "at most"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_record_says_where(text, cause):
    with pytest.raises(InputError, match=cause):
        UrRecord.parse(text)


def test_options_fill_in_but_never_override():
    assert UrRecord.parse("1", rules="blitz", pieces=3).game == Ur("blitz", 3)
    with pytest.raises(InputError, match="pieces 2, but 3"):
        UrRecord.read(SAMPLE, pieces=3)
