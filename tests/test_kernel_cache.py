"""Kernels run whatever the state of numba's cache."""

import errno
import runpy

import pytest
from numba.core import caching

SOURCE = """
from topicalign.numeric.compiled import kernel

@kernel
def added(x, y):
    return x + y

@kernel
def doubled(x):
    return added(x, x)
"""


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """The kernel as a new process would find it."""
    monkeypatch.setattr("numba.core.config.CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr("topicalign.numeric.compiled._notice", None)
    (tmp_path / "doubling.py").write_text(SOURCE)
    return lambda: runpy.run_path(str(tmp_path / "doubling.py"), run_name=__name__)["doubled"]


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_is_mended(fresh, tmp_path, pattern):
    fresh()(1)
    (file,) = tmp_path.rglob(pattern)
    file.write_bytes(file.read_bytes()[:40])
    assert fresh()(2) == fresh()(2) == 4
    later = fresh()
    assert later(3) == 6
    assert later.compiled.stats.cache_hits


@pytest.mark.parametrize(
    ("owner", "step", "code"),
    [
        (caching._CacheLocator, "ensure_cache_path", errno.EROFS),
        (caching.IndexDataCacheFile, "_open_for_write", errno.ENOSPC),
    ],
)
def test_a_cache_that_cannot_be_written_is_done_without(fresh, monkeypatch, owner, step, code):
    def fail(*_):
        raise OSError(code, "cannot write")

    monkeypatch.setattr(owner, step, fail)
    assert fresh()(2) == 4
