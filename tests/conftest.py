import os
import tarfile
from contextlib import ExitStack, closing
from functools import cache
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
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
        patch.delenv("DOCGROVE_LIBRARY", raising=False)
        yield


@pytest.fixture(scope="session")
def dovecots():
    """Starts a mail server for each set of settings, once."""
    pytest.importorskip("pwd", reason="Dovecot does not run on this system")
    from tests.dovecot import Dovecot, why_not

    if reason := why_not():
        pytest.skip(reason)
    with ExitStack() as started:
        yield cache(lambda *settings: started.enter_context(closing(Dovecot(*settings))))


@pytest.fixture
def new_account(dovecots, passwords):
    """Gives an empty account on a server with these capabilities, or else with Dovecot's own."""

    def made(capabilities="", prefix=""):
        account = dovecots(capabilities, prefix).account()
        opened.callback(account.relay.close)
        return account

    with ExitStack() as opened:
        yield made


@pytest.fixture
def account(new_account):
    return new_account()


@pytest.fixture
def passwords():
    """Stands in for the system's keyring, which is the real one of whoever runs the tests."""
    import keyring
    from keyring.backends import null

    kept = {}

    class InMemory(null.Keyring):
        def get_password(self, *key):
            return kept.get(key)

        def set_password(self, service, user, password):
            kept[service, user] = password

        def delete_password(self, *key):
            kept.pop(key, None)

    keyring.set_keyring(InMemory())
    yield kept
    keyring.set_keyring(null.Keyring())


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
