import logging
import shutil
import socket
from pathlib import Path

import keyring
import platformdirs
import pytest
from keyring.backends import fail

from docgrove.engine.imap import logins
from docgrove.engine.records import Login
from docgrove.engine.runtime.errors import DocgroveError
from tests.dovecot import PASSWORD, add_account, letter, places, traces


def printing(tmp_path, password=PASSWORD):
    """A command that prints the password, and leaves a mark that it ran."""
    (tmp_path / "secret").write_text(f"{password}\nuser: ana\n", encoding="utf-8")
    return f"touch {tmp_path}/ran; cat {tmp_path}/secret"


def test_the_password_is_in_the_keyring_alone(open_library, account, passwords, caplog):
    caplog.set_level(logging.DEBUG)
    library = open_library()
    account.deliver({"INBOX": [letter("baking", 0)]})
    caplog.clear()
    add_account(library, account)
    assert list(passwords.values()) == [PASSWORD]
    settings = platformdirs.user_config_path("docgrove", False)
    assert not traces(library.folder, PASSWORD) and not traces(settings, PASSWORD)
    assert not [record for record in caplog.records if record.name == "imapclient.imaplib"]


def test_a_command_is_kept_in_the_users_settings(open_library, account, passwords, tmp_path):
    library = open_library()
    library.sign_in(account.url, Login(None, printing(tmp_path), account.server.ca_file))
    library.add(account.url)
    account.deliver({"INBOX": [letter("baking", 0)]})
    assert library.sync().added == 1
    assert not passwords and not traces(library.folder, "/secret")


@pytest.mark.parametrize("has_same_account", [False, True])
def test_a_library_from_elsewhere_runs_nothing_and_reaches_no_server(
    open_library, account, tmp_path, monkeypatch, has_same_account
):
    theirs = open_library("theirs")
    account.deliver({"INBOX": [letter("baking", 0), letter("baking", 1)]})
    theirs.sign_in(account.url, Login(None, printing(tmp_path), account.server.ca_file))
    theirs.add(account.url)
    theirs.remove(ids=[places(theirs)["baking 1"][0]])
    before = places(theirs)
    shutil.copytree(theirs.folder, tmp_path / "copy")
    if not has_same_account:
        monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "another user"))
    (tmp_path / "ran").unlink()
    connections = account.relay.connections

    copy = open_library("copy")
    change = copy.sync()
    copy.add(copy.status().sources)
    assert "was not contacted" in change.notices[0]
    assert account.relay.connections == connections and not (tmp_path / "ran").exists()
    assert places(copy) == before
    [entry] = copy.entries(copy.tree().members())
    assert Path(entry.path).is_relative_to(copy.folder)

    assert add_account(copy, account).added == 0
    assert places(copy) == before


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("echo hunter2; exit 3", "exit status 3"),
        ("true", "printed no password"),
        (None, "no password"),
    ],
)
def test_without_a_password_nothing_is_contacted(open_library, account, command, cause):
    with pytest.raises(DocgroveError, match=cause) as failure:
        open_library().sign_in(account.url, Login(None, command, account.server.ca_file))
    assert "hunter2" not in str(failure.value) and not account.relay.connections


def test_without_a_keyring_the_password_is_kept_nowhere(open_library, account):
    keyring.set_keyring(fail.Keyring())
    with pytest.raises(DocgroveError, match="keyring is missing or locked"):
        add_account(open_library(), account)


@pytest.mark.parametrize(
    ("host", "cause"),
    [
        ("outlook.office365.com", "only OAuth.*export"),
        ("imap-mail.outlook.com", "only OAuth"),
        ("imap.hotmail.co.uk", "only OAuth"),
        ("imap.gmail.com", "app password"),
    ],
)
def test_the_big_providers_are_explained_before_any_look_up(open_library, monkeypatch, host, cause):
    for name in ("getaddrinfo", "create_connection"):
        monkeypatch.setattr(socket, name, lambda *_, **__: pytest.fail("The network was used"))
    with pytest.raises(DocgroveError, match=cause):
        open_library().add(f"imaps://ana@{host}")


def test_other_servers_are_not_taken_for_them():
    for host in ("outlook.example.org", "myoutlook.com", "notgmail.com"):
        assert not (logins.refusal(host) or logins.advice(host))
