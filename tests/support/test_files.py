import os

import pytest

from zeck.support.files import sole_writer, write_atomically


@pytest.mark.skipif(os.name != "posix", reason="these permissions are POSIX's")
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_a_replaced_file_keeps_its_permissions(tmp_path, mode):
    path = tmp_path / "table.csv"
    path.write_text("old")
    path.chmod(mode)
    write_atomically(path, b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777, list(tmp_path.iterdir())) == ("new", mode, [path])


def test_a_second_writer_is_refused_until_the_first_has_gone(tmp_path):
    with sole_writer(tmp_path / "lock", tmp_path), pytest.raises(ValueError, match="another zeck is writing"):
        sole_writer(tmp_path / "lock", tmp_path).__enter__()
    with sole_writer(tmp_path / "lock", tmp_path):
        pass
    assert not list(tmp_path.iterdir())
