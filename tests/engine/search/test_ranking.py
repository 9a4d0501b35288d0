import random

import numpy as np
import pytest

from benchmarks.questions import LANGUAGES, Collection, bm25_engine, docgrove_engine
from docgrove.engine.search.snippets import best_mark

FILLER = ["lorem", "ipsum", "dolor", "amet", "elit", "tempor", "labore", "magna", "aliqua"]


def filler(words, seed=0):
    return " ".join(random.Random(seed).choices(FILLER, k=words))


@pytest.fixture(scope="module")
def shelf(shelve):
    return shelve(
        {f"other{n}": f"{filler(40, n)}." for n in range(10)}
        | {
            "boiler": "Note\n\nThe plumber mended the boiler and sent a bill.",
            "tap": "Note\n\nA plumber looked at the tap.",
            "manual": "Manual\n\n" + f" {filler(400)} ".join(["ferry", "cabin", "deposit"] * 9),
            "booking": "Note\n\nWe booked a cabin on the ferry.",
            "diary": f"Diary\n\nA tent. {filler(3000)} Our tent leaked badly. {filler(3000)}",
            "shop": "Note\n\nThe shop sells a tent.",
            "vitamin-1": "Note\n\nTake a vitamin.",
            "vitamin-2": "Note\n\nTake vitamin A.",
            "budget": "The IT budget is spent.",
            "holiday": "The holiday budget is small.",
            "chinese": "我们明天去图书馆借历史书。",
        }
    )


def lacks(shelf, query):
    results = shelf.search(query, typing=False)
    names = shelf.names(results.ids)
    return [(name, results.lacking.get(id_)) for name, id_ in zip(names, results.ids, strict=True)]


def test_a_few_keywords_give_the_documents_that_have_them_all(shelf):
    assert lacks(shelf, "plumber boiler") == [("boiler", None)]


def test_small_words_are_not_required_but_their_place_counts(shelf):
    assert shelf.found("from my plumber") == {"boiler", "tap"}
    assert shelf.ranked("vitamin a") == ["vitamin-2", "vitamin-1"]
    assert shelf.found("IT budget") == {"budget"}


def test_a_sentence_gives_partial_matches_and_says_what_each_lacks(shelf):
    assert lacks(shelf, "When did the plumber mend my boiler in Hull?") == [("boiler", ("Hull",))]
    assert lacks(shelf, "was it a plumber or a shop")[0][1] in [("shop",), ("plumber",)]


def test_keywords_that_no_document_has_together_give_partial_matches(shelf):
    assert dict(lacks(shelf, "boiler tap")) == {"boiler": ("tap",), "tap": ("boiler",)}


def test_quotes_fields_and_exclusions_still_hold_in_a_sentence(shelf):
    assert shelf.found('what did the plumber do to the boiler "the tap"') == {"tap"}
    assert shelf.found("what did the plumber do to the tap -looked") == {"boiler"}
    assert shelf.found("what did the plumber do to the tap type:pdf") == set()


def test_a_sentence_without_spaces_is_searched_by_its_pairs(shelf):
    assert shelf.found("哪天去图书馆借书") == {"chinese"}


@pytest.mark.parametrize("query", ["zxqv wkpj", "why is the zxqv of a wkpj so vlorp"])
def test_nonsense_finds_nothing(shelf, query):
    assert shelf.search(query).total == 0


@pytest.mark.parametrize("query", ["ferry cabin deposit", "what was the deposit for a ferry cabin"])
def test_a_long_document_does_not_win_by_having_every_word_somewhere(shelf, query):
    assert lacks(shelf, query) == [("booking", ("deposit",)), ("manual", None)]


def test_a_long_document_wins_by_one_good_passage_and_opens_there(shelf):
    query = "why did I let the tent leak"
    assert shelf.ranked(query)[0] == "diary"
    text = shelf.store.documents.text(shelf.ids()["diary"])
    assert text[best_mark(shelf.finder.phrases(query), text) :].startswith("tent leaked")


def test_a_document_with_none_of_the_words_is_found_by_meaning(open_library, tmp_path):
    subjects = {
        "sea": "harbour mast keel anchor rudder tide mooring hull deck crew",
        "oven": "flour butter sugar dough yeast loaf crust cake icing pastry",
    }
    chance = random.Random(0)
    texts = {
        f"{name}{n}": " ".join(chance.sample(words.split(), 7))
        for name, words in subjects.items()
        for n in range(8)
    }
    texts |= {f"sea{n}": texts[f"sea{n}"] + " yacht" for n in range(3)}
    engine = docgrove_engine(open_library(), texts, tmp_path / "files")
    found = engine("where did we leave the yacht")
    assert set(found[:3]) == {"sea0", "sea1", "sea2"}
    assert found[3:] and all(name.startswith("sea") for name in found)


@pytest.mark.parametrize(("name", "floor"), [("cranfield", 0.44), ("xquad-de", 0.93)])
def test_questions_find_their_answers_better_than_by_bm25(
    open_library, corpus, tmp_path, name, floor
):
    whole = Collection.read(corpus(name))
    some = Collection(whole.texts, whole.questions[:: len(whole.questions) // 225])
    ours = np.mean(some.ndcg(docgrove_engine(open_library(), some.texts, tmp_path / "files")))
    assert ours > max(floor, np.mean(some.ndcg(bm25_engine(some.texts, LANGUAGES[name]))))
