import re
from email.message import EmailMessage

import pytest
import trustme

from docgrove.engine.records import Login, Source
from docgrove.engine.runtime.errors import DocgroveError, PasswordWanted
from tests.dovecot import PASSWORD, add_account, letter, places

MAIL = {
    "INBOX": [letter("baking", 0), (letter("baking", 1), "\\Flagged", "$Work")],
    "Büro.Q1: Sterne": [(letter("astronomy", 0), "\\Seen"), letter("astronomy", 1)],
    "cur": [letter("football", 0)],
    "Cur": [letter("football", 1)],
}


@pytest.fixture
def library(open_library, account):
    account.deliver(MAIL)
    library = open_library()
    assert add_account(library, account).added == 6
    return library


def downloads(account):
    return [command for command in account.relay.commands if "BODY" in command]


def test_reading_changes_no_flag(open_library, account):
    account.deliver(MAIL | {"Old": [(letter("football", 2), "\\Deleted")]})
    before = account.contents()
    add_account(open_library(), account)
    assert account.contents() == before
    harmless = r"CAPABILITY|AUTHENTICATE|LIST|NAMESPACE|STATUS|EXAMINE|UID (SEARCH|FETCH)|LOGOUT"
    assert all(re.match(harmless, command) for command in account.relay.commands)
    assert all("BODY.PEEK[]" in command for command in downloads(account))


def test_folders_keep_their_names_and_levels(library, account):
    folders = {url.removeprefix(account.url) for _, url in places(library).values()}
    assert folders == {"/INBOX", "/Büro/Q1: Sterne", "/cur", "/Cur"}
    paths = {entry.path.casefold().rpartition("cur")[0] for entry in library.entries(range(1, 7))}
    assert len(paths) == 4


def test_mail_is_found_read_and_exported_offline(open_library, account, tmp_path):
    sent = EmailMessage()
    sent["From"], sent["Subject"] = "ana@example.org", "Minutes"
    sent.set_content("They are attached.")
    sent.add_attachment(b"The zeppelin is repaired.", "text", "plain", filename="minutes.txt")
    account.deliver({"INBOX": [sent.as_bytes()]})
    library = open_library()
    add_account(library, account)
    account.relay.close()
    with pytest.raises(DocgroveError, match="cannot be reached"):
        library.sync()
    [hit] = library.search("zeppelin").ids
    assert library.original(hit) == ("minutes.txt", b"The zeppelin is repaired.")
    assert library.export(tmp_path / "out", "mbox").files


def test_only_what_is_new_is_fetched(library, account):
    account.relay.commands.clear()
    assert library.sync().added == 0
    assert not any(command.startswith(("EXAMINE", "UID")) for command in account.relay.commands)
    account.deliver({"INBOX": [letter("baking", 2)]})
    assert library.sync().added == 1
    assert downloads(account) == ["UID FETCH 3 (BODY.PEEK[] INTERNALDATE)"]


@pytest.mark.parametrize("capabilities", ["", "IMAP4rev1 AUTH=PLAIN"])
def test_what_another_program_does_is_followed(open_library, new_account, capabilities):
    account = new_account(capabilities)
    account.deliver(MAIL)
    library = open_library()
    add_account(library, account)
    before = places(library)
    with account.client("INBOX") as client:
        client.add_flags([1], ["\\Seen"])
    account.relay.commands.clear()
    library.sync()
    assert library.entries([before["baking 0"][0]])[0].path.endswith("!2,S")
    assert not downloads(account)

    with account.client("INBOX") as client:
        client.copy([2], "cur")
        client.delete_messages([2])
        client.expunge()
        client.rename_folder("Büro.Q1: Sterne", "Stars")
        client.delete_folder("Cur")
    change = library.sync()
    assert (change.added, change.removed) == (0, 1)
    after = places(library)
    assert after["baking 1"] == (before["baking 1"][0], f"{account.url}/cur")
    assert after["astronomy 0"] == (before["astronomy 0"][0], f"{account.url}/Stars")
    assert not list(library.folder.rglob("Büro"))


def test_a_changed_uidvalidity_is_told_and_loses_nothing(library, account):
    before = places(library)
    library.teach("Mine", [before["football 0"][0]])
    tree = library.tree()
    with account.client() as client:
        client.delete_folder("cur")
    account.deliver({"cur": MAIL["cur"]})
    change = library.sync()
    assert "UIDVALIDITY" in change.notices[0] and (change.added, change.removed) == (0, 0)
    assert (places(library), library.tree()) == (before, tree)


def test_a_connection_lost_at_any_point_loses_nothing(library, account):
    before = places(library)
    with account.client() as client:
        client.rename_folder("Cur", "Zoo")
    account.deliver({"INBOX": [letter("baking", 2)]})
    for command in (
        "AUTHENTICATE",
        "LIST",
        "STATUS",
        "UID SEARCH",
        "UID FETCH.*BODY",
        'EXAMINE "Zoo',
    ):
        account.relay.cut_at(command, answered=True)
        with pytest.raises(DocgroveError, match=r"connection to .* was lost"):
            library.sync()
        assert before["football 1"][0] == places(library)["football 1"][0]
    library.sync()
    after = places(library)
    assert len(after) == 7 and after["football 1"] == (
        before["football 1"][0],
        f"{account.url}/Zoo",
    )


def test_a_wrong_password_holds_up_no_other_source(library, account, passwords, tmp_path):
    (tmp_path / "notes").mkdir()
    library.add(tmp_path / "notes")
    (tmp_path / "notes" / "a.txt").write_text("A note on zeppelins.")
    passwords.update(dict.fromkeys(passwords, "stale"))
    with pytest.raises(PasswordWanted, match=r"did not accept the password.*Authentication failed"):
        library.sync()
    assert library.status().documents == 7 and not library.status().unfinished


def test_a_failed_sign_in_is_not_remembered(open_library, account, passwords, tmp_path):
    library = open_library()
    trustme.CA().cert_pem.write_to_path(tmp_path / "other.pem")
    for ca_file in (None, str(tmp_path / "other.pem")):
        with pytest.raises(DocgroveError, match=r"certificate of .* cannot be trusted"):
            library.sign_in(account.url, Login(PASSWORD, ca_file=ca_file))
    with pytest.raises(DocgroveError, match="holds no certificate"):
        library.sign_in(account.url, Login(PASSWORD, ca_file=__file__))
    assert not account.relay.commands
    with pytest.raises(PasswordWanted):
        library.sign_in(account.url, Login("wrong", ca_file=account.server.ca_file))
    assert not passwords and not library.status().sources


def test_a_certificate_for_another_host_is_refused(library, account):
    account.server.authority.issue_cert("other.example").configure_cert(account.relay.tls)
    account.relay.commands.clear()
    with pytest.raises(DocgroveError, match=r"cannot be trusted.*mismatch"):
        library.sync()
    assert not account.relay.commands and library.status().documents == 6


def test_spam_trash_and_patterns_are_not_even_fetched(open_library, account):
    folders = ["INBOX", "Unwanted", "Trash", "Trash.Old", "Private.Diary"]
    account.deliver({name: [letter("baking", number)] for number, name in enumerate(folders)})
    library = open_library()
    assert add_account(library, account, leave_out=("private",)).added == 1
    assert len(downloads(account)) == 1
    assert library.add(Source(account.url, spam_and_trash=True)).added == 4
    assert library.add(Source(account.url)).removed == 3


def test_a_servers_prefix_is_no_folder(open_library, new_account):
    account = new_account(prefix="INBOX.")
    account.deliver({"INBOX.Work": [letter("baking", 0)]})
    library = open_library()
    add_account(library, account)
    assert places(library) == {"baking 0": (1, f"{account.url}/Work")}
