import random
import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

from docgrove.engine.search import indexing
from docgrove.engine.search.snippets import marks


@pytest.fixture(scope="module")
def shelf(shelve, letter):
    ana = "Ana Lima <ana@example.org>"
    return shelve(
        {
            "chinese": "今天我们去北京大学参观图书馆。",
            "japanese": "明日は東京で会議があります。",
            "capital": "京都的北边有山。",
            "composed": "A letter came from Herr Müller in the Straße.",
            "plain": "Thomas MULLER scored twice.",
            "cpp": "The engine is written in C++ and a little C#.",
            "c": "Vitamin C helps.",
            "invoice": "Please pay INV-2024/0042 by Friday.",
            "other-invoice": "INV-2024/0043 replaces number 0042.",
            "hamlet": "To be, or not to be: that is the question.",
            "shuffled": "Not to say that it has to be this or that, be it so.",
            "ligature": "The ﬁnal ofﬁce was efﬁcient.",
            "quarterly_forecast": "Numbers only go up.",
            "page.html": "<title>Garden notes</title><p>Roses need pruning.</p>",
            "ask.eml": letter("Budget", "Is there money?", ana, day="31 Dec 2023"),
            "reply.eml": letter("Re: budget", "Yes, plenty.", to=ana, day="1 Mar 2024"),
            "lunch.eml": letter("Lunch", "No budget for roses.", day="31 Mar 2024"),
            "address": "Ana wrote an example for the org chart.",
        }
    )


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("北京", "chinese"),
        ("大学 图书馆", "chinese"),
        ("会議", "japanese"),
        ("京", "chinese japanese capital"),
        ("Müller", "composed plain"),
        (unicodedata.normalize("NFD", "Müller"), "composed plain"),
        ("muller", "composed plain"),
        ("ＭＵＬＬＥＲ", "composed plain"),
        ("strasse", "composed"),
        ("C++", "cpp"),
        ("c#", "cpp"),
        ('"c"', "c"),
        ("INV-2024/0042", "invoice"),
        ("ana@example.org", "ask reply"),
        ("<ana@example.org>", "ask reply"),
        ("Re: budget", "reply"),
        ("Fwd: RE: lunch", "lunch"),
        ('"to be or not to be"', "hamlet"),
        ("“to be or not to be”", "hamlet"),
        ('"to be or not to be', "hamlet"),
        ("(roses OR vitamin", "page lunch c"),
        ("roses) pruning", "page"),
        ("[roses", "page lunch"),
        ("roses,pruning", "page"),
        ("final office efficient", "ligature"),
        ("forecast", "quarterly_forecast"),
        ("quarterly_forecast.txt", "quarterly_forecast"),
    ],
)
def test_finds_what_a_person_means(shelf, query, expected):
    assert shelf.found(query) == set(expected.split())


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("budget AND roses", "lunch"),
        ("budget NOT roses", "ask reply"),
        ("budget -roses", "ask reply"),
        ("budget AND NOT (roses OR money)", "reply"),
        ("vitamin OR budget money", "c ask"),
        ("type:email NOT NOT roses", "lunch"),
        ("budget OR", "ask reply lunch"),
        ("NOT OR vitamin", "c"),
        ("prun*", "page"),
        ('"roses need pru"*', "page"),
        ("title:budget", "ask reply"),
        ("Subject: budget", "ask reply"),
        ("title:(lunch OR garden)", "lunch page"),
        ("from:ana", "ask"),
        ('from:"Ana Lima"', "ask"),
        ("to:ana@example.org", "reply"),
        ("budget -from:ana", "reply lunch"),
        ("name:invoice", "invoice other-invoice"),
        ("roses type:HTML", "page"),
        ("roses filetype:.htm", "page"),
        ("type:mail", "ask reply lunch"),
        ("date:2023", "ask"),
        ("date:2024-03", "reply lunch"),
        ('date:"March 2024"', "reply lunch"),
        ('date:"Dec 31, 2023"', "ask"),
        ("date:31/12/2023..1.3.2024", "ask reply"),
        ("date:3/31/2024", "lunch"),
        ("date:2024..today", "reply lunch"),
        ("date:2024-03-31", "lunch"),
        ("date:2023-12-31..2024-03-01", "ask reply"),
        ("date:2024..2023", "ask reply lunch"),
        ("date:2023-2024", "ask reply lunch"),
        ("date:[20240101 TO 20240330]", "reply"),
        ("date:..2023 type:email", "ask"),
        ("date:2024/3/2..", "lunch"),
        ("date:>2023", "reply lunch"),
        ("date:<=2024-03-01 type:email", "ask reply"),
        ("after:2024-03-01 before:2024-03-31", "reply"),
        # Stock Whoosh lets some numeric ranges match everything.
        ("date:[0001 TO 0002]", ""),
        ("date:>9999", ""),
    ],
)
def test_follows_operators_fields_and_dates(shelf, query, expected):
    assert shelf.found(query) == set(expected.split())


def test_a_search_can_be_held_to_some_documents_or_to_a_named_group(shelf):
    ids = shelf.ids()
    groups = {"Money matters": [ids["ask"], ids["invoice"]]}.get
    assert shelf.found("budget", within=[ids["lunch"], ids["c"]]) == {"lunch"}
    assert shelf.found("budget", within=[]) == set()
    assert shelf.found('budget group:"Money matters"', groups=groups) == {"ask"}
    unknown = shelf.search("budget group:Taxes", groups=groups)
    assert (unknown.total, unknown.message) == (0, 'There is no group called "Taxes".')


@pytest.mark.parametrize(
    ("query", "total", "cause"),
    [
        ("budget date:2024-02-30", 3, "2024-02-30"),
        ("budget date:1/3/2024", 3, "write a date as"),
        ("budget date:soon", 3, "write a date as"),
        ("*roses", 2, "end of a word"),
        ("?!", 0, "letters and digits"),
        ("budget " * 1000, 0, "limit"),
    ],
)
def test_says_plainly_what_it_could_not_use(shelf, query, total, cause):
    results = shelf.search(query)
    assert results.total == total
    assert cause in results.message


def test_operators_on_their_own_are_words(shelf):
    assert shelf.found("OR") == {"hamlet", "shuffled"}


def test_anything_typed_gets_an_answer_and_leaves_the_index_alone(shelf):
    pieces = [*"\"'()[]{}*?:-+\\/|~^.,  \n\0\ud800北ü½", "..", "AND", "OR", "NOT", "TO", "2024"]
    pieces += ["title:", "date:", "group:", "type:", "after:", "budget", "roses", "c++", "ros"]
    chance = random.Random(1)
    queries = ["".join(chance.choices(pieces, k=chance.randint(0, 9))) for _ in range(500)]
    for query in [*queries, "(" * 3000 + "roses", "NOT " * 1200, "-(" * 1000 + "x"]:
        results = shelf.search(query)
        assert results.total == len(set(results.ids)), query
        spans = marks(shelf.finder.phrases(query), "Roses, 北京 and the budget ½")
        assert all(start < end for start, end in spans)
    assert indexing.index_is_current(shelf.store)


def test_the_limit_cuts_the_list_but_not_the_total(shelf):
    every = shelf.search("the")
    assert every.total > 3
    for limit in (0, 1, 3):
        results = shelf.finder.search("the", limit)
        assert (results.total, results.ids) == (every.total, every.ids[:limit])


def test_many_threads_can_search_at_once(shelf):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(shelf.search, ["budget"] * 40)) == {shelf.search("budget")}


def test_ranks_titles_then_repeats_then_passing_mentions(shelve, letter):
    filler = "and some other words follow here " * 5
    shelf = shelve(
        {
            "once.eml": letter("Notes", f"A heron {filler}"),
            "titled.eml": letter("Heron", f"A bird {filler}"),
            "twice.eml": letter("Sights", f"A heron, a heron {filler}"),
            "long.eml": letter("Diary", f"A heron {filler * 20}"),
        }
    )
    assert shelf.ranked("heron") == ["titled", "twice", "once", "long"]


def test_words_that_stand_as_typed_rank_first(shelf):
    assert shelf.ranked("to be or not to be") == ["hamlet", "shuffled"]


def test_two_words_side_by_side_outrank_the_same_two_apart(shelve):
    shelf = shelve({"a": "Notes\n\nA tax return came.", "b": "Notes\n\nA return tax came."})
    assert shelf.ranked("tax return") == ["a", "b"]
    assert shelf.ranked("return tax") == ["b", "a"]


def test_equal_hits_come_newest_first(shelf):
    assert shelf.ranked("type:email") == ["lunch", "reply", "ask"]


def test_a_word_split_at_the_end_of_a_line_is_found(shelve):
    text = "The members of the inter-\nnational committee met in the spring to talk it over.\n"
    assert shelve({"split": text}).found('"international"') == {"split"}


def random_query(chance, words, depth=2):
    """A query, and the test that a plain scan of a text would make for it."""
    kind = chance.choice(["word", "phrase", "prefix", *["AND", "OR", "NOT"] * bool(depth)])
    if kind in ("word", "phrase", "prefix"):
        picked = chance.choices(words, k=chance.randint(2, 3) if kind == "phrase" else 1)
        if kind == "prefix":
            return f"{picked[0][:2]}*", re.compile(rf"\b{picked[0][:2]}", re.I).search
        return f'"{" ".join(picked)}"', re.compile(r"\b" + r"\W+".join(picked) + r"\b", re.I).search
    (left, first), (right, second) = (random_query(chance, words, depth - 1) for _ in range(2))
    scans = {
        "AND": lambda text: first(text) and second(text),
        "OR": lambda text: first(text) or second(text),
        "NOT": lambda text: first(text) and not second(text),
    }
    return f"({left} {kind} {right})", scans[kind]


@pytest.mark.parametrize("seed", range(2))
def test_hits_agree_with_a_plain_scan_as_files_come_change_and_go(shelve, monkeypatch, seed):
    monkeypatch.setattr(indexing, "SEGMENT_TOKENS", 900)
    chance = random.Random(seed)
    words = ["".join(chance.choices("abdeжя", k=chance.randint(1, 4))) for _ in range(25)]

    def text():
        picked = chance.choices(words, [1 / rank for rank in range(1, 26)], k=chance.randint(1, 60))
        cased = (chance.choice([word, word.upper()]) for word in picked)
        return "".join(word + chance.choice([" ", " ", ", ", ".\n\n", " / "]) for word in cased)

    texts = {str(number): text() for number in range(60)}
    shelf = shelve(texts)
    for round_ in range(3):
        for _ in range(60):
            query, scan = random_query(chance, words)
            expected = {name for name, text in texts.items() if scan(text)}
            assert shelf.found(f"text:{query}") == expected, query
            assert shelf.found(query) >= expected or "NOT" in query
        names = chance.sample(sorted(texts), 16)
        changes = dict.fromkeys(names[:8]) | {name: text() for name in names[8:]}
        changes |= {f"{round_}00{number}": text() for number in range(8)}
        shelf.put(changes)
        texts = {name: text for name, text in (texts | changes).items() if text}


def test_a_table_is_found_by_its_type_though_it_is_read_as_text(shelve):
    shelf = shelve(
        {
            "März.CSV": "Day;Sum\n1;20",
            "meter.tsv": "Day\tUnits\n1\t7",
            "about csv": "The bank can export a csv file.",
            "settings.json": '{"day": 1}',
        }
    )
    assert shelf.found("type:csv") == {"März"}
    assert shelf.found("day type:spreadsheet") == {"März", "meter"}
    assert shelf.found("day -type:csv") == {"meter", "settings"}
    assert shelf.found("extension:.json") == {"settings"}
