from tests.surface import SNAPSHOT, surface


def test_the_public_surface_is_the_snapshot():
    kept, now = set(SNAPSHOT.read_text().splitlines()), set(surface())
    assert sorted(kept - now) == [], "released, so it must keep working"
    assert sorted(now - kept) == [], "new: if it is meant to be public, run python -m tests.surface"
