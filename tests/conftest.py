import json
import signal
from contextlib import ExitStack
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

import zeck

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")

# A job started in the background inherits an order to ignore Ctrl-C, which some tests send.
signal.signal(signal.SIGINT, signal.default_int_handler)

REFERENCE = Path(__file__).parent / "reference"


@pytest.fixture(scope="session")
def reference():
    """Values for the Zeckendorf game that were computed apart from this project."""
    return json.loads((REFERENCE / "zeckendorf.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def relatives():
    """The same for the ordered game and the Nim relatives."""
    return json.loads((REFERENCE / "relatives.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def family():
    """The same for the variants, and for play with more players."""
    return json.loads((REFERENCE / "family.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def solved():
    """The plain solver's solution of the game on n."""
    return cache(lambda n: zeck.solve(zeck.zeckendorf_game(n)))


@pytest.fixture(scope="session")
def all_games():
    """Every game on n with its chance under random play, listed with no help from a solver."""

    def endings(position):
        moves = position.moves()
        if not moves:
            yield (), Fraction(1)
        for move in moves:
            for rest, chance in endings(position.play(move)):
                yield (move, *rest), chance / len(moves)

    return cache(lambda n: {zeck.Game(n, moves): chance for moves, chance in endings(zeck.Position.start(n))})


@pytest.fixture(scope="session")
def fits():
    """Whether a sample of lengths fits a law."""
    return lambda sample, law: law.fit_test(sample).pvalue > 1e-3


@pytest.fixture
def cluster():
    """A function that starts a Dask cluster on loopback, and returns its client."""
    distributed = pytest.importorskip("distributed")
    with ExitStack() as stack:

        def start(**options):
            options = {
                "n_workers": 2,
                "threads_per_worker": 1,
                "host": "127.0.0.1",
                "dashboard_address": None,
                "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},  # tests run side by side
            } | options
            return stack.enter_context(
                distributed.Client(stack.enter_context(distributed.LocalCluster(**options)))
            )

        yield start
