"""Notebooks in real kernels: what a run reads, what it leaves behind, and how it may end."""

import asyncio
import os
import socket
import sqlite3
import sys
from contextlib import closing

import nbformat
import pytest
import zmq.asyncio
from nbformat.v4 import new_code_cell, new_notebook

from zeck.publisher import fingerprints
from zeck.publisher.chapters import Kind, Notebook
from zeck.publisher.run.execute import NotebookError, execute, prepare
from zeck.publisher.run.kernels import Kernels
from zeck.support.paths import DATA

TRANSPORT = "import ipykernel; print(ipykernel.get_connection_info(unpack=True)['transport'])"


@pytest.fixture
def run(tmp_path):
    def run_cells(*cells, kind=Kind.OTHER):
        nbformat.write(new_notebook(cells=list(map(new_code_cell, cells))), path := tmp_path / "mine.ipynb")
        ended = []
        execute({Notebook(path, kind): prepare(path, {})}, lambda _, executed: ended.append(executed))
        return ended[0]

    return run_cells


def printed(executed):
    return [[output.get("text") for output in cell.outputs] for cell in executed.notebook.cells]


@pytest.mark.slow
@pytest.mark.large
def test_a_chapters_run_knows_its_modules_tables_scripts_styles_and_compiled_code(run):
    import matplotlib.font_manager  # noqa: F401  # or the kernel might start a process, to list the fonts

    code = "import zeck; zeck.table('counts'); zeck.length_law(12); zeck.game_graph(3); zeck.board(3)"
    read = run(code, kind=Kind.CHAPTER).read
    expected = (
        "__init__.pyi tables/store.py classic/kernels/fill.py figures/zeck.mplstyle widgets/static/board.js"
    )
    assert {DATA / "counts.csv", *(fingerprints.PACKAGE / name for name in expected.split())} < read
    assert [path.name for path in read if path.parent == DATA] == ["counts.csv"]
    assert not {path.parent for path in read} & {fingerprints.PACKAGE / name for name in ("nim", "chapters")}


@pytest.mark.slow
@pytest.mark.parametrize(
    "code",
    [
        "import subprocess, sys; subprocess.run([sys.executable, '-V'], capture_output=True)",
        "import multiprocessing as m; child = m.get_context('spawn').Process(); child.start(); child.join()",
    ],
)
def test_what_a_chapter_read_is_unknown_once_it_starts_a_process(run, code):
    assert run(code, kind=Kind.CHAPTER).read is None


@pytest.mark.slow
def test_a_reader_keeps_their_history_and_needs_no_port_and_may_exit_early(run, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    (tmp_path / "profile_default").mkdir()
    with closing(sqlite3.connect(history := tmp_path / "profile_default/history.sqlite")) as database:
        database.execute("BEGIN EXCLUSIVE")
        executed = run(TRANSPORT, "import sys; print('enough'); sys.exit(0)", "print('more')")
    assert printed(executed) == [["ipc\n" if os.name == "posix" else "tcp\n"], ["enough\n"], []]
    assert "sys.exit in cell 2" in executed.remark and history.read_bytes() == b""
    assert executed.read is None, "so that it depends on the whole package"


@pytest.mark.slow
def test_a_temporary_folder_need_not_hold_sockets(run, monkeypatch):
    def bind(self, address, bind=socket.socket.bind):
        if isinstance(address, str):
            raise OSError("Operation not supported")
        bind(self, address)

    monkeypatch.setattr(socket.socket, "bind", bind)
    assert printed(run(TRANSPORT)) == [["tcp\n"]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("raise SystemExit(3)", "cell 1: SystemExit: 3"),
        ("display({'text/html': 5}, raw=True)", "cannot hold"),
    ],
)
def test_another_ending_is_a_fault_of_the_notebook(run, code, cause):
    with pytest.raises(NotebookError, match=f"mine.ipynb.*{cause}"):
        run(code)


def test_a_cells_reply_is_seen_if_it_comes_while_an_output_widget_is_answered(tmp_path):
    client = Kernels().manager(tmp_path, os.environ, tmp_path / "log")().client()
    session = client.session

    async def reply_seen(kernel, shell):
        kernel.bind("inproc://shell")
        shell.connect("inproc://shell")
        channel = client.shell_channel_class(shell, session)
        reply = asyncio.create_task(channel.get_msg())
        await asyncio.sleep(0)  # so that it is waiting
        session.send(kernel, "execute_reply")
        channel.send(session.msg("comm_msg"))
        return await asyncio.wait_for(reply, 60)

    with (
        zmq.asyncio.Context() as context,
        context.socket(zmq.PAIR) as kernel,
        context.socket(zmq.PAIR) as shell,
    ):
        assert asyncio.run(reply_seen(kernel, shell))["msg_type"] == "execute_reply"


def test_a_library_whose_record_is_not_utf_8_has_a_version_all_the_same(tmp_path, monkeypatch):
    for folder, version in (("later", "1.0"), ("earlier", "2.0")):
        (record := tmp_path / folder / f"old_tool-{version}.dist-info").mkdir(parents=True)
        (record / "METADATA").write_bytes(b"Name: old-tool\nAuthor: Ren\xe9e")
        monkeypatch.setattr(sys, "path", [str(tmp_path / folder), *sys.path])
    assert fingerprints.libraries()["library old_tool"] == "2.0"
