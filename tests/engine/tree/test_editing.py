import pytest

from docgrove.engine.records import Recipe
from docgrove.engine.runtime.errors import DocgroveError, WrongCall
from tests.writing import home_of, ids_by_name, message, prose, top_of, write_library


@pytest.fixture
def files(tmp_path):
    return write_library(tmp_path / "files", each=12)


def topic(library, ids, subject):
    return top_of(library.tree(), ids[f"{subject}-5.txt"])


def names_in(library, group):
    members = set(group.members())
    return {name for name, id_ in ids_by_name(library).items() if id_ in members}


def test_every_edit_can_be_undone_and_redone_exactly(library, ids):
    baking, football, stars = (
        topic(library, ids, s).id for s in ("baking", "football", "astronomy")
    )
    trees = [library.tree()]
    for edit in (
        lambda: library.rename(baking, "Kitchen"),
        lambda: library.move([ids["football-0.txt"]], baking),
        lambda: library.merge([stars], baking),
        lambda: library.split(baking),
        lambda: library.move([ids["football-1.txt"]], None),
        lambda: library.teach("Sky", [ids["astronomy-0.txt"]]),
        lambda: library.split(football),
    ):
        trees.append(edit())
        assert trees[-1] != trees[-2]

    def shape(tree):
        return [(g.id, g.label, set(g.documents)) for g in tree.walk()], set(tree.unsorted)

    assert [shape(library.undo()) for _ in trees[1:]] == [shape(t) for t in trees[-2::-1]]
    with pytest.raises(DocgroveError, match="nothing to undo"):
        library.undo()
    assert [shape(library.redo()) for _ in trees[1:]] == [shape(t) for t in trees[1:]]


@pytest.mark.parametrize(
    "recipe", [Recipe(), Recipe(groups=1), Recipe(groups=7), Recipe("kmeans", 2)]
)
def test_names_and_moves_outlive_regrouping_and_restart(library, ids, open_library, recipe):
    baking = topic(library, ids, "baking").id
    library.rename(baking, "Kitchen")
    library.move([ids["football-0.txt"]], baking)
    library.regroup(recipe)
    tree = open_library().tree()
    assert tree.find(baking).label == "Kitchen"
    assert home_of(tree, ids["football-0.txt"]) == baking
    assert len(tree.groups) == (recipe.groups or 3)
    assert sorted(tree.members()) == sorted(ids.values())


@pytest.mark.parametrize("count", [2, 9, 20])
def test_a_chosen_number_of_groups_is_exact_beside_taught_and_renamed_ones(library, ids, count):
    football = topic(library, ids, "football").id
    library.rename(football, "Saturdays")
    library.teach("Bread", [ids["baking-0.txt"]])
    bread, *others = library.regroup(Recipe(groups=count)).groups
    assert (bread.size, len(others)) == (12, count)
    assert library.tree().find(football).label == "Saturdays"
    tree = library.undo()
    assert (len(tree.groups), tree.unsorted) == (count, ())


@pytest.mark.parametrize("inside", [False, True])
def test_a_named_group_stays_whole_and_counts_towards_a_chosen_number(library, ids, inside):
    root = library.regroup(Recipe(groups=1)).groups[0].id if inside else None
    tree = library.regroup(Recipe(groups=3), root)
    named = next(g for g in tree.walk() if g.size == 12)
    library.rename(named.id, "Mine")
    for count in (8, 2):
        tree = library.regroup(Recipe(groups=count), root)
        assert len(tree.find(root).children if inside else tree.groups) == count
        assert set(tree.find(named.id).members()) == set(named.members())


def test_a_named_part_of_a_split_keeps_its_documents(library, ids):
    small = min(library.regroup(Recipe(groups=5)).groups, key=lambda g: abs(g.size - 6))
    part = library.split(small.id).find(home_of(library.tree(), small.documents[0]))
    library.rename(part.id, "Mine")
    for count in (2, None, 1, 12):
        group = library.regroup(Recipe(groups=count)).find(part.id)
        assert set(group.members()) >= set(part.members())


def test_a_rejection_covers_what_is_merged_in_before_or_after_until_a_move_ends_it(library, ids):
    bread = library.teach("Bread", [ids["baking-0.txt"]]).groups[0].id
    early, late = ids["football-0.txt"], ids["football-1.txt"]
    library.reject([early], bread)
    library.merge([topic(library, ids, "football").id], bread)
    assert set(library.reject([late], bread).unsorted) == {early, late}
    sky = library.teach("Sky", [ids["astronomy-0.txt"]]).groups[1].id
    assert set(library.merge([bread], sky).unsorted) == {early, late}
    assert home_of(library.move([late], sky), late) == sky


def test_regrouping_the_same_documents_changes_nothing(library):
    assert library.tree() == library.regroup()


def test_a_few_arrivals_move_nothing(library, files, ids):
    before = library.tree()
    (files / "new.txt").write_text(prose("baking", 77))
    library.sync()
    after = library.tree()
    assert {(g.id, g.label) for g in after.walk()} == {(g.id, g.label) for g in before.walk()}
    assert all(home_of(after, id_) == home_of(before, id_) for id_ in ids.values())
    assert "new.txt" in names_in(library, topic(library, ids, "baking"))


def test_a_library_that_outgrows_its_tree_is_fitted_again_with_the_edits_kept(library, files, ids):
    baking, stars = topic(library, ids, "baking"), topic(library, ids, "astronomy")
    library.rename(baking.id, "Kitchen")
    write_library(files, each=60, subjects=["tax", "football"])
    library.sync()
    tree = library.tree()
    assert set(tree.find(baking.id).members()) == set(baking.members())
    assert (tree.find(baking.id).label, tree.find(stars.id).label) == ("Kitchen", stars.label)
    tax = top_of(tree, ids_by_name(library)["tax-0.txt"])
    assert {name.partition("-")[0] for name in names_in(library, tax)} == {"tax"}


def test_a_move_takes_the_thread_along_and_later_replies_follow(library, files, ids):
    (files / "a.eml").write_text(message("Loaves", prose("baking", 60), "a"))
    (files / "b.eml").write_text(message("Re: Loaves", prose("baking", 61), "b", "a"))
    library.sync()
    football = topic(library, ids, "football").id
    library.move([ids_by_name(library)["b.eml"]], football)
    (files / "c.eml").write_text(message("Re: Loaves", prose("baking", 62), "c", "b"))
    library.sync()
    assert {"a.eml", "b.eml", "c.eml"} <= names_in(library, library.tree().find(football))


def test_one_example_gathers_its_like_now_and_later_and_outlives_its_deletion(library, files, ids):
    group = library.teach("Bread", [ids["baking-0.txt"]]).groups[0]
    assert (group.label, group.taught) == ("Bread", True)
    assert names_in(library, group) == {f"baking-{n}.txt" for n in range(12)}
    (files / "baking-0.txt").unlink()
    (files / "baking-new.txt").write_text(prose("baking", 70))
    (files / "other.txt").write_text(prose("football", 70))
    library.sync()
    wanted = {"baking-new.txt", *(f"baking-{n}.txt" for n in range(1, 12))}
    assert names_in(library, library.tree().groups[0]) == wanted
    assert names_in(library, library.regroup().groups[0]) == wanted


def test_teaching_the_same_name_extends_the_group(library, ids):
    library.teach("Hobbies", [ids["baking-0.txt"]])
    tree = library.teach(" hobbies ", keywords=["telescope"])
    assert [group.label for group in tree.groups if group.taught] == ["Hobbies"]


def test_a_folder_teaches_and_its_new_files_join(library, files):
    write_library(files / "returns", each=2, subjects=["tax"])
    library.sync()
    library.teach("Taxes", folder=str(files / "returns"))
    (files / "returns" / "odd.txt").write_text(prose("football", 80))
    library.sync()
    assert {"tax-0.txt", "odd.txt"} <= names_in(library, library.tree().groups[0])


def test_a_rejected_document_stays_out_and_is_not_asked_about_again(library, ids):
    group = library.teach("Bread", [ids["baking-0.txt"]]).groups[0]
    doubtful = library.uncertain(group.id)[0]
    library.reject([doubtful], group.id)
    assert doubtful not in library.sort(everything=True).groups[0].members()
    assert {doubtful, ids["baking-0.txt"]}.isdisjoint(library.uncertain(group.id))


def test_deleting_a_taught_group_gives_its_documents_back(library, ids):
    before = library.tree()
    group = library.teach("Bread", [ids["baking-0.txt"]]).groups[0]
    assert library.delete_group(group.id) == before


def test_the_slider_changes_only_the_top_level_and_its_groups_can_be_edited(library, ids):
    fitted = library.tree()
    broad = library.set_breadth(library.breadth().broadest)
    assert len(broad.groups) == 2
    assert library.set_breadth(0) == fitted
    library.set_breadth(-1)
    library.rename(broad.groups[0].id, "Pastimes")
    tree = library.set_breadth(0)
    assert (tree.groups[0].label, tree.groups[0].size) == ("Pastimes", 24)
    assert len(library.set_breadth(1).groups) > 2


def test_one_group_can_be_regrouped_alone(library, ids):
    before, baking = library.tree(), topic(library, ids, "baking")
    tree = library.regroup(Recipe(groups=3), baking.id)
    assert len(tree.find(baking.id).children) == 3
    assert set(tree.groups) - {tree.find(baking.id)} == set(before.groups) - {baking}


def test_a_request_that_makes_no_sense_is_refused_and_not_recorded(library, ids):
    group = library.tree().groups[0].id
    for error, request in (
        (WrongCall, lambda: library.rename(group, "  ")),
        (WrongCall, lambda: library.teach("Empty")),
        (DocgroveError, lambda: library.rename(9999, "Name")),
        (DocgroveError, lambda: library.move([10**30], group)),
        (DocgroveError, lambda: library.merge([group], group)),
        (DocgroveError, library.sort),
    ):
        with pytest.raises(error):
            request()
    assert library.status().undo is None


@pytest.mark.parametrize("method", ["auto", "kmeans"])
def test_far_too_many_groups_gives_one_for_each_document(library, ids, method):
    assert len(library.regroup(Recipe(method, 10**20)).groups) == len(ids)


def test_a_mail_label_teaches_in_any_letter_case(library, files):
    labelled = message("Refund", prose("tax", 1), more="X-Gmail-Labels: Inbox,Paperwork")
    (files / "1.eml").write_text(labelled)
    library.sync()
    group = library.teach("Mine", label="paperwork").groups[0]
    assert ids_by_name(library)["1.eml"] in group.documents
