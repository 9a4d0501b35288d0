import pytest
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtTest import QTest

from benchmarks.driving import click_place, dialog, drop, search, settle
from docgrove.engine.library.library import Library
from docgrove.gui.panes.group_tree import GROUP_TYPE
from tests.gui import looking
from tests.gui.looking import confirm, control, file_names, groups, places, press, select
from tests.writing import message, prose


def sizes(window):
    return sorted(group.size for group in groups(window))


def test_edits_by_keyboard_are_undone_and_redone(window):
    first, second, _ = groups(window)
    click_place(window, first.id)
    press(window, Qt.Key_F2)
    QTest.keyClicks(dialog(window).name, "Kept\r")
    settle(window)
    assert places(window)["Kept"] == 8

    window.commands.move.trigger()
    QTest.keyClicks(dialog(window).wanted, f"{second.label}\r")
    settle(window)
    assert (places(window)["Kept"], places(window)[second.label]) == (7, 9)

    window.workspace.search.setFocus()
    assert window.commands.undo.text() == "&Undo move"
    control(window, Qt.Key_Z)
    control(window, Qt.Key_Z)
    assert places(window)[first.label] == 8
    assert not window.commands.undo.isEnabled()
    window.commands.redo.trigger()
    settle(window)
    assert "Kept" in places(window)


def test_dragging_moves_documents_and_merges_groups(window):
    first, second, third = groups(window)
    tree = window.workspace.sidebar.tree
    click_place(window, first.id)
    select(window, 0)
    looking.drag_selection(window, tree.item_of(second.id))
    assert sizes(window) == [7, 8, 9]
    looking.follow(window, "Undo")

    load = QMimeData()
    load.setData(GROUP_TYPE, str(first.id).encode())
    drop(tree.viewport(), load, tree.visualItemRect(tree.item_of(third.id)).center())
    settle(window)
    assert sizes(window) == [8, 16]
    assert window.workspace.centre.details.title.text() == third.label

    window.commands.split.trigger()
    settle(window)
    assert len(groups(window)) > 2
    assert max(sizes(window)) < 16


def test_keywords_teach_a_group_that_can_be_deleted(window):
    window.commands.new_group.trigger()
    assert not dialog(window).proceed.isEnabled()
    dialog(window).name.setText("  Night   sky ")
    dialog(window).keywords.setText("telescope, comet")
    confirm(window)
    assert sorted(file_names(window)) == [f"astronomy-{number}.txt" for number in range(8)]
    assert places(window)["Night sky"] == 8

    window.commands.reject.trigger()
    settle(window)
    assert places(window)["Night sky"] < 8
    window.commands.delete_group.trigger()
    settle(window)
    assert "Night sky" not in places(window)


def test_a_topic_of_a_search_is_kept_as_a_group(window):
    search(window, "oven OR comet")
    topic = groups(window)[0]
    click_place(window, topic.id)
    window.commands.keep_as_group.trigger()
    confirm(window)
    assert not window.workspace.search.text()
    assert set(topic.members()) <= set(next(g for g in groups(window) if g.taught).members())


def test_the_slider_changes_how_many_groups_the_top_level_has(window):
    window.commands.regroup.trigger()
    dialog(window).groups.setValue(6)
    confirm(window)
    assert len(groups(window)) == 6
    control(window, Qt.Key_BracketLeft)
    assert len(groups(window)) < 6
    control(window, Qt.Key_BracketRight)
    assert len(groups(window)) == 6


def test_an_ontology_gives_concepts_to_browse_by(window, tmp_path):
    (tmp_path / "terms.txt").write_text("Hobbies\n  Sourdough\n  Telescope\n")
    window.commands.use_ontology.trigger()
    looking.choose_path(window, tmp_path / "terms.txt")
    control(window, Qt.Key_7)
    outline = window.workspace.browser.scope.outline
    assert {"Sourdough", "Telescope"} <= {group.label for group in outline.groups.values()}
    assert not window.commands.rename.isEnabled()
    assert window.commands.drop_ontology.isEnabled()


def test_groups_keep_their_colours_when_a_move_changes_their_order(window):
    def colours():
        item_of = window.workspace.sidebar.tree.item_of
        return {each.id: item_of(each.id).icon(0).pixmap(16).toImage() for each in groups(window)}

    before, (first, *_, last) = colours(), groups(window)
    window.workspace.organiser.move(first.members()[:3], last.id)
    settle(window)
    assert groups(window)[0].id == last.id
    assert colours() == before


def test_a_group_is_made_inside_another_and_taken_out_again(window):
    for name, keywords, action in (
        ("Hobbies", "dough", "new_group"),
        ("Sky", "comet", "new_inside"),
    ):
        getattr(window.commands, action).trigger()
        dialog(window).name.setText(name)
        dialog(window).keywords.setText(keywords)
        confirm(window)
    assert (places(window)["Hobbies"], places(window)["Sky"]) == (16, 8)
    assert "Also moved: 8 from" in window.workspace.status.message.text()
    window.commands.nest.trigger()
    confirm(window)
    assert (places(window)["Hobbies"], places(window)["Sky"]) == (8, 8)


@pytest.mark.parametrize("kind", ["sender", "list"])
def test_after_a_drag_one_click_always_puts_that_mail_there(window, papers, kind):
    def send(number, subject):
        text = prose(subject, 50 + number)
        mail = message(
            f"Note {number}",
            text,
            f"m{number}",
            sender="Ana <ana@club.example>",
            more="List-Id: <news.club.example>",
        )
        (papers / f"{number}.eml").write_text(mail)
        window.commands.sync.trigger()
        settle(window)

    send(0, "baking")
    send(1, "football")
    search(window, "from:ana")
    ids = window.workspace.browser.scope.search.results.ids
    window.workspace.search.clear()
    settle(window)
    target = next(group for group in groups(window) if not set(ids) & set(group.members()))
    window.workspace.organiser.move([ids[0]], target.id)
    settle(window)
    looking.follow(window, f"Always put this {kind} here")
    send(2, "baking")
    assert places(window)[target.label] == 11

    click_place(window, target.id)
    window.commands.remove_rule.trigger()
    confirm(window)
    assert places(window)[target.label] == 9


def test_a_search_is_kept_as_a_rule(window):
    search(window, "name:baking-3")
    window.commands.keep_as_group.trigger()
    dialog(window).name.setText("Just this")
    confirm(window)
    assert file_names(window) == ["baking-3.txt"]


def test_rename_offers_five_other_names(window):
    first = groups(window)[0]
    click_place(window, first.id)
    press(window, Qt.Key_F2)
    settle(window)
    others = dialog(window).others
    assert others.count() == 5
    assert dialog(window).name.text() == first.label
    chosen = others.item(1).text()
    QTest.mouseClick(
        others.viewport(), Qt.LeftButton, pos=others.visualItemRect(others.item(1)).center()
    )
    dialog(window).proceed.click()
    settle(window)
    assert places(window)[chosen] == first.size


def test_the_groups_menu_gets_a_split_ready_only_where_one_is_offered(window, monkeypatch):
    prepared, prepare = [], Library.prepare_split
    monkeypatch.setattr(Library, "prepare_split", lambda self: prepared.append(prepare(self)))
    assert not looking.menu_action(window, "Groups", "Split").isEnabled()
    click_place(window, (before := groups(window))[0].id)
    looking.menu_action(window, "Groups", "Split").trigger()
    settle(window)
    assert len(prepared) == 1
    assert len(groups(window)) > len(before)
