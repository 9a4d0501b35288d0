from dataclasses import replace

import pytest

from docgrove.engine.records import Tree
from docgrove.engine.tree.upkeep import outgrown, place
from tests.writing import message, posts, prose, top_of

OLD = ("baking", "football", "tax")


def written(subjects, numbers):
    return {f"{subject}-{n}": prose(subject, n) for subject in subjects for n in numbers}


def arrive(files, space, tree, ids):
    space = space.updated(files.load(ids), [*space.ids.tolist(), *ids])
    lists = files.store.documents.mailing_lists()
    return space, place(space, tree, files.load(ids), files.load, lists=lists)


def fit_then_add(files, late):
    fit = files.fit(files.names.keys() - set(late))
    return fit.tree, arrive(files, fit.space, fit.tree, late)[1]


def test_arrivals_join_a_leaf_of_their_subject(pile):
    files = pile(written(OLD, range(70)))
    late = [files.ids[f"{subject}-{n}"] for subject in OLD for n in range(5)]
    tree, placement = fit_then_add(files, late)
    assert (placement.new_groups, placement.groups.keys()) == ((), set(late))
    for id_, home in placement.groups.items():
        assert files.kinds([tree.find(home)]) == [files.names[id_].split("-")[0]]
        assert not tree.find(home).children
        assert placement.typicality[id_] > 0.5


def test_a_run_on_a_new_subject_becomes_a_group(pile):
    files = pile(written(OLD, range(12)) | written(["astronomy"], range(6)))
    tree, placement = fit_then_add(files, [*files.starting("astronomy"), files.ids["tax-0"]])
    (new,) = placement.new_groups
    assert sorted(new.members()) == sorted(files.starting("astronomy"))
    assert new.label not in {"", *(group.label for group in tree.groups)}
    assert placement.groups[files.ids["tax-0"]] == top_of(tree, files.ids["tax-1"]).id


def test_two_new_subjects_become_two_groups(pile):
    files = pile(
        written(["tax", "baking"], range(30)) | written(["astronomy", "football"], range(8))
    )
    _, placement = fit_then_add(files, files.starting("astronomy", "football"))
    assert files.kinds(placement.new_groups) == ["astronomy", "football"]


def test_a_run_on_a_known_subject_makes_no_group(pile):
    files = pile(written(OLD, range(15)) | written(["tax"], range(100, 114)))
    tree, placement = fit_then_add(files, [files.ids[f"tax-{n}"] for n in range(100, 114)])
    assert placement.new_groups == ()
    assert set(placement.groups.values()) == {top_of(tree, files.ids["tax-0"]).id}


def test_a_subject_that_trickles_in_founds_one_group_and_is_then_followed(pile):
    files = pile(written(OLD, range(14)) | written(["astronomy"], range(9)))
    fit = files.fit(files.starting(*OLD))
    space, tree, founded = fit.space, fit.tree, []
    for id_ in sorted(files.starting("astronomy"), key=files.names.get):
        space, placement = arrive(files, space, tree, [id_])
        founded += [replace(group, id=100) for group in placement.new_groups]
        tree = Tree((*fit.tree.groups, *founded))
    assert files.kinds(founded) == ["astronomy"]
    assert placement.groups == {id_: 100}


def test_one_long_thread_is_no_new_subject_and_stays_together(pile):
    thread = {
        f"talk-{n}.eml": message("Re: Stars", prose("astronomy", n), f"m{n}", "first")
        for n in range(8)
    }
    files = pile(written(OLD, range(12)) | thread)
    _, placement = fit_then_add(files, files.starting("talk"))
    assert placement.new_groups == ()
    assert len(set(placement.groups.values())) == 1


def test_an_arrival_with_no_terms_is_unsorted(pile):
    files = pile(written(OLD, range(6)) | {"blank": "12 of the 34"})
    assert fit_then_add(files, files.starting("blank"))[1].groups == {files.ids["blank"]: None}


@pytest.mark.parametrize(
    ("fitted", "changed", "due"),
    [(1, 1, True), (12, 5, False), (30, 6000, True), (1000, 50, False), (1000, 400, True)],
)
def test_a_tree_is_outgrown_by_many_changes_and_not_by_a_few(fitted, changed, due):
    assert outgrown(fitted, changed) is due


def test_a_disclaimer_that_only_arrivals_have_is_no_new_subject(pile):
    notice = (
        "\nHarbottle Legal Partners regard this message as privileged, confidential material. "
        "Unintended recipients must notify Harbottle promptly, destroy every copy, attachment "
        "and printout, and refrain from disclosure, distribution or reliance of any kind.\n"
    )
    signed = {f"{s}-late{n}": prose(s, 100 + n, 16) + notice for s in OLD for n in range(4)}
    files = pile(written(OLD, range(15)) | signed)
    late = [files.ids[name] for name in signed]
    fit = files.fit(files.names.keys() - set(late))
    space, placement = arrive(files, fit.space, fit.tree, late)
    assert placement.new_groups == ()
    assert "Harbottle" not in space.embedding.terms_of(files.load(late)).spellings


def test_later_mail_goes_to_its_lists_group_whatever_it_is_about(pile):
    files = pile(written(OLD, range(15)) | posts("bakers", ["baking"], 16) | posts("club", OLD, 24))
    late = [files.ids[name] for name in ("baking-0", "tax-0", "bakers-0", "club-0", "club-1")]
    fit = files.fit(files.names.keys() - set(late))
    _, placement = arrive(files, fit.space, fit.tree, late)
    homes = [fit.tree.find(placement.groups[id_]) for id_ in late]
    assert [files.kinds([home])[0] for home in homes] == ["baking", "tax", "bakers", "club", "club"]


def test_a_list_that_comes_later_gets_a_group_though_its_subjects_are_known(pile):
    files = pile(written(OLD, range(20)) | posts("club", OLD, 12))
    _, placement = fit_then_add(files, files.starting("club"))
    (new,) = placement.new_groups
    assert sorted(new.members()) == sorted(files.starting("club"))
