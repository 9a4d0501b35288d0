import pytest

from docgrove.engine.ontology.own import read_ontology


@pytest.fixture(scope="module")
def shelf(shelve, letter):
    hockey = {f"match{n}": f"Ice hockey match {n} for the government cup." for n in range(11)}
    return shelve(
        hockey
        | {
            "garage": "The car needs new brakes.",
            "traffic": "Cars queued for an hour in the UK.",
            "rug": "A carpet from the market, organised by colour.",
            "surgery": "See a doctor about that knee.",
            "one": "One invoice is overdue.",
            "many": "All invoices were paid.",
            "typo": "The goverment fell.",
            "music": "O'Driscoll likes hip-hop.",
            "whale": "An enormous whale, marker17.",
            "heart": "Signs of myocardial infarction.",
            "note.eml": letter("Hello", "Greetings.", "Henrietta Doctor <h@example.org>"),
        }
    )


@pytest.mark.parametrize(
    ("query", "suggestion"),
    [
        ("hokcey", "hockey"),
        ("jockey", None),
        ("xockey", "hockey"),
        ("Ice Hocky", "Ice Hockey"),
        ('"ice hocky" -cars', '"ice hockey" -cars'),
        ("myocardail infraction", "myocardial infarction"),
        ("mycardail", "myocardial"),
        ("from:henreitta", "from:henrietta"),
        # Stock Whoosh's corrector crashes on date and numeric fields.
        ("greetngs date:2020 type:email", "greetings date:2020 type:email"),
        ("goverment", "government"),
        ("hockey", None),
        ("hokcey AND whale", None),
        ("marker18", None),
        ("qqqqqq", None),
    ],
)
def test_suggests_a_spelling_only_if_it_finds_more(shelf, query, suggestion):
    assert shelf.search(query).suggestion == suggestion


def test_a_misspelt_query_gives_the_corrected_results_and_a_way_back(shelf):
    results = shelf.search("myocardail signs", typing=False)
    assert shelf.names(results.ids) == ["heart"]
    assert (results.query, results.as_typed) == ("myocardial signs", '"myocardail" signs')
    back = shelf.search(results.as_typed)
    assert (back.total, back.as_typed) == (0, None)


@pytest.mark.parametrize("query", ["goverment", "whole", "rgu", "from:henreitta", "exact:hokcey"])
def test_a_word_that_may_be_meant_is_not_replaced(shelf, query):
    results = shelf.search(query, typing=False)
    assert (results.query, results.as_typed) == (query, None)


def test_never_suggests_a_word_of_a_deleted_document(shelve):
    shelf = shelve({f"note{n}": f"Note {n}" for n in range(5)} | {"gone": "A pelican."})
    assert shelf.search("pelicna").suggestion == "pelican"
    assert shelf.put({"gone": None}).search("pelicna").suggestion is None


@pytest.mark.parametrize(
    ("query", "found", "added"),
    [
        ("automobile", "garage traffic", "car cars"),
        ("automobile brakes", "garage", "car"),
        ("physician", "surgery note", "doctor"),
        ("huge", "whale", "enormous"),
        ("color", "rug", "colour"),
        ("organized", "rug", "organised"),
        ("U.K.", "traffic", "uk"),
        ("hiphop", "music", "hip hop"),
        ("odriscoll", "music", "o driscoll"),
        ("myocar", "heart", "myocardial"),
        ("signs of myo", "heart", "myocardial"),
        ('"signs of myo', "heart", "signs of myocardial"),
        ("from:henr", "note", "henrietta"),
    ],
)
def test_widens_a_query_that_finds_little_and_says_how(shelf, query, found, added):
    results = shelf.search(query)
    assert set(shelf.names(results.ids)) == set(found.split())
    assert " ".join(results.widened) == added


def test_a_surname_is_not_widened_to_another(shelve):
    assert shelve({"race": "Turnbull won the race."}).found("Müller", typing=False) == set()


def test_a_finished_query_is_not_completed(shelf):
    assert shelf.found("myocar", typing=False) == set()
    assert shelf.found("automobile", typing=False) == {"garage", "traffic"}


def test_a_large_library_widens_a_query_with_a_few_more_hits(shelve):
    notes = {f"note{n}": f"Note {n}" for n in range(1000)}
    shelf = shelve(notes | {f"old{n}": f"Automobile {n}" for n in range(4)} | {"new": "A car."})
    assert shelf.ranked("automobile")[4:] == ["new"]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ('hockey "qqqqqq"', 'Nothing here has "qqqqqq".'),
        ("hockey AND 北京", 'Nothing here has "北京".'),
        ("from:zz*", 'Nothing here is from "zz*".'),
        ("hockey type:pdf", 'Nothing here is of the type "pdf".'),
        ("date:1990", "Nothing here has such a date."),
        ("hockey AND whale", "put OR between"),
        ("hockey -ice", "a minus sign"),
        ("hockey has:wings", 'does not know "has:wings"'),
        ("hockey in:attic", "Nothing here fits in:attic."),
    ],
)
def test_says_why_nothing_was_found(shelf, query, message):
    results = shelf.search(query)
    assert results.total == 0
    assert message in results.message


def test_the_word_as_typed_ranks_above_its_other_number(shelf):
    assert shelf.ranked("invoice") == ["one", "many"]
    assert shelf.ranked("invoices") == ["many", "one"]


def test_a_whole_word_with_hits_is_not_taken_for_half_of_another(shelf):
    assert shelf.found("car") == {"garage", "traffic"}


@pytest.mark.parametrize(
    "query", ['"automobile"', "myocar ", "marker1", "from:physician", "NOT automobile", "hockey"]
)
def test_leaves_alone_what_is_quoted_finished_a_code_a_name_negated_or_common(shelf, query):
    assert shelf.search(query).widened == ()


def test_widens_through_the_users_own_ontology(shelf, tmp_path):
    (outline := tmp_path / "terms.txt").write_text("Medicine\n  STEMI = myocardial infarction\n")
    assert shelf.found("stemi") == set()
    assert shelf.found("stemi", ontology=lambda: read_ontology(outline)) == {"heart"}
