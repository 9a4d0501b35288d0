from benchmarks.driving import dialog, drop_files, search, settle
from tests.gui.looking import export
from tests.writing import mailbox, message, prose, write_old


def open_form(window):
    window.commands.export.trigger()
    settle(window)
    return dialog(window)


def test_it_opens_on_thunderbirds_local_folders_and_then_on_the_last_export(launch, tmp_path):
    local = tmp_path / "profile" / "Mail" / "Local Folders"
    mail = [message(f"Tax {n}", prose("tax", n), f"tax{n}") for n in range(4)]
    write_old(local / "Archive", mailbox(mail))
    write_old(local / "Archive.msf", "// <!-- <mdb:mork:z v='1.4'/> -->")
    write_old(local / "Drafts", "")
    window = launch()
    drop_files(window, tmp_path / "profile")
    settle(window)
    form = open_form(window)
    assert (form.order().kind, form.order().destination) == ("mbox", local)
    assert "will be written" in form.outcome.text() and "Left behind" not in form.outcome.text()
    form.form.setCurrentText("Folders of copies")
    assert form.order().destination != local
    form.reject()

    export(window, tmp_path / "out", "Mail folders for Dovecot (Maildir)")
    form = open_form(window)
    assert (form.order().kind, form.order().destination) == ("maildir", tmp_path / "out")
    assert "Already there: 4 documents" in form.outcome.text()
    form.reject()

    search(window, "tax")
    assert open_form(window).order().destination != tmp_path / "out"
