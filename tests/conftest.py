import os
import tarfile
from contextlib import ExitStack
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of third-party test data, which is kept beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("the third-party test data is not in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def corpus(shared, tmp_path_factory):
    """Unpacks a public corpus or a filed set by name, once, and gives its folder."""
    root = tmp_path_factory.mktemp("corpora")

    def unpacked(name):
        if not (root / name).exists():
            with tarfile.open(next(shared.glob(f"*/{name}.tar.xz"))) as archive:
                archive.extractall(root, filter="data")
        return root / name

    return unpacked


@pytest.fixture(scope="session", autouse=True)
def _private_home(tmp_path_factory):
    """Keeps tests away from the real libraries and settings of whoever runs them."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"):
            patch.setenv(name, str(home / name.lower()))
        patch.delenv("DOCGROVE_LIBRARY", raising=False)
        yield


@pytest.fixture(scope="session")
def warm_workers():
    from docgrove.engine.runtime.workers import Workers

    workers = Workers()
    yield workers
    workers.close()


@pytest.fixture
def open_library(tmp_path, warm_workers, monkeypatch):
    """Opens real libraries that share one pool of workers, since starting them takes a second."""
    from docgrove.engine.library.library import Library

    with monkeypatch.context() as patch, ExitStack() as opened:
        patch.setattr("docgrove.engine.library.library.Workers", lambda: warm_workers)
        patch.setattr(warm_workers, "close", lambda: None)
        yield lambda name="library": opened.enter_context(Library(tmp_path / name))
