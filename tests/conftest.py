import json
import signal
from contextlib import ExitStack
from fractions import Fraction
from functools import cache
from pathlib import Path

import nbformat
import pytest
from hypothesis import settings

import zeck
from zeck.paper.execute import execute

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")

# A job started in the background inherits an order to ignore Ctrl-C, which some tests send.
signal.signal(signal.SIGINT, signal.default_int_handler)

REFERENCE = Path(__file__).parent / "reference"

# Run after a notebook's own cells: every corner of every slider's range must draw, and draw something new.
TRY_THE_SLIDERS = """
import itertools as _itertools

assert page.sliders
for _name, _slider in page.sliders.items():
    _pictures = set()
    for _ends in _itertools.product((0, -1), repeat=len(_slider.controls)):
        for _control, _end in zip(_slider.controls.values(), _ends):
            _control.value = _control.options[_end]
            assert not _slider.message.value, (_name, _slider.values, _slider.message.value)
        _pictures.add(bytes(_slider.image.value))
    assert len(_pictures) > 1, _name
"""


@pytest.fixture(scope="session")
def reference():
    """Values for the Zeckendorf game that were computed apart from this project."""
    return json.loads((REFERENCE / "zeckendorf.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def relatives():
    """The same for the ordered game and the Nim relatives."""
    return json.loads((REFERENCE / "relatives.json").read_text(encoding="utf-8"))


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
            } | options
            return stack.enter_context(
                distributed.Client(stack.enter_context(distributed.LocalCluster(**options)))
            )

        yield start


@pytest.fixture(scope="session")
def executed(tmp_path_factory):
    """A chapter run afresh, with its sliders tried, and the folder of its figures."""

    @cache
    def run(path):
        notebook, copy = nbformat.read(path, 4), tmp_path_factory.mktemp("chapter") / path.name
        notebook.cells.append(nbformat.v4.new_code_cell(TRY_THE_SLIDERS))
        nbformat.write(notebook, copy)
        figures = tmp_path_factory.mktemp("figures")
        notebook = execute(copy, figures)
        notebook.cells.pop()
        return notebook, figures

    return run
