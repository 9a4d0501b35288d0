from PySide6.QtTest import QTest

from benchmarks.driving import dialog, settle
from tests.dovecot import HOST, PASSWORD, letter
from tests.gui.looking import confirm, menu_action, places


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


def test_the_form_explains_gmail_and_outlook_as_they_are_typed(launch):
    form = open_form(launch())
    QTest.keyClicks(form.user, "ana@gmail.com")
    assert form.server.text() == "imap.gmail.com" and "app password" in form.advice.text()
    form.user.clear()
    QTest.keyClicks(form.user, "ana@hotmail.com")
    assert "only OAuth" in form.problem.text() and not form.proceed.isEnabled()
