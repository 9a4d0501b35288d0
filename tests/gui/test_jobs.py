"""The three jobs of docs/guide.md, each from first launch to export."""

import csv
import mailbox
import shutil

from PySide6.QtCore import Qt

from benchmarks.driving import click_place, dialog, drop_files, search, settle
from docgrove.gui.scope import Shelf
from docgrove.resources import SAMPLE_LIBRARY
from tests import writing
from tests.gui import looking
from tests.gui.looking import confirm, control, export, groups, places, press, select, titles


def test_organising_a_personal_library(launch, tmp_path):
    papers = shutil.copytree(SAMPLE_LIBRARY, tmp_path / "papers")
    before = {file.name: file.read_bytes() for file in papers.iterdir()}
    window = launch(remote=True)
    space = window.workspace
    assert space.welcome.isVisible()

    space.welcome.add.click()
    looking.choose_path(window, papers)
    assert places(window)["All documents"] == 57
    assert len(groups(window)) >= 4

    select(window, titles(window).index("A plain white loaf"))
    assert space.preview.pages.isVisible()
    assert not space.preview.pages.images[0][1].isNull()
    assert space.preview.heading.reason.text()

    looking.drag_selection(window, space.sidebar.tree.findItems("New group…", Qt.MatchExactly)[0])
    dialog(window).name.setText("My baking")
    confirm(window)
    assert space.centre.details.title.text() == "My baking"
    assert "Why is my bread so dense?" in titles(window)
    assert "How to change a wheel" not in titles(window)

    window.commands.review.trigger()
    doubtful = dialog(window).waiting[0][0]
    dialog(window).no.click()
    dialog(window).reject()
    assert doubtful.title not in titles(window)
    size = places(window)["My baking"]

    window.close()
    window.wait_until_closed()
    window = launch(remote=True)
    assert places(window)["My baking"] == size

    promised = export(window, tmp_path / "out", "Folders of copies")
    assert len(promised) == 57
    assert all((tmp_path / "out" / name).is_file() for name in promised)
    loaf = tmp_path / "out" / "My baking" / "A plain white loaf.pdf"
    assert loaf.read_bytes() == before[loaf.name]
    assert {file.name: file.read_bytes() for file in papers.iterdir()} == before


def test_sorting_a_mail_folder(launch, tmp_path):
    senders = {"baking": "Bakery <oven@example.org>", "astronomy": "Observatory <sky@example.org>"}
    messages = [
        writing.message(
            f"{subject} {number}",
            writing.prose(subject, number),
            id_=f"{subject}{number}",
            replies_to=f"{subject}0" if number in (1, 2) else None,
            day=number + 1,
            sender=senders.get(subject, "accounts@example.org"),
            more="X-Gmail-Labels: Money" * (subject == "tax" and number < 4),
        )
        for subject in ("baking", "astronomy", "tax")
        for number in range(8)
    ]
    (tmp_path / "Inbox").write_text(writing.mailbox(messages))
    window = launch(remote=True)
    space = window.workspace
    drop_files(window, tmp_path / "Inbox")
    settle(window)
    assert places(window)["All documents"] == 24
    assert len(titles(window)) == 18

    looking.filter_by(window, "Person", "Bakery")
    assert titles(window) == [f"baking {number}" for number in (7, 6, 5, 4, 3, 2)]
    select(window, 5)
    press(window, Qt.Key_Right)
    assert titles(window)[5:] == ["baking 2", "baking 1", "baking 0"]
    assert space.preview.heading.facts[0].text() == "From Bakery <oven@example.org>"
    assert space.preview.related.kinds.tabText(0) == "Thread 3"
    space.centre.filters.clear()

    control(window, Qt.Key_N)
    dialog(window).mail_label.setCurrentText("Money")
    confirm(window)
    assert places(window)["Money"] == 8

    window.commands.export.trigger()
    settle(window)
    form = dialog(window).form.currentText()
    assert "Thunderbird" in form
    dialog(window).reject()
    export(window, tmp_path / "out", form)
    money = mailbox.mbox(tmp_path / "out" / "Money", create=False)
    assert sorted(each["Subject"] for each in money) == [f"tax {number}" for number in range(8)]
    money.close()


def test_browsing_search_results(launch, tmp_path):
    window = launch(remote=True)
    window.workspace.welcome.sample.click()
    settle(window)
    space = window.workspace
    library = places(window)

    search(window, "jagaur")
    assert places(window)["All results"] == 12
    looking.follow(window, "Search as typed")
    assert (space.search.text(), titles(window)) == ('"jagaur"', [])
    looking.follow(window, "jaguar")
    assert space.search.text() == '"jaguar"'
    assert places(window)["All results"] == 12
    topics = []
    for group in groups(window):
        click_place(window, group.id)
        topics.append(set(titles(window)))
    senses = "Buying a Jaguar XJ6", "Looking back at Mac OS X Jaguar", "Leopard, jaguar or cheetah?"
    assert [len(topic.intersection(senses)) for topic in topics] == [1, 1, 1]

    click_place(window, Shelf.ALL)
    select(window, titles(window).index(senses[2]))
    marked = space.preview.text.editor.extraSelections()
    assert {mark.cursor.selectedText().lower() for mark in marked} <= {"jaguar", "jaguars"}
    assert space.preview.hits.text().strip() == f"1 of {len(marked)}"
    window.commands.previous_hit.trigger()
    assert space.preview.hits.text().strip() == f"{len(marked)} of {len(marked)}"

    select(window, titles(window).index("The jaguar, great cat of the Americas"))
    assert space.preview.pages.isVisible()
    assert space.preview.pages.hits

    export(window, tmp_path / "out", "A spreadsheet (CSV)")
    with (tmp_path / "out" / "Docgrove.csv").open(encoding="utf-8-sig", newline="") as table:
        rows = list(csv.reader(table))[1:]
    assert len(rows) == 12
    assert {row[0] for row in rows} == {group.label for group in groups(window)}

    window.commands.end_search.trigger()
    settle(window)
    assert places(window) == library
