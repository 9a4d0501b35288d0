import os
import pickle
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from whoosh import index as whoosh_index
from whoosh import query as whoosh_query

from docgrove.engine.search import indexing
from docgrove.engine.search.finder import Finder
from docgrove.engine.search.index import writing
from docgrove.engine.search.index.manifest import IndexUnusable, read_manifest
from docgrove.engine.search.indexing import index_is_current, update_index
from docgrove.engine.store.store import Store

BIRDS = {f"bird{number}": f"Heron number {number} stands in the river." for number in range(12)}


def segments(shelf):
    return sorted(shelf.index.glob("*.seg"))


@pytest.mark.parametrize("longest", [50, 70_000])
def test_stock_whoosh_answers_as_it_does_over_its_own_index(shelve, tmp_path, monkeypatch, longest):
    monkeypatch.setattr(indexing, "SEGMENT_TOKENS", 2500)
    chance = random.Random(longest)
    words = [f"w{number}" for number in range(400)] + ["слово", "c++"]
    odds = [1 / rank for rank in range(1, len(words) + 1)]
    texts = [" ".join(chance.choices(words, odds, k=chance.randint(1, 50))) for _ in range(150)]
    texts.append("w0 " * longest + "w1 слово")
    shelf = shelve({f"text{number}": text for number, text in enumerate(texts)})
    assert len(segments(shelf)) > 1

    stock = whoosh_index.create_in(str(tmp_path), writing.schema())
    with stock.writer() as writer:
        for id_, text in shelf.store.documents.texts(shelf.store.documents.ids()).items():
            writer.add_document(id=id_, body=text)

    queries = [whoosh_query.Term("body", word) for word in [*words[::9], "слово", "c++", "absent"]]
    queries += [whoosh_query.Phrase("body", chance.choices(words[:5], k=2)) for _ in range(8)]
    queries += [whoosh_query.Phrase("body", ["w1", "слово"]), whoosh_query.Prefix("body", "w3")]

    def answers(index):
        with index.searcher() as searcher:
            reader = searcher.reader()
            ids = [id_ for leaf, _ in reader.leaf_readers() for id_ in leaf.column_reader("id")]
            terms = [
                (term, info.weight(), info.doc_frequency(), info.max_weight(), info.min_length())
                for term, info in reader.iter_field("body")
            ]
            hits = [searcher.search(query, limit=None) for query in queries]
            assert hits[0][0].fields() == {}
            return terms, [{ids[hit.docnum]: round(hit.score, 4) for hit in each} for each in hits]

    assert answers(whoosh_index.open_dir(str(shelf.index))) == answers(stock)
    assert shelf.found('"w0 w0 w1 слово"') >= {"text150"}


def test_stock_whoosh_finds_words_as_they_are_written_without_docgrove(shelve):
    words = ["Müller", "Straße", "Søren", "ﬁnance", "Йогурт", "ΟΔΌΣ", "Ｔokyo", "İzmir", "한국어"]
    shelf = shelve({f"text{n}": f"It is {word} again." for n, word in enumerate(words)})
    queries = [*words, "MULLER", "Mu\u0308ller", "Müll*", '"Søren again"']
    script = (
        "import sys; sys.modules['docgrove'] = None; from whoosh.index import open_dir;"
        f"searcher = open_dir({str(shelf.index)!a}).searcher();"
        f"print([len(searcher.find('body', query)) for query in {queries!a}])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == str([1] * len(queries)), done.stderr


def test_stock_whoosh_sees_deletions(shelve):
    shelf = shelve(BIRDS).put({"bird3": None})
    assert whoosh_index.open_dir(str(shelf.index)).doc_count() == 11


def test_an_empty_library_has_an_index_that_finds_nothing(shelve):
    shelf = shelve({})
    assert index_is_current(shelf.store)
    assert shelf.search("heron OR NOT hern").total == 0


@pytest.mark.parametrize("stays_mapped", [True, False])
def test_follows_additions_edits_and_deletions(shelve, monkeypatch, stays_mapped):
    monkeypatch.setattr(
        "docgrove.engine.search.finder._MAY_STAY_MAPPED", stays_mapped and os.name != "nt"
    )
    shelf = shelve(BIRDS)
    assert shelf.search("heron").total == 12
    shelf.put({"bird1": "A stork instead.", "bird2": None, "new": "Another heron."}, index=False)
    assert not index_is_current(shelf.store)
    assert shelf.search("heron").total == 11, "a deleted document goes before the index is updated"
    update_index(shelf.store)
    assert index_is_current(shelf.store)
    assert shelf.found("heron") == BIRDS.keys() - {"bird1", "bird2"} | {"new"}
    assert shelf.found("stork") == {"bird1"}


def test_an_index_that_is_current_is_left_alone(shelve):
    shelf = shelve(BIRDS)
    before = sorted(shelf.index.iterdir())
    update_index(shelf.store)
    assert sorted(shelf.index.iterdir()) == before


def test_small_syncs_leave_few_segments_and_the_same_ranking(shelve, monkeypatch):
    monkeypatch.setattr(indexing, "_TINY_TOKENS", 0)
    shelf = shelve({"first": "river " * 50_000})
    (large,) = segments(shelf)
    for number in range(40):
        shelf.put({f"note{number}": f"Note {number}: " + "heron " * (number % 7 + 1)})
        assert len(segments(shelf)) <= 4
    assert large in segments(shelf)
    ranked = shelf.ranked("heron")
    shutil.rmtree(shelf.index)
    update_index(shelf.store)
    assert shelf.ranked("heron") == ranked


def test_compacting_leaves_no_word_of_a_deleted_document(shelve):
    def on_disk():
        return any(b"xyzzy" in path.read_bytes() for path in shelf.index.iterdir())

    shelf = shelve(BIRDS | {"secret": "The password is xyzzy."}).put({"secret": None})
    assert on_disk()
    update_index(shelf.store, compact=True)
    assert not on_disk()
    assert shelf.found("heron") == BIRDS.keys()


class Planted:
    """A pickle that makes a folder when it is loaded."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


@pytest.mark.parametrize("pattern", ["*.seg", "*.toc", "*.json"])
@pytest.mark.parametrize("harm", ["deleted", "emptied", "halved", "flipped", "planted"])
def test_a_damaged_or_foreign_file_is_never_loaded_and_is_rebuilt(shelve, tmp_path, pattern, harm):
    shelf = shelve(BIRDS)
    assert shelf.found("heron")
    (path,) = shelf.index.glob(pattern)
    data, middle = path.read_bytes(), path.stat().st_size // 2
    path.unlink()
    if harm != "deleted":
        planted = pickle.dumps(Planted(tmp_path / "loaded"))
        flipped = data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]
        forms = {"emptied": b"", "halved": data[:middle], "flipped": flipped, "planted": planted}
        path.write_bytes(forms[harm])
        os.utime(path, (0, 0))

    assert not index_is_current(shelf.store)
    with pytest.raises(IndexUnusable):
        shelf.search("heron")
    update_index(shelf.store)
    assert shelf.found("heron") == BIRDS.keys()
    assert whoosh_index.open_dir(str(shelf.index)).doc_count() == len(BIRDS)
    assert not (tmp_path / "loaded").exists()


def test_nothing_is_ever_unpickled(shelve, monkeypatch):
    shelf = shelve(BIRDS).put({"more": "Another heron."}, index=False)
    for name in ("load", "loads", "Unpickler"):
        monkeypatch.setattr(pickle, name, None)
    for name in ("filedb.structfile.load_pickle", "codec.whoosh3.loads", "columns.loads"):
        monkeypatch.setattr(f"whoosh.{name}", None)
    update_index(shelf.store)
    assert shelf.search('"heron number" OR anoth*').total == 13


def test_bytes_that_rot_unseen_are_noticed_when_they_are_read(shelve, monkeypatch):
    shelf = shelve(BIRDS)
    _, size = read_manifest(shelf.index).segments[0].parts["postings"]
    with segments(shelf)[0].open("r+b") as file:
        file.write(bytes(size))
    with monkeypatch.context() as patch:
        patch.setattr(
            "docgrove.engine.search.index.manifest.Seal.renewed", lambda seal, folder: seal
        )
        with pytest.raises(IndexUnusable):
            shelf.search("heron")
        update_index(shelf.store)
    assert shelf.found("heron") == BIRDS.keys()


def test_a_copied_library_is_searched_with_no_rebuild(shelve, tmp_path):
    shelf = shelve(BIRDS)
    shelf.store.close()
    shutil.copytree(shelf.store.folder, tmp_path / "copy", copy_function=shutil.copyfile)
    with Store(tmp_path / "copy") as store:
        assert index_is_current(store)
        assert Finder(store).search("heron", 20).total == len(BIRDS)


@pytest.mark.parametrize("failing", range(9))
def test_an_update_cut_short_keeps_no_lock_and_is_completed(shelve, monkeypatch, failing):
    monkeypatch.setattr(indexing, "SEGMENT_TOKENS", 100)
    shelf = shelve({"old": "An old heron."}).put(BIRDS, index=False)
    flushes = iter(range(100))

    def flush(_):
        if next(flushes) == failing:
            raise OSError("No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(os, "fsync", flush)
        update_index(shelf.store)
    assert "old" in shelf.found("heron")
    assert not index_is_current(shelf.store)

    update_index(shelf.store)
    assert sorted(shelf.ranked("heron")) == sorted([*BIRDS, "old"])
    assert len(list(shelf.index.iterdir())) == len(read_manifest(shelf.index).segments) + 2


def test_nothing_is_written_to_the_shared_temp_folder(shelve, monkeypatch, tmp_path):
    shelf = shelve(BIRDS, index=False)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    update_index(shelf.store)
    assert shelf.found("heron") == BIRDS.keys()
    assert not list(tmp_path.iterdir())


def test_searches_and_other_updates_go_on_during_an_update(shelve, monkeypatch):
    monkeypatch.setattr(indexing, "SEGMENT_TOKENS", 30)
    shelf = shelve({"old": "An old stork."}).put(BIRDS, index=False)
    with ThreadPoolExecutor(2) as pool:
        updates = [pool.submit(update_index, shelf.store) for _ in range(2)]
        while not all(update.done() for update in updates):
            assert shelf.found('"stork"') == {"old"}
    assert [update.exception() for update in updates] == [None, None]
    assert sorted(shelf.ranked("heron")) == sorted(BIRDS)
