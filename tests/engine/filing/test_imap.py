import os
import re
import signal
import subprocess
import sys

import pytest

from docgrove.engine.records import Login
from docgrove.engine.runtime.errors import DocgroveError
from tests.dovecot import PASSWORD, add_account, letter, places

WITH_MOVE = ""
ONLY_MOVE = "IMAP4rev1 AUTH=PLAIN MOVE"
ONLY_UIDPLUS = "IMAP4rev1 AUTH=PLAIN UIDPLUS"
SERVERS = [WITH_MOVE, ONLY_MOVE, ONLY_UIDPLUS]
MAIL = {
    "INBOX": [
        (letter("baking", 90), "\\Seen", "\\Answered", "$Forwarded"),
        (letter("football", 90), "\\Deleted"),
        (letter("astronomy", 90), "\\Flagged"),
        letter("baking", 91),
    ],
    "Küche": [*(letter("baking", n) for n in range(4)), (letter("baking", 5), "\\Deleted")],
    "INBOX.Stars": [letter("astronomy", n) for n in range(4)],
    "Posted": [letter("baking", n) for n in range(10, 16)],
}
TARGETS = {"baking 90": "Küche", "baking 91": "Küche", "astronomy 90": "INBOX/Stars"}


@pytest.fixture
def filled(open_library, new_account):
    def made(*settings):
        account, library = new_account(*settings), open_library()
        account.deliver(MAIL)
        add_account(library, account)
        return library, account

    return made


def plan_of(library, account):
    known = places(library)
    return library.plan_moves({known[t][0]: f"{account.url}/{to}" for t, to in TARGETS.items()})


def everything(contents):
    return sorted(message for messages in contents.values() for message in messages)


def subjects(contents, folder):
    return {re.search(rb"Subject: (.*)\r", one[0])[1].decode() for one in contents[folder]}


def test_the_inbox_is_filed_by_the_accounts_own_folders(filled, tmp_path):
    library, account = filled()
    (tmp_path / "other" / "Baking").mkdir(parents=True)
    library.add(tmp_path / "other")
    assert library.incoming().waiting == 3
    for found in (
        library.suggest([f"{account.url}/inbox"], account.url),
        library.suggest_anywhere(),
    ):
        names = {one.title: [os.path.basename(f.folder) for f in one.folders] for one in found}
        assert names == {
            "baking 90": ["Küche", "Stars"],
            "baking 91": ["Küche", "Stars"],
            "astronomy 90": ["Stars", "Küche"],
        }
    before = account.contents()
    plan = library.plan_filing([f"{account.url}/INBOX"], account.url, everything=True)
    assert len(plan.moves) == 3 and account.contents() == before


@pytest.mark.parametrize("capabilities", SERVERS)
def test_filing_undo_and_redo_keep_every_message_and_flag(filled, capabilities):
    library, account = filled(capabilities)
    before, known = account.contents(), places(library)
    assert len(library.file(plan_of(library, account)).moves) == 3
    filed = account.contents()
    assert everything(filed) == everything(before)
    assert subjects(filed, "INBOX") == {"football 90"}
    assert {"baking 90", "baking 91"} < subjects(filed, "Küche")
    moved = {title: (known[title][0], f"{account.url}/{to}") for title, to in TARGETS.items()}
    assert places(library) == known | moved

    sent = len(account.relay.commands)
    change = library.sync()
    assert (change.added, change.updated, change.removed) == (0, 0, 0)
    assert not any("BODY" in command for command in account.relay.commands[sent:])
    library.undo()
    assert (account.contents(), places(library)) == (before, known)
    library.redo()
    assert account.contents() == filed
    assert not any(re.match("EXPUNGE|CLOSE", command) for command in account.relay.commands)


def test_of_a_message_in_two_folders_only_the_one_in_the_inbox_moves(filled):
    library, account = filled()
    account.deliver({"All Mail": [letter("baking", 91)], "Zoo": [letter("baking", 91)]})
    library.file(library.plan_filing([f"{account.url}/INBOX"], account.url, everything=True))
    after = account.contents()
    assert subjects(after, "INBOX") == {"football 90"}
    assert subjects(after, "All Mail") == {"baking 91"}
    assert sum(b"baking91" in content for content, *_ in everything(after)) == 3


def test_topics_become_folders_on_the_server(open_library, account):
    account.deliver({"INBOX": [letter(on, n) for on in ("baking", "football") for n in range(8)]})
    library, before = open_library(), account.contents()
    add_account(library, account)
    library.file(library.plan_filing([f"{account.url}/INBOX"], account.url, True, True))
    after = account.contents()
    assert len(after) > 1 and "INBOX" not in after and everything(after) == everything(before)


def test_without_move_and_uidplus_filing_is_refused(filled):
    library, account = filled("IMAP4rev1 AUTH=PLAIN")
    before = account.contents()
    with pytest.raises(DocgroveError, match="neither MOVE nor UIDPLUS"):
        library.file(plan_of(library, account))
    assert account.contents() == before and not library.status().undo


@pytest.mark.parametrize(
    ("capabilities", "commands"),
    [
        (WITH_MOVE, ["SELECT", "UID MOVE"]),
        (ONLY_MOVE, ["UID MOVE", "UID FETCH"]),
        (ONLY_UIDPLUS, ["UID COPY", "UID STORE", "UID EXPUNGE"]),
    ],
)
def test_a_cut_at_any_command_is_undone_whole(filled, capabilities, commands):
    library, account = filled(capabilities)
    before, known = account.contents(), places(library)
    for command in commands:
        for answered in (False, True):
            account.relay.cut_at(command, answered=answered)
            with pytest.raises(DocgroveError, match="was lost"):
                library.file(plan_of(library, account))
            if answered:
                library.sync()
                assert everything(account.contents()) == everything(before)
            if library.status().undo:
                assert not library.step(undo=True)
            assert (account.contents(), places(library)) == (before, known), (command, answered)

            library.file(plan_of(library, account))
            account.relay.cut_at(command, answered=answered)
            with pytest.raises(DocgroveError, match="was lost"):
                library.undo()
            library.undo()
            assert (account.contents(), places(library)) == (before, known), (command, answered)


@pytest.mark.parametrize(
    ("capabilities", "command"), [(WITH_MOVE, "UID MOVE"), (ONLY_UIDPLUS, "UID STORE")]
)
def test_a_kill_during_filing_or_undo_loses_nothing(filled, capabilities, command, tmp_path):
    library, account = filled(capabilities)
    (tmp_path / "secret").write_text(PASSWORD, encoding="utf-8")
    library.sign_in(account.url, Login(password_command=f"cat {tmp_path / 'secret'}"))
    before, known = account.contents(), places(library)

    def killed(*arguments):
        program = [sys.executable, "-c", "from docgrove.main import main; main()"]
        with subprocess.Popen([*program, "--library", library.folder, *arguments]) as process:
            account.relay.cut_at(command, answered=True, then=process.kill)
        assert process.returncode == -signal.SIGKILL

    killed("file", "--id", str(known["baking 90"][0]), "--to", f"{account.url}/Küche", "--apply")
    library.sync()
    assert everything(account.contents()) == everything(before)
    assert "baking 90" in subjects(account.contents(), "Küche")
    killed("undo")
    library.undo()
    assert (account.contents(), places(library)) == (before, known)


def test_undo_finds_what_was_read_meanwhile_and_names_what_is_gone(filled):
    library, account = filled()
    library.file(plan_of(library, account))
    with account.client("INBOX.Stars") as client:
        client.move(client.search("FLAGGED"), "Posted")
        client.select_folder("Küche")
        client.add_flags(client.search(), ["\\Seen"])
    library.sync()
    [stayed] = library.step(undo=True)
    assert "no longer in that folder" in stayed.reason
    assert subjects(account.contents(), "INBOX") == {"baking 90", "baking 91", "football 90"}


def test_a_plan_from_before_a_new_uidvalidity_moves_nothing(filled):
    library, account = filled()
    plan = library.plan_moves({places(library)["baking 0"][0]: f"{account.url}/Posted"})
    with account.client() as client:
        client.delete_folder("Küche")
    account.deliver({"Küche": [letter("football", 7)]})
    before = account.contents()
    [stayed] = library.file(plan).skipped
    assert "numbered Küche anew" in stayed.reason and account.contents() == before


@pytest.mark.parametrize("prefix", ["", "INBOX."])
def test_a_new_folder_is_made_and_subscribed(open_library, new_account, prefix):
    library, account = open_library(), new_account("", prefix)
    account.deliver({"INBOX": [letter("baking", 0), letter("baking", 1)]})
    add_account(library, account)
    library.file(
        library.plan_moves({1: f"{account.url}/Küche/v1.2", 2: f"{account.url}/{prefix}A.B"})
    )
    assert set(account.contents()) == {f"{prefix}Küche.v1_2", f"{prefix}A.B"}
    with account.client() as client:
        assert {name for *_, name in client.list_sub_folders()} >= set(account.contents())
    assert library.sync().removed == 0
    library.undo()
    assert set(account.contents()) == {"INBOX"}


def test_nothing_crosses_between_an_account_and_the_disk_or_goes_to_trash(filled, tmp_path):
    library, account = filled()
    (tmp_path / "note.txt").write_text("A note on bread.")
    library.add(tmp_path / "note.txt")
    message = places(library)["baking 90"][0]
    [note] = library.search("note").ids
    for moves in ({message: str(tmp_path)}, {message: account.url}, {note: f"{account.url}/Küche"}):
        plan = library.plan_moves(moves)
        assert not plan.moves and "account" in plan.skipped[0].reason
    with pytest.raises(DocgroveError, match="could not undo"):
        library.plan_moves({message: f"{account.url}/Trash"})
