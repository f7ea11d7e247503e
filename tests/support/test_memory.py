from functools import partial

import pytest

import zeck
from zeck import ordered
from zeck.support import memory


def test_the_guard_weighs_the_job_against_the_memory_available(monkeypatch):
    monkeypatch.setattr(memory, "available_memory", lambda: 100 * 2**20)
    assert zeck.length_moments(200).mean == pytest.approx(239.3094453)
    with pytest.raises(ValueError, match=r"5,192,004 positions, needs about 0\.2\d+ GiB.*sample_lengths"):
        zeck.length_law(200)
    for job in (
        partial(zeck.sample_game, 10**8),
        partial(zeck.sample_lengths, 5, 10**9),
        partial(ordered.winner, 36),
    ):
        with pytest.raises(ValueError, match="GiB available"):
            job()


@pytest.mark.parametrize(
    ("membership", "files", "room"),
    [
        ("0::/job/step", {"job/memory.max": "5000", "job/memory.stat": "file 3000\nanon 1000"}, 4000),
        ("0::/job", {"job/memory.max": "5000", "job/memory.stat": "anon 1000\nshmem 700"}, 3300),
        (
            "0::/job",
            {"job/memory.max": "max", "job/memory.high": "3000", "job/memory.stat": "anon 1000"},
            2000,
        ),
        (
            "4:cpu,memory:/job",
            {
                "memory/job/memory.limit_in_bytes": "5000",
                "memory/job/memory.stat": "total_rss 1000\ntotal_shmem 5",
            },
            3995,
        ),
        ("0::/", {"memory.max": "5000"}, 0),  # this process alone is past the limit
    ],
)
def test_a_container_limit_counts(monkeypatch, tmp_path, membership, files, room):
    for name, text in (files | {"cgroup": f"1:cpu:/\n{membership}"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
    monkeypatch.setattr(memory, "_MEMBERSHIP", tmp_path / "cgroup")
    assert memory.available_memory() == room


@pytest.mark.skipif(
    not hasattr(memory.psutil, "RLIMIT_AS"), reason="this system has no limit on address space"
)
def test_ulimit_counts():
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (memory.psutil.Process().memory_info().vms + 2**28, before[1]))
    try:
        assert memory.available_memory() <= 2**28
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)
