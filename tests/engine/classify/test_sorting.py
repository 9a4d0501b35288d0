import subprocess
import sys
from pathlib import Path

import pytest

from docgrove.engine.classify.background import Background
from docgrove.engine.classify.dataset import Dataset, Examples
from docgrove.engine.classify.sorting import classify, classify_arrivals
from docgrove.engine.records import Group, Tree
from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.text.corpus import Zone
from docgrove.engine.text.terms import count_terms
from docgrove.resources import SAMPLE_LIBRARY
from tests.writing import message, prose

METHODS = ["auto", "em", "seeded-kmeans"]
CAKE = ["icing", "marzipan", "fondant"]
STRANGER = "The violin quartet rehearsed a sonata, and the cellist tuned before the concert."


def files(**sizes):
    return {f"{kind}-{n}": prose(kind, n) for kind, size in sizes.items() for n in range(size)}


class Classroom:
    """A grouped library, in which the documents whose names hold "late" have come since."""

    def __init__(self, pile):
        self.pile, self.names = pile, pile.names
        self.late = [id_ for id_, name in pile.names.items() if "late" in name.split("-")]
        early = [id_ for id_ in pile.names if id_ not in self.late]
        self.fit, self.terms = pile.fit(early), count_terms(pile.load(early))

    def load(self, ids):
        return load_corpus(self.pile.store, ids, set(Zone) - {Zone.FILE_NAME})

    def taught(self, group, *examples, keywords=(), rejected=()):
        ids = self.pile.ids
        return Examples(
            group, tuple(map(ids.get, examples)), keywords, tuple(map(ids.get, rejected))
        )

    def joined(self, *groups, everything=False, method="auto"):
        return classify(self.background(self.fit.tree), self.load, groups, everything, method)

    def background(self, tree):
        return Background(Dataset(self.fit.space, self.terms), tree)

    def sort(self, *groups, **how):
        return self.named(self.joined(*groups, **how))

    def arrive(self, *groups, everything=False):
        members = {id_: at for id_, (at, _) in self.joined(*groups, everything=everything).items()}
        space = self.fit.space.updated(self.pile.load(self.late), self.names)
        return self.named(
            classify_arrivals(
                space, self.load, members, groups, self.fit.tree, self.late, everything
            )
        )

    def named(self, joined):
        assert all(0 <= certainty <= 1 for _, certainty in joined.values())
        return {self.names[id_]: group for id_, (group, _) in joined.items()}


@pytest.fixture
def room(pile):
    return lambda *sources: Classroom(pile(*sources))


def into(group, **sizes):
    return dict.fromkeys(files(**sizes), group)


@pytest.mark.parametrize("method", METHODS)
def test_one_example_gathers_its_like_among_fifteen_and_a_stranger_stays_out(room, method):
    small = room({**files(baking=5, astronomy=5, tax=4), "odd": STRANGER})
    assert small.sort(small.taught(7, "baking-0"), method=method) == into(7, baking=5)


def test_even_an_untypical_document_of_the_sample_library_teaches_its_subject(room):
    sample = room({}, SAMPLE_LIBRARY)
    for group in sample.fit.tree.groups:
        for example in group.members()[-3:]:
            assert set(sample.joined(Examples(1, (example,)))) == set(group.members())


def test_with_no_tree_to_go_by_the_subjects_are_found_afresh(room):
    library = room(files(baking=8, astronomy=8, tax=8))
    groups = [library.taught(1, "tax-0")]
    joined = classify(library.background(None), library.load, groups, False, "auto")
    assert library.named(joined) == into(1, tax=8)


def test_subtopics_that_share_only_a_genre_are_subjects_of_their_own(room):
    library = room(files(baking=5, astronomy=5, tax=5, football=5))
    kinds = enumerate(("baking", "astronomy", "tax", "football"), 2)
    *parts, other = (Group(n, "", documents=tuple(library.pile.starting(k))) for n, k in kinds)
    tree = Tree((Group(1, "Notes", children=tuple(parts)), other))
    groups = [library.taught(1, "tax-0")]
    joined = classify(library.background(tree), library.load, groups, False, "auto")
    assert library.named(joined) == into(1, tax=5)


def test_an_example_that_the_tree_has_misplaced_still_gathers_its_subject(room):
    library = room(files(baking=12, astronomy=12, tax=12))
    stray, starting = library.pile.ids["tax-0"], library.pile.starting
    tops = [*starting("baking"), stray], starting("astronomy"), {*starting("tax")} - {stray}
    tree = Tree(tuple(Group(n, "", documents=tuple(ids)) for n, ids in enumerate(tops, 1)))
    groups = [library.taught(1, "tax-0")]
    joined = classify(library.background(tree), library.load, groups, False, "auto")
    assert library.named(joined) == into(1, tax=12)


def test_an_example_that_is_like_nothing_else_draws_nothing_in(room):
    library = room({**files(baking=8, astronomy=8, tax=8), "odd": STRANGER})
    assert library.sort(library.taught(1, "odd")) == {"odd": 1}


@pytest.mark.parametrize("method", METHODS)
def test_groups_of_very_unequal_size_are_not_evened_out(room, method):
    library = room(files(baking=40, astronomy=8, tax=3))
    groups = [library.taught(n, f"{s}-0") for n, s in enumerate(["baking", "astronomy", "tax"], 1)]
    wanted = into(1, baking=40) | into(2, astronomy=8) | into(3, tax=3)
    assert library.sort(*groups, everything=True, method=method) == wanted


@pytest.mark.parametrize("method", METHODS)
def test_when_all_must_be_sorted_even_a_stranger_is_but_less_surely(room, method):
    library = room({**files(baking=6, tax=6), "odd": STRANGER, "blank": "1 2 3"})
    groups = library.taught(1, "baking-0"), library.taught(2, "tax-0")
    joined = library.joined(*groups, everything=True, method=method)
    assert set(joined) == set(library.names)
    doubtful = sorted(joined, key=lambda id_: joined[id_][1])[:2]
    assert {library.names[id_] for id_ in doubtful} == {"odd", "blank"}


@pytest.mark.parametrize("method", METHODS)
def test_keywords_alone_teach(room, method):
    library = room(files(baking=8, astronomy=8, football=8))
    sky = library.taught(1, keywords=("Telescopes", "comet", "zzqxv"))
    assert library.sort(sky, method=method) == into(1, astronomy=8)


def test_a_keyword_that_no_document_has_is_known_by_its_synonyms(room):
    sample = room({}, SAMPLE_LIBRARY)
    assert "How to change a wheel" in sample.sort(Examples(1, keywords=("motorcar",)))
    assert sample.sort(Examples(1, keywords=("astronomy",))) == {}


@pytest.mark.parametrize("everything", [False, True])
def test_a_useless_example_gathers_nothing_and_spoils_no_other(room, everything):
    library = room({**files(baking=6, tax=6), "blank": "1 2 3", "tax-late": prose("tax", 50)})
    useless = [library.taught(1, keywords=("zzqxv", "the", "")), library.taught(2, "blank")]
    assert library.sort(*useless, everything=everything) == {}
    assert library.arrive(*useless, everything=everything) == {}
    found = library.sort(*useless, library.taught(3, "tax-0"), everything=everything)
    assert found.items() >= into(3, tax=6).items()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("everything", [False, True])
@pytest.mark.parametrize("others", [[], ["Orbit of a comet"], ["Yeast dough"], ["of the", "7"]])
def test_the_smallest_libraries_can_be_taught(room, others, everything, method):
    library = room({"first": "Yeast dough"} | {f"more-{n}": text for n, text in enumerate(others)})
    found = library.sort(library.taught(1, "first"), everything=everything, method=method)
    assert found["first"] == 1
    assert everything or ("more-0" in found) == (others == ["Yeast dough"])


def test_a_group_may_span_subjects_but_one_stray_example_is_outvoted(room):
    library = room(files(baking=8, astronomy=8, football=8, tax=8))
    hobbies = library.taught(1, "baking-0", "astronomy-0")
    assert library.sort(hobbies) == into(1, baking=8, astronomy=8)
    bread = library.taught(1, "baking-0", "baking-1", "baking-2", "tax-0")
    assert library.sort(bread) == into(1, baking=8, tax=1)


def test_three_examples_of_one_kind_take_that_kind_from_every_subject_and_nothing_else(room):
    head = (
        "Invoice 41. Harbour Supplies Limited. Amount payable within thirty days by transfer.\n\n"
    )
    subjects = ["tax"] * 4 + ["baking"] * 2
    bills = {f"bill-{n}": head + prose(subject, 80 + n) for n, subject in enumerate(subjects)}
    library = room(files(baking=30, astronomy=30, tax=30) | bills)
    found = library.sort(library.taught(1, "bill-0", "bill-1", "bill-2"))
    assert found == dict.fromkeys(bills, 1)


def test_when_all_are_sorted_the_classifier_tells_apart_kinds_that_share_their_subjects(room):
    heads = {"draft": "Draft, not for circulation.", "final": "Signed and approved by the board."}
    texts = {
        f"{kind}-{n}": f"{head}\n\n{prose('tax' if n % 2 else 'baking', f'{kind}{n}')}"
        for kind, head in heads.items()
        for n in range(20)
    }
    library = room(texts)
    groups = [
        library.taught(g, *(f"{kind}-{n}" for n in range(6))) for g, kind in enumerate(heads, 1)
    ]
    assert library.sort(*groups, everything=True) == {name: 1 + ("final" in name) for name in texts}


def blend(seed):
    """Mostly baking, with a part that these few alone have."""
    return prose("baking", seed) + " ".join(CAKE[seed % 3 :] + CAKE[: seed % 3])


def test_a_rejection_sends_the_like_away_too_and_a_correction_draws_them(room):
    cakes = {f"cake-{n}": blend(30 + n) for n in range(3)}
    library = room(files(baking=14, astronomy=14, tax=14) | cakes)
    assert library.sort(library.taught(1, "baking-0")).keys() >= cakes.keys()
    bread = library.taught(1, "baking-0", rejected=["cake-0"])
    assert library.sort(bread) == into(1, baking=14)
    found = library.sort(library.taught(1, "baking-0"), library.taught(2, "cake-0"))
    assert found == into(1, baking=14) | dict.fromkeys(cakes, 2)


@pytest.mark.parametrize("method", METHODS)
def test_a_rejected_document_stays_out_even_when_all_must_be_sorted(room, method):
    library = room(files(baking=6, tax=6))
    bread = library.taught(1, "baking-0", rejected=["baking-1"])
    assert "baking-1" not in library.sort(bread, everything=True, method=method)
    found = library.sort(bread, library.taught(2, "tax-0"), everything=True, method=method)
    assert found["baking-1"] == 2


def test_a_thread_is_sorted_as_one(room):
    thread = {
        "first.eml": message("Loaves", prose("baking", 60), "a"),
        "reply.eml": message("Re: Loaves", "Thanks, that helped.", "b", "a"),
    }
    library = room(files(baking=6, football=6) | thread)
    assert library.sort(library.taught(1, "baking-0")).keys() >= {"first", "reply"}


def test_arrivals_join_their_like_and_the_others_stay_out(room):
    late = {f"{kind}-late": prose(kind, 50) for kind in ("baking", "astronomy", "tax", "football")}
    library = room(files(baking=5, astronomy=5, tax=5) | late | {"odd-late": STRANGER})
    groups = library.taught(1, "baking-0"), library.taught(2, keywords=("comet",))
    assert library.arrive(*groups) == {"baking-late": 1, "astronomy-late": 2}
    found = library.arrive(*groups, everything=True)
    assert (len(found), found["baking-late"], found["astronomy-late"]) == (5, 1, 2)


def test_a_stranger_stays_out_though_no_other_subject_competes_for_it(room):
    odd = {"odd": STRANGER, "odd-late": "Her kayak capsized in the rapids below the weir."}
    library = room(files(baking=12) | odd)
    bread = library.taught(1, "baking-0")
    tree = Tree((Group(1, "All", documents=tuple(library.fit.tree.members())),))
    joined = classify(library.background(tree), library.load, [bread], False, "auto")
    assert "odd" not in library.named(joined)
    members = dict.fromkeys(library.fit.tree.members(), 1)
    space = library.fit.space.updated(library.pile.load(library.late), library.names)
    assert classify_arrivals(space, library.load, members, [bread], tree, library.late, False) == {}


def test_the_default_sort_imports_no_heavy_library():
    code = "import sys, docgrove.engine.classify.sorting; "
    code += "print({'sklearn', 'nltk'} & {*sys.modules})"
    root = Path(__file__).parents[3]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root).strip() == b"set()"
