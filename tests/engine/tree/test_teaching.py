"""Taught groups hold still, nest and follow rules. Tags and saved searches lie across them."""

from pathlib import Path

import pytest

from docgrove.engine.runtime.errors import DocgroveError, WrongCall
from docgrove.engine.store.folder import DATABASE
from tests.writing import home_of, ids_by_name, message, prose, top_of, write_library

ANA = "from:ana@bank.example"


@pytest.fixture
def files(tmp_path):
    files = write_library(tmp_path / "files", each=12)
    for number, subject in enumerate(("baking", "football")):
        from_ana(files, number, subject)
    return files


def from_ana(files, number, subject):
    text = message(
        f"No. {number}", prose(subject, 40 + number), f"m{number}", sender="ana@bank.example"
    )
    (files / f"ana-{number}.eml").write_text(text)


def called(tree, label):
    (group,) = (group for group in tree.walk() if group.label == label and group.taught)
    return group


def homes(tree):
    return {id_: group.id for group in tree.walk() for id_ in group.documents}


def test_a_drag_moves_nothing_else_and_sorts_nothing(library, ids):
    before = library.teach("Bread", [ids["baking-0.txt"]])
    bread = called(before, "Bread").id
    after = library.move([ids["football-0.txt"]], bread)
    assert homes(after) == homes(before) | {ids["football-0.txt"]: bread}
    assert after.moved == ()
    assert homes(library.regroup()) == homes(after)


def test_teaching_says_what_else_moved(library, ids):
    topic = top_of(library.tree(), ids["astronomy-0.txt"])
    tree = library.teach("Sky", [ids["astronomy-0.txt"]])
    (moved,) = tree.moved
    assert set(moved.documents) == set(topic.members()) - {ids["astronomy-0.txt"]}
    assert tree.what_else_moved() == f"Also moved: 11 from “{topic.label}” to “Sky”."


def test_a_new_group_takes_nothing_from_another_or_from_a_named_topic(library, ids):
    stars = top_of(library.tree(), ids["astronomy-0.txt"])
    stars = library.rename(stars.id, "Stars").find(stars.id)
    bread = called(library.teach("Bread", [ids["baking-0.txt"]]), "Bread")
    tree = library.teach("Other", [ids["football-0.txt"]], ["dough", "yeast", "telescope"])
    assert called(tree, "Bread") == bread
    assert tree.find(stars.id) == stars


def test_undo_and_redo_of_a_sort_give_back_each_place(library, ids):
    library.teach("Bread", [ids["baking-0.txt"]])
    before = library.teach("Sky", [ids["astronomy-0.txt"]])
    after = library.sort(everything=True)
    assert homes(after) != homes(before)
    assert (library.undo(), library.redo()) == (before, after)


@pytest.mark.parametrize("inner_first", [False, True])
def test_a_group_taught_from_a_subfolder_of_another_gets_its_documents(library, files, inner_first):
    write_library(files / "money" / "tax", each=3, subjects=["tax"])
    (files / "money" / "loose.txt").write_text(prose("football", 90))
    library.sync()
    lessons = [("Money", files / "money"), ("Tax", files / "money" / "tax")]
    for name, folder in lessons[:: -1 if inner_first else 1]:
        tree = library.teach(name, folder=str(folder))
    ids = ids_by_name(library)
    assert set(called(tree, "Tax").members()) == {ids[f"tax-{n}.txt"] for n in range(3)}
    assert ids["loose.txt"] in called(tree, "Money").members()


def test_a_group_inside_a_taught_folder_takes_its_subject_and_hands_it_back(library, files, ids):
    everything = called(library.teach("All", folder=str(files)), "All")
    tree = library.teach("Sky", [ids["astronomy-0.txt"]], parent=everything.id)
    sky = called(tree, "All").children[0]
    assert set(sky.members()) == {ids[f"astronomy-{n}.txt"] for n in range(12)}
    assert called(tree, "All").size == len(ids)
    assert set(called(library.delete_group(sky.id), "All").members()) == set(ids.values())
    assert library.undo() == tree


def test_groups_can_be_nested_later_but_not_in_a_ring(library, ids):
    library.teach("Bread", [ids["baking-0.txt"]])
    flat = library.teach("Sky", [ids["astronomy-0.txt"]])
    bread, sky = called(flat, "Bread"), called(flat, "Sky")
    assert called(library.teach("Sky", parent=bread.id), "Bread").children == (sky,)
    for parent in (sky.id, bread.id, flat.groups[-1].id):
        with pytest.raises(DocgroveError):
            library.nest(bread.id, parent)
    assert library.delete_group(bread.id).groups[0] == sky
    library.undo()
    assert library.nest(sky.id, None) == flat


def test_a_broad_group_keeps_subtopics_which_take_documents_and_can_become_groups(
    library, files, ids
):
    topics = {group.label: set(group.members()) for group in library.tree().groups}
    own = called(library.teach("All", folder=str(files)), "All")
    assert {child.label: set(child.members()) for child in own.children} == topics
    first, stray = own.children[0], own.children[1].members()[0]
    assert home_of(library.move([stray], first.id), stray) == first.id
    with pytest.raises(DocgroveError, match="Rename it"):
        library.split(first.id)
    named = called(library.rename(first.id, "Mine"), "All").children[0]
    assert (named.label, named.taught) == ("Mine", True)
    assert set(named.members()) == {stray, *first.members()}


def test_a_rule_is_exact_now_and_later_and_comes_before_what_is_learnt(library, files, ids):
    before = library.teach("Bread", [ids["baking-0.txt"]])
    assert ids["ana-0.eml"] in called(before, "Bread").members()
    tree = library.teach("Ana", rule=ANA)
    assert set(called(tree, "Ana").members()) == {ids["ana-0.eml"], ids["ana-1.eml"]}
    assert (library.undo(), library.redo()) == (before, tree)
    from_ana(files, 2, "baking")
    library.sync()
    wanted = {ids_by_name(library)[f"ana-{n}.eml"] for n in range(3)}
    for tree in (library.tree(), library.sort(everything=True), library.regroup()):
        assert set(called(tree, "Ana").members()) == wanted
    assert ANA in library.explain(ids["ana-0.eml"]).sentence


def test_a_later_move_outweighs_a_rule_and_a_rule_can_name_a_topic(library, ids):
    before = library.tree()
    stars = top_of(before, ids["astronomy-0.txt"]).id
    tree = library.rule(stars, ANA)
    assert (home_of(tree, ids["ana-0.eml"]), tree.find(stars).rules) == (stars, (ANA,))
    assert library.move([ids["ana-0.eml"]], None).unsorted == (ids["ana-0.eml"],)
    library.undo()
    assert library.rule(stars, ANA, remove=True) == before


@pytest.mark.parametrize("query", ["", '""', "group:Bread", "date:soon"])
def test_a_rule_that_makes_no_sense_is_refused(library, query):
    with pytest.raises(WrongCall):
        library.teach("Ana", rule=query)
    assert library.status().undo is None


def test_tags_are_searched_drive_rules_and_are_undone(library, ids):
    one, two = ids["baking-0.txt"], ids["football-0.txt"]
    library.teach("Urgent", rule='tag:"to do"')
    library.tag("To do", [one, two])
    assert [entry.tags for entry in library.tag("2024", [one])] == [("2024", "To do")]
    assert set(library.search('tag:"to do"').ids) == {one, two}
    library.tag("TO DO", [two], remove=True)
    assert called(library.tree(), "Urgent").documents == (one,)
    assert set(called(library.undo(), "Urgent").documents) == {one, two}
    assert library.status().tags == (("2024", 1), ("To do", 2))
    (table,) = library.export(library.folder.parent / "all.csv", "csv").files
    assert '"2024; To do"' in Path(table).read_text(encoding="utf-8")


def test_it_all_outlives_a_moved_file_and_a_repair(library, files, ids, open_library):
    library.tag("Keep", [ids["baking-0.txt"]])
    library.save_search("From Ana", ANA)
    bread = called(library.teach("Bread", [ids["baking-1.txt"]]), "Bread")
    before = library.teach("Ana", rule=ANA, parent=bread.id)
    (files / "old").mkdir()
    (files / "baking-0.txt").rename(files / "old" / "loaf.txt")
    library.sync()
    library.close()
    (library.folder / DATABASE).write_bytes(b"no database" * 500)
    library = open_library()
    assert library.sync().repair
    assert homes(library.tree()) == homes(before)
    assert library.tagged("keep").members() == [ids["baking-0.txt"]]
    assert set(library.tagged("From Ana").members()) == {ids["ana-0.eml"], ids["ana-1.eml"]}


def test_a_saved_search_can_be_replaced_deleted_and_brought_back(library):
    library.save_search("Loaves", "dough")
    library.save_search("loaves", "yeast")
    library.save_search("Loaves", None)
    assert library.status().searches == ()
    library.undo()
    assert library.status().searches == (("Loaves", "yeast"),)


def test_no_edit_or_restart_changes_a_colour(library, ids, open_library):
    hues = {group.id: group.hue for group in library.tree().groups}
    library.teach("Sky", [ids["astronomy-0.txt"]])
    library.teach("Bread", [ids["baking-0.txt"]])
    for tree in (
        library.tree(),
        library.delete_group(library.tree().groups[0].id),
        open_library().tree(),
    ):
        assert all(hues.setdefault(group.id, group.hue) == group.hue for group in tree.groups)
    assert len(set(hues.values())) == len(hues)
