from dataclasses import replace

import pytest

from docgrove.engine.search.index.manifest import read_manifest
from docgrove.engine.search.snippets import marks


@pytest.fixture(scope="module")
def shelf(shelve):
    tickets = {f"ticket{n}": f"Here is the ticket for seat {n}." for n in range(5)}
    return shelve(
        tickets
        | {
            "a": "Tickets\n\nThe tickets are in the drawer with last year's tickets.",
            "b": "The subscription was renewed, and the price of it fell.",
            "c": "Her happiness is that of a poet in the corner.",
            "d": "Put the corn in a pot at 20:24 by the door.",
            "e": "Die Häuser an der Ecke haben eine neue Haftpflichtversicherung für den Garten.",
            "f": "Das ist ein Brief von Herrn Schröder, der die Miete für den Stellplatz zahlt.",
            "g": "A call from Ms Jaeger about the Kueche.",
            "h": "Nous avons été très étonnés par les journaux de la ville.",
            "i": "Квитанции новых жильцов",
            "j": "영수증은 회의실에서 받으세요.",
            "k": "The card 4929 1100 2233 4455 was charged 12,750.00 and then 1,980.5 more.",
            "l": "Parcel JD0146000123 weighs 3400 grams.",
            "n": "De premie van de zorgverzekering is voor het eerst niet hoger.",
            "m": "Las canciones de la película son para los niños.",
        }
    )


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("renew subscriptions", "b"),
        ("falling", "b"),
        ("fall", "b"),
        ("happy", "c"),
        ("Haus", "e"),
        ("Versicherungen", "e"),
        ("Haftpflicht", "e"),
        ("Stellplatzmiete", "f"),
        ("Schroeder", "f"),
        ("Jäger", "g"),
        ("journal étonner", "h"),
        ("canción", "m"),
        ("cancion", "m"),
        ("квитанция новый", "i"),
        ("영수증", "j"),
        ("회의실을", "j"),
        ("4929110022334455", "k"),
        ("4929-11002233-4455", "k"),
        ("12750", "k"),
        ("1980", "k"),
        ("3,400", "l"),
        ("1980.5", "k"),
        ("poet's", "c"),
        ("verzekering", "n"),
        ("JD01 4600 0123", "l"),
        # German would cut "corner" to "corn", and these documents are not German.
        ("corn", "d"),
        ("poet", "c"),
        ("2024", ""),
        ("영수", ""),
    ],
)
def test_a_word_is_found_in_its_other_forms(shelf, query, expected):
    results = shelf.search(query, typing=False)
    assert set(shelf.names(results.ids)) == set(expected.split())
    assert not (results.suggestion or results.widened or results.as_typed or results.lacking)


def test_other_forms_are_found_however_many_have_the_typed_one_and_come_after_them(shelf):
    assert shelf.ranked("ticket")[5:] == ["a"]
    assert shelf.ranked("tickets")[0] == "a"


@pytest.mark.parametrize(
    "query", ['"renew"', "text:renew", "renew OR rent", "renew AND price", "exact:renew"]
)
def test_quotes_fields_and_operators_stay_exact(shelf, query):
    assert shelf.found(query, typing=False) == set()
    assert shelf.finder.matching("renew") == []


@pytest.mark.parametrize(
    ("query", "text", "expected"),
    [
        ("I renew the subscriptions", "I renewed the subscription", ["renewed", "subscription"]),
        ("Versicherung", "Die Haftpflichtversicherung", ["Haftpflichtversicherung"]),
        ("4929110022334455", "No. 4929 1100 2233 4455.", ["4929 1100 2233 4455"]),
        ("exact:ticket", "A ticket, two tickets", ["ticket"]),
    ],
)
def test_the_forms_are_marked_and_small_words_are_not(shelf, query, text, expected):
    assert [text[slice(*span)] for span in marks(shelf.finder.phrases(query), text)] == expected


def test_an_index_from_before_languages_is_searched_and_then_written_again(shelve):
    shelf = shelve({"a": "Die Häuser an der Ecke sind nicht mehr zu haben."})
    manifest = read_manifest(shelf.index)
    del manifest.segments[0].parts["language"]
    replace(manifest, generation=manifest.generation + 1, schema=2).save(shelf.index)
    assert shelf.found("Häuser") == {"a"}
    assert shelf.finder.phrases("Ecken")[0].forms == ()
    assert shelf.put({}).finder.phrases("Ecken")[0].forms != ()
