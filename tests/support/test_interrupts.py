"""Ctrl-C is heard everywhere, and leaves nothing broken."""

import _thread
import os
import subprocess
import sys
import threading
from unittest.mock import Mock

import pytest

import zeck
from zeck.cli import main
from zeck.support.progress import CancellableProgress

DURING_AN_IMPORT = """
import _thread, sys, zeck

class Stop:
    def find_spec(self, name, *_):
        if name == "numba.core.types":
            sys.meta_path.remove(self)
            _thread.interrupt_main()

sys.meta_path.insert(0, Stop())
"""
DURING_COMPILATION = """
import _thread, zeck
from llvmlite.binding import executionengine

# LLVM calls back into Python through ctypes, which prints an exception there and carries on.
find = executionengine.ExecutionEngine._find_module_ptr

def stop_once(*arguments):
    executionengine.ExecutionEngine._find_module_ptr = find
    _thread.interrupt_main()
    return find(*arguments)

zeck.count_games
executionengine.ExecutionEngine._find_module_ptr = stop_once
"""
TRY_TWICE = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    zeck.count_games(18)
except KeyboardInterrupt:
    print("heard")
print(zeck.count_games(18))
"""


@pytest.mark.slow
@pytest.mark.parametrize("moment", [DURING_AN_IMPORT, DURING_COMPILATION], ids=["import", "compilation"])
@pytest.mark.large
def test_a_first_call_that_is_stopped_can_be_made_again(tmp_path, moment):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    run = subprocess.run(
        [sys.executable, "-c", moment + TRY_TWICE], env=environment, capture_output=True, text=True
    )
    assert (run.stdout.split(), run.stderr) == (["heard", "650056938"], "")


@pytest.mark.parametrize(
    ("module", "call"),
    [("scipy.stats", "zeck.length_law(6).fit_test([5, 6])"), ("scipy.optimize", "zeck.game_graph(4)")],
)
@pytest.mark.large
def test_ctrl_c_waits_for_the_parts_of_scipy_that_are_loaded_late(module, call):
    code = DURING_AN_IMPORT.replace("numba.core.types", module) + TRY_TWICE.replace(
        "    zeck.count_games(18)", f"    {call}"
    ).replace("zeck.count_games(18)", f"{module!r} in sys.modules")
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (run.stdout.split(), run.stderr) == (["heard", "True"], "")


def test_an_interrupt_that_wakes_no_wait_is_heard(monkeypatch):
    """That is how Ctrl-C arrives on Windows."""
    reports, first = [], threading.Lock()

    def report(_bar, games):
        reports.append(games)
        if games and first.acquire(blocking=False):
            _thread.interrupt_main()

    monkeypatch.setattr(CancellableProgress, "update", report)
    with pytest.raises(KeyboardInterrupt):
        zeck.sample_lengths(10**6, 20_000)
    assert sum(reports) < 20_000


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [(EOFError("no more"), 1, "soon: no more"), (KeyboardInterrupt, 130, "interrupted")],
)
def test_only_ctrl_c_is_called_an_interrupt(monkeypatch, capsys, error, status, message):
    monkeypatch.setattr(zeck, "length_law", Mock(side_effect=error))
    assert main(["law", "5"]) == status and message in capsys.readouterr().err
