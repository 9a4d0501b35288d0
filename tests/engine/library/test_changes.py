"""What can be done, and seen, before an import is over."""

import pytest

from docgrove.engine.ingest import scans
from docgrove.engine.library import changes, early
from docgrove.engine.library.library import Library
from docgrove.engine.runtime.progress import READING_SCANS, Progress
from docgrove.engine.search.indexing import index_is_current
from tests.importers.making import scan_of
from tests.importers.promises import needs
from tests.writing import ids_by_name, prose, write_library


def when_scans_begin(task):
    pending = [task]
    return Progress(lambda step: step.stage == READING_SCANS and pending and pending.pop()())


def shape(groups):
    return [(g.label, g.keywords, g.documents, shape(g.children)) for g in groups]


@pytest.fixture
def scan(files):
    (files / "scan.pdf").write_bytes(scan_of("Invoice for garden tools"))
    return files / "scan.pdf"


@needs("tesseract")
def test_the_library_is_complete_and_free_while_scans_are_read(open_library, files, scan):
    library, seen = open_library(), []

    def meanwhile():
        seen.append(library.status())
        assert library.tree().groups
        assert library.search("telescope").message is None
        (files.parent / "late.txt").write_text(prose("baking", 99))
        assert library.add(files.parent / "late.txt").added == 1
        library.correct([ids_by_name(library)["late.txt"]], title="Late")
        scan.rename(files / "moved.pdf")

    assert library.add(files, when_scans_begin(meanwhile)).added == 25
    assert [(status.unfinished, status.scans) for status in seen] == [(False, (str(scan),))]
    assert library.search("garden").ids == (ids_by_name(library)["moved.pdf"],)
    assert (library.status().skipped, library.status().unfinished) == ((), False)


@needs("tesseract")
def test_a_scan_has_arrived_only_if_it_came_after_the_first_import(open_library, files, scan):
    library = open_library()
    library.add(files, scans=False)
    library.sync()
    assert library.incoming().recent == ()
    (files / "second.pdf").write_bytes(scan_of("Receipt for garden seeds"))
    library.sync()
    assert library.incoming().recent == (ids_by_name(library)["second.pdf"],)


@needs("tesseract")
def test_a_scan_that_is_removed_while_it_is_read_stays_out(open_library, files, scan):
    library = open_library()
    library.add(files, when_scans_begin(lambda: library.remove([scan])))
    assert library.status().documents == 24


@needs("tesseract")
def test_scans_left_for_later_are_read_by_sync_in_rounds(open_library, files, scan, monkeypatch):
    monkeypatch.setattr(scans, "_ROUND_SECONDS", 0)
    (files / "second.pdf").write_bytes(scan_of("Receipt for garden seeds"))
    library, found = open_library(), []
    assert len(library.add(files, scans=False).skipped) == 2

    def count(step):
        if step.stage == READING_SCANS:
            found.append(library.search("garden").total)

    change = library.sync(progress=Progress(count), early=True)
    assert (change.added, change.skipped, found) == (2, (), [0, 1, 2])


def test_a_long_import_shows_documents_and_a_first_tree_and_ends_the_same(
    open_library, tmp_path, monkeypatch
):
    monkeypatch.setattr(early, "_FIRST_TREE_SECONDS", 0)
    monkeypatch.setattr(early, "_LONG_READING_SECONDS", 0)
    files = write_library(tmp_path / "many", each=30)
    library, plain, listed = open_library("early"), open_library("plain"), []

    def look(step):
        if step.news:
            listed.append(library.status().documents)
        if step.stage == "Reading" and 38 <= step.done < 90 and not step.news:
            library._workers.lone.run(int)
            assert library.tree().groups

    library.add(files, Progress(look), early=True)
    plain.add(files)
    assert listed[0] == 8
    assert shape(library.tree().groups) == shape(plain.tree().groups)
    assert library.tree().unsorted == plain.tree().unsorted


def test_a_group_that_is_taught_beside_a_first_tree_is_filled_at_the_end(
    open_library, tmp_path, monkeypatch
):
    monkeypatch.setattr(early, "_FIRST_TREE_SECONDS", 0)
    monkeypatch.setattr(early, "_LONG_READING_SECONDS", 0)
    files = write_library(tmp_path / "many", each=30)
    library, plain = open_library("early"), open_library("plain")

    def teach(library):
        ids = ids_by_name(library)
        assert library.similar(ids["astronomy-0.txt"])
        assert library.map_points()
        library.teach("Bread", [ids["baking-8.txt"], ids["baking-9.txt"]])

    def teach_midway(step):
        if (step.stage, step.done, step.news) == ("Reading", 65, False):
            library._workers.lone.run(int)
            teach(library)

    library.add(files, Progress(teach_midway), early=True)
    plain.add(files)
    teach(plain)
    bread, later = library.tree().groups[0], plain.tree().groups[0]
    baking = {id_ for name, id_ in ids_by_name(library).items() if name.startswith("baking")}
    # It keeps what it took from the first tree, and that depends on how much had been read.
    assert baking >= set(bread.members()) >= set(later.members())
    assert later.size > 10


def test_a_short_import_makes_no_first_tree(open_library, files, monkeypatch):
    monkeypatch.setattr(early, "_FIRST_TREE_SECONDS", 3600)
    library, plain = open_library("early"), open_library("plain")
    library.add(files, early=True)
    plain.add(files)
    assert library.tree() == plain.tree()


def test_a_correction_is_searchable_without_any_worker(open_library, files, monkeypatch):
    library = open_library()
    library.add(files)
    tree, first = library.tree(), library.tree().members()[0]
    monkeypatch.delattr(type(library._workers), "submit")
    library.correct([first], title="Zeppelin")
    assert library.search("zeppelin").ids == (first,)
    assert library.undo() == tree
    assert (library.search("zeppelin").ids, library.status().unfinished) == ((), False)


def test_a_removal_shows_before_its_words_are_erased(open_library, files):
    library, seen = open_library(), []
    library.add(files)
    progress = Progress(lambda step: seen.append((step.news, len(library.tree().members()))))
    library.remove(ids=library.tree().members()[:1], progress=progress)
    assert seen[0] == (True, 23)


def test_teaching_sees_what_came_after_it_was_prepared(open_library, files):
    library = open_library()
    library.add(files)
    library.prepare_teaching()
    library.concept_tree()
    (files / "baking-new.txt").write_text(prose("baking", 99))
    library.sync()
    ids = ids_by_name(library)
    tree = library.teach("Bread", [ids["baking-0.txt"], ids["baking-1.txt"]])
    assert ids["baking-new.txt"] in tree.groups[0].members()
    assert len(library.concept_tree().members()) == 25


def test_concepts_are_found_again_only_if_their_file_does_not_hold(
    open_library, files, monkeypatch
):
    library = open_library()
    library.add(files)
    found = library.concept_tree()
    (library.folder / "concepts.json").write_text("[1")
    assert library.concept_tree() == found
    (outline := files.parent / "mine.txt").write_text("Flour\nTelescope\n")
    library.set_ontology(outline)
    own = library.concept_tree()
    assert own != found
    monkeypatch.delattr(type(library._workers), "submit")
    assert library.concept_tree() == own


def test_a_very_large_import_is_complete_though_its_workers_rest(tmp_path, files, monkeypatch):
    monkeypatch.setattr(changes, "VERY_LARGE", 10)
    with Library(tmp_path / "library") as library:
        library.add(files)
        assert len(library.tree().groups) == 3
        assert index_is_current(library._store)
