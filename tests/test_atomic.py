import os
import stat
from pathlib import Path

import pytest

from topicalign.atomic import replacing

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs file modes and locks")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_draft_is_private_and_the_file_has_the_usual_mode_or_its_old_one(tmp_path):
    target, usual = tmp_path / "out", tmp_path / "usual"
    usual.touch()
    for expected in mode(usual), 0o640:
        with replacing(target) as draft:
            draft.write_text("text")
            assert mode(draft) == 0o600
        assert mode(target) == expected
        target.chmod(0o640)


def test_a_killed_runs_draft_is_cleared_and_a_living_runs_is_not(tmp_path):
    with replacing(tmp_path / "first") as living:
        living.write_text("text")
        abandoned = living.with_name(living.name.replace("-", "-0"))
        abandoned.write_text("text")
        with replacing(tmp_path / "second"):
            assert (living.exists(), abandoned.exists()) == (True, False)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["first", "second"]


def test_the_text_is_synced_before_the_rename_and_the_folder_after(tmp_path, monkeypatch):
    target, synced = Path(tmp_path, "out"), []
    monkeypatch.setattr(
        os, "fsync", lambda fd: synced.append((os.fstat(fd).st_ino, target.exists()))
    )
    with replacing(target) as draft:
        draft.write_text("text")
    assert synced == [(target.stat().st_ino, False), (tmp_path.stat().st_ino, True)]
