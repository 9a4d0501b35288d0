import json

import pytest

from docgrove.cli.app import run
from tests.dovecot import PASSWORD, letter


@pytest.fixture
def call(open_library, tmp_path, capsys):
    def called(*arguments):
        status = run(lambda _: 0, ["--library", str(tmp_path / "library"), *arguments, "--json"])
        out, error = capsys.readouterr()
        return json.loads(out) if status == 0 else (status, out, error)

    return called


def test_an_account_goes_by_its_url_from_add_to_remove(call, account, tmp_path):
    folders = {"Food.Bread": "baking", "Sky": "astronomy"}
    account.deliver({name: [letter(on, n) for n in range(4)] for name, on in folders.items()})
    account.deliver({"INBOX": [letter("baking", 9)]})
    before, url, secret = account.contents(), account.url, tmp_path / "secret"
    add = "add", url, "--password-command", f"cat {secret}", "--ca-file", account.server.ca_file
    secret.write_text("wrong")
    status, out, error = call(*add)
    assert (status, out) == (1, "") and "did not accept the password" in error
    secret.write_text(PASSWORD, encoding="utf-8")
    assert call(*add)["added"] == 9
    assert call("add", url, "--leave-out", "Old")["added"] == 0
    assert [(s["path"], s["leave_out"]) for s in call("status")["sources"]] == [(url, ["Old"])]
    [top] = call("folders")["groups"]
    assert [group["label"] for group in top["children"]] == ["Food", "INBOX", "Sky"]

    [one] = call("suggest", f"{url}/INBOX", "--into", url)["suggestions"]
    assert (one["path"], one["folders"][0]["folder"]) == (
        f"{url}/INBOX/;UID=1",
        f"{url}/Food/Bread",
    )
    [move] = call("file", f"{url}/INBOX", "--into", url, "--all", "--apply")["moves"]
    assert move == {"id": one["id"], "from": one["path"], "to": f"{url}/Food/Bread/;UID=5"}
    assert "INBOX" not in account.contents()
    call("undo")
    assert account.contents() == before
    assert call("remove", url)["removed"] == 9


def test_the_password_is_asked_for_at_a_terminal(call, account, passwords, monkeypatch):
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("click.termui.hidden_prompt_func", lambda _: PASSWORD)
    assert call("add", account.url, "--ca-file", account.server.ca_file)["added"] == 0
    assert list(passwords.values()) == [PASSWORD]
