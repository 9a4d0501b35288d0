from PySide6.QtTest import QTest

from benchmarks.driving import click_place, dialog, settle
from docgrove.gui.scope import Shelf
from tests.dovecot import HOST, PASSWORD, letter
from tests.gui.looking import confirm, follow, menu_action, places


def open_form(window):
    menu_action(window, "File", "Add a mail account…").trigger()
    return dialog(window)


def fill_in(form, account, password):
    form.user.setText(account.user)
    form.server.setText(f"{HOST}:{account.relay.port}")
    form.password.setText(password)
    form.ca_file.setText(account.server.ca_file)
    form.proceed.click()


def test_an_account_is_added_checked_for_mail_and_removed(launch, account, passwords):
    account.deliver({"INBOX": [letter("baking", number) for number in range(3)]})
    window = launch()
    form = open_form(window)
    fill_in(form, account, "wrong")
    settle(window)
    assert form.isVisible() and "did not accept the password" in form.problem.text()
    fill_in(form, account, PASSWORD)
    settle(window)
    assert places(window)["All documents"] == 3

    check = window.workspace.sources.mail_check
    account.deliver({"INBOX": [letter("baking", 3)]})
    check.timeout.emit()
    settle(window)
    assert places(window)["All documents"] == 4

    passwords.update(dict.fromkeys(passwords, "stale"))
    check.timeout.emit()
    settle(window)
    assert window.workspace.failure.isVisible() and not check.isActive()

    menu_action(window, "File", "Sources…").trigger()
    sources = dialog(window)
    assert sources.sign_in.isVisible()
    sources.remove.click()
    confirm(window)
    settle(window)
    assert not passwords and not window.workspace.browser.snapshot.status.documents


def test_its_inbox_is_filed_on_the_server_and_undone(launch, account):
    folders = {"Food: bread": "baking", "Sky": "astronomy"}
    account.deliver({name: [letter(on, n) for n in range(6)] for name, on in folders.items()})
    account.deliver({"INBOX": [letter("baking", 9)]})
    before, window = account.contents(), launch()
    fill_in(open_form(window), account, PASSWORD)
    settle(window)
    click_place(window, Shelf.INBOX)
    inbox = window.workspace.centre.filing.inbox
    [one] = inbox.rows.suggestions
    inbox.choose({one.id: one.folders[0].folder})
    inbox.file.click()
    preview = dialog(window)
    cells = [preview.table.model().index(0, column).data() for column in (0, 1)]
    assert (cells, preview.proceed.text()) == (["baking 9", "Food: bread"], "Move 1 message")
    confirm(window)
    assert len(account.contents()["Food: bread"]) == 7
    follow(window, "Undo")
    settle(window)
    assert account.contents() == before


def test_a_command_takes_the_place_of_a_password_that_was_typed(
    launch, account, passwords, tmp_path
):
    account.deliver({"INBOX": [letter("baking", 1)]})
    (tmp_path / "password").write_text(PASSWORD, encoding="utf-8")
    window = launch()
    form = open_form(window)
    form.command.setText(f"cat '{tmp_path}/password'")
    fill_in(form, account, "typed before")
    settle(window)
    assert places(window)["All documents"] == 1 and not passwords


def test_the_form_explains_gmail_and_outlook_as_they_are_typed(launch):
    form = open_form(launch())
    QTest.keyClicks(form.user, "ana@gmail.com")
    assert form.server.text() == "imap.gmail.com" and "app password" in form.advice.text()
    form.user.clear()
    QTest.keyClicks(form.user, "ana@hotmail.com")
    assert "only OAuth" in form.problem.text() and not form.proceed.isEnabled()
