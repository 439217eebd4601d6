import json

import httpx
import pytest

from tests.explorer.driving import PATIENCE, serving


@pytest.fixture(scope="module")
def explorer():
    with serving() as server:
        yield server


@pytest.fixture(scope="module")
def client(explorer):
    with httpx.Client(base_url=explorer.url, timeout=PATIENCE, trust_env=False) as client:
        yield client


@pytest.fixture
def answers(client):
    """Every line that a route sends."""

    def post(route, **request):
        response = client.post(f"api/{route}", json=request)
        assert response.status_code < 500, response.text
        lines = map(json.loads, response.text.splitlines())
        return [line for line in lines if "compiling" not in line]

    return post


@pytest.fixture
def ask(answers):
    """A route's final answer."""
    return lambda route, **request: answers(route, **request)[-1]


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MATRIXGAMES_CACHE", str(tmp_path))


@pytest.fixture
def tables_are_stored(own_cache, monkeypatch):
    """Even small ones, which are quick to build."""
    monkeypatch.setattr("matrixgames.explorer._ur_tables.SMALL_PIECES", 0)
