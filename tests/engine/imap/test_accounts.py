import platformdirs
import pytest

from tests.dovecot import add_account, letter, places, traces

SECRET = letter("football", 0) + b"The zeppelin leaves at dawn.\r\n"


@pytest.fixture
def library(open_library, account):
    account.deliver({"INBOX": [letter("baking", 0)], "Club.Away": [SECRET]})
    library = open_library()
    add_account(library, account)
    assert traces(library.folder, "zeppelin")
    return library


def test_a_removed_message_is_erased_and_stays_out_wherever_it_goes(library, account):
    before = account.contents()
    library.remove(ids=[places(library)["football 0"][0]])
    assert not traces(library.folder, "zeppelin") and account.contents() == before
    assert [item.rule for item in library.status().left_out] == ["removed by you"]
    with account.client("Club.Away") as client:
        client.add_flags([1], ["\\Seen"])
        account.relay.commands.clear()
        library.add(account.url)
        assert not any("FETCH" in command for command in account.relay.commands)
        client.move([1], "INBOX")
    assert library.sync().added == 0
    assert not traces(library.folder, "zeppelin")
    assert library.add(f"{account.url}/INBOX/;UID=2").added == 1


def test_a_message_in_two_folders_counts_once_and_is_erased_from_both(library, account):
    account.deliver({"All Mail": [SECRET]})
    assert library.sync().added == 0
    library.remove(ids=[places(library)["football 0"][0]])
    assert not traces(library.folder, "zeppelin")
    assert library.sync().added == 0


def test_a_removed_folder_is_erased_and_not_fetched_until_it_is_added(library, account):
    assert library.remove([f"{account.url}/Club"]).removed == 1
    account.deliver({"Club.Away": [letter("football", 1)]})
    assert library.sync().added == 0
    assert not traces(library.folder, "zeppelin") and not traces(library.folder, "football1")
    assert library.add(f"{account.url}/Club").added == 2


def test_a_message_deleted_on_the_server_is_erased(library, account):
    with account.client("Club.Away") as client:
        client.delete_messages([1])
        client.expunge()
    assert library.sync().removed == 1
    assert not traces(library.folder, "zeppelin")


def test_an_account_is_no_part_of_a_source_that_holds_the_library(library, account, tmp_path):
    before = places(library)
    (tmp_path / "note.txt").write_text("A note.")
    library.add(tmp_path)
    assert len(library.folders().tree.groups) == 2
    assert library.remove([tmp_path]).removed == 1
    account.deliver({"INBOX": [letter("baking", 1)]})
    assert library.sync().added == 1 and before.items() < places(library).items()


def test_a_removed_account_leaves_nothing_behind(library, account, passwords):
    before = account.contents()
    library.remove(ids=[places(library)["baking 0"][0]])
    assert library.remove([account.url]).removed == 1
    connections = account.relay.connections
    library.sync()
    assert account.relay.connections == connections and account.contents() == before
    assert not (traces(library.folder, "zeppelin") or traces(library.folder, account.user))
    assert not traces(platformdirs.user_config_path("docgrove", False), account.url)
    assert not passwords and not library.status().sources
