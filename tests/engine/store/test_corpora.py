from itertools import pairwise

import numpy as np

from docgrove.engine.ingest.importing import read_dataset
from docgrove.engine.store import corpora
from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.text.corpus import Zone
from tests.writing import prose


def test_a_long_text_is_cut_at_a_break_and_keeps_its_fields(tmp_path):
    (tmp_path / "long.txt").write_text("one two three four five six seven eight nine ten " * 30)
    (tmp_path / "short.txt").write_text("alpha beta")

    def rows(longest):
        corpus = load_corpus(store, None, {Zone.OWN, Zone.FILE_NAME}, longest)
        said = [corpus.words[token] or "|" for token in corpus.tokens]
        return sorted(" ".join(said[a:b]) for a, b in pairwise(corpus.offsets))

    with read_dataset([tmp_path]).store as store:
        short, long = rows(None)
        assert rows(1000) == [short, long]
        assert rows(5) == [short, "one two three four five | long | txt |"]


def sizes(corpus):
    return sorted(round(int(n), -2) for n in np.diff(corpus.offsets))


def test_grouping_reads_the_opening_of_what_the_writer_wrote(tmp_path):
    quoted, own = "> a long quotation\n" * 2000, " ".join(f"word{n}" for n in range(3000))
    (tmp_path / "reply.eml").write_text(f"From: a@example.org\nSubject: Re\n\n{quoted}\n{own}")
    with read_dataset([tmp_path]).store as store:
        corpus = corpora.load_named_corpus(store)
    assert sizes(corpus) == [corpora.OPENING]
    assert "word900" in corpus.words


def test_grouping_reads_on_past_a_long_licence_at_the_top(tmp_path):
    licence = prose("tax", 0, 1500).replace(" the ", ". The ")
    for number in range(6):
        own = " ".join(f"own{number}x{n}" for n in range(2000))
        (tmp_path / f"{number}.txt").write_text(f"{licence}\n\n{own}")
    (tmp_path / "other.txt").write_text(" ".join(f"other{n}" for n in range(3000)))
    with read_dataset([tmp_path]).store as store:
        words = set(corpora.load_named_corpus(store).words)
    assert {f"own{number}x900" for number in range(6)} <= words
    assert "other2000" not in words


def test_only_the_longest_texts_give_way_when_there_are_too_many_tokens(tmp_path, monkeypatch):
    for name, words in {"a": 600, "b": 3000, "c": 9000}.items():
        (tmp_path / f"{name}.txt").write_text(" ".join(f"{name}{n}" for n in range(words)))

    def lengths(most):
        monkeypatch.setattr(corpora, "_MOST_TOKENS", most)
        return sizes(load_corpus(store, longest=corpora.allowance(store, None)))

    with read_dataset([tmp_path]).store as store:
        assert lengths(20_000) == [600, 3000, 9000]
        assert lengths(4600) == [600, 2000, 2000]
        assert lengths(10) == [500, 500, 500]
