import random
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from docgrove.engine.ingest.importing import read_dataset
from docgrove.engine.labels import naming
from docgrove.engine.labels.naming import Node, name_groups, name_tree, other_names
from docgrove.engine.ontology.own import Concept, Ontology
from docgrove.engine.text.languages import stemmer, stop_words
from docgrove.engine.text.terms import count_terms
from tests.filing import file_away
from tests.writing import SUBJECTS, message, prose

WORDS = {
    "hockey": "hockey hockey puck goalie rink skates playoffs team",
    "baseball": "baseball baseball pitcher inning batter bullpen outfield team",
    "cricket": "cricket cricket wicket bowler batsman umpire innings team",
    "garden": "garden compost seeds soil weeds tomatoes seedlings plants",
    "tax": "tax tax refund deduction income allowance accountant receipts",
}
PLAIN_FOLDERS = ["Inbox", "New folder (2)", "Scans 2023", "x7f3", "qzkw", "Titles", "Lisa", "de-DE"]


def about(words, count=8):
    chance = random.Random(words)
    pool = words.split()
    glue = ["the", "and the", "with a", "for the", "or"]
    return [
        " ".join(f"{chance.choice(glue)} {chance.choice(pool)}" for _ in range(14)) + "."
        for _ in range(count)
    ]


def around(phrase, words, count=6):
    return [f"It is the {phrase}, {text} So to the {phrase}." for text in about(words, count)]


def in_folders(filed, folders):
    """`folders` gives each group's own, below the source."""
    corpus = filed.terms.corpus
    details = [
        replace(each, folders=("papers", *folders.get(home, "2024").split("/")))
        for each, home in zip(corpus.details, filed.homes, strict=True)
    ]
    return replace(filed, terms=replace(filed.terms, corpus=replace(corpus, details=details)))


def name_of(texts, **options):
    return file_away({"it": texts, "garden": about(WORDS["garden"])}).names(**options)["it"]


@pytest.fixture(scope="module")
def library():
    sports = {f"sport/{name}": about(WORDS[name]) for name in ("hockey", "baseball", "cricket")}
    return file_away({**sports, "garden": about(WORDS["garden"]), "tax": about(WORDS["tax"])})


def test_groups_get_the_names_that_a_person_would_write(library):
    assert library.names() == {
        "garden": "Gardening",
        "sport": "Sport",
        "sport/baseball": "Baseball",
        "sport/cricket": "Cricket",
        "sport/hockey": "Hockey",
        "tax": "Taxes",
    }


def test_the_concept_path_runs_down_the_subjects_that_people_file_under(library):
    assert library.labels()["sport/cricket"].concept == "sport > cricket"
    insects = about("cricket cricket grasshopper beetle insects larvae wings antennae")
    filed = file_away({"all/a": insects, "all/b": about("beetle insects larvae wings moth")})
    assert filed.labels()["all/a"].concept == "science > biology > insects"


def test_a_subject_covers_what_no_one_phrase_does():
    texts = [
        "The acid reacts with zinc, and a soluble salt forms in the beaker.",
        "A catalyst speeds up the oxidation of sulphur dioxide gas.",
        "Sodium chloride is an ionic compound with a crystal lattice.",
        "Benzene molecules have a ring of carbon atoms with shared bonds.",
    ]
    assert name_of(texts) == "Chemistry"


def test_a_group_of_many_subjects_is_not_named_after_one_of_them():
    subjects = (
        WORDS["cricket"],
        WORDS["tax"],
        "election parliament minister votes campaign party coalition",
        "guitar album concert singer drums orchestra",
        "patients doctor hospital vaccine infection surgery",
    )
    label = name_of([text for words in subjects for text in about(words, 4)])
    first, second, _, third = label.lower().replace(",", "").split()
    assert {first, second, third} < {"sport", "money", "politics", "music", "health"}


def test_a_subject_gives_way_to_its_own_name():
    words = "database query table schema index column rows transaction"
    assert name_of(about(words)) == "Databases"
    assert name_of(around("ZorbDB", words, 7) + about(words, 2)) == "ZorbDB"


def test_paperwork_is_named_by_its_kind_and_sender():
    def invoices(*senders):
        return [f"Invoice {n} is from {each}, for you." for n, each in enumerate(senders)]

    groups = {"a": invoices(*["Harbour Timber Ltd"] * 4), "b": invoices("me", "us", "him", "her")}
    names = file_away({**groups, "c": about(WORDS["garden"])}).names()
    assert (names["a"], names["b"]) == ("Harbour Timber invoices", "Invoices")


@pytest.mark.parametrize("noise", ["Mike", "Mrs", "Berlin", "Nr", "func", "getRowCount"])
def test_first_names_towns_and_code_are_neither_label_nor_keyword(noise):
    texts = [f"{noise}, {n}. {noise}. So it is a kayak." for n in range(3)]
    label = file_away({"a": [*texts, f"{noise}, 4."], "b": about("tax")}).labels()["a"]
    assert (label.text, label.keywords) == ("Kayak", ("kayak",))


@pytest.mark.parametrize(
    ("folder", "label"),
    [
        ("03_Allotment-plot docs", "Allotment plot"),
        ("rec.outdoors.allotments", "Allotments"),
        *((n, "Gardening") for n in PLAIN_FOLDERS),
    ],
)
def test_a_folder_that_most_members_share_names_them_if_it_says_what_they_are(
    library, folder, label
):
    assert in_folders(library, {"garden": folder}).names()["garden"] == label


@pytest.mark.parametrize(
    "folder", ["zorbdb2-dev", "zorbdb-doc-de/html", "zorbdb-core/wiki", "libzorbdb"]
)
def test_a_packages_folder_is_cut_down_to_its_name_and_spelt_as_the_text_does(folder):
    texts = around("ZorbDB", "kayak", 2) + about("kayak paddle", 5)
    filed = file_away({"a": texts, "b": about(WORDS["tax"])})
    assert in_folders(filed, {"a": folder}).names()["a"] == "ZorbDB"


def test_the_parts_of_a_manual_bear_its_name_unless_a_label_above_does():
    def manual(prefix):
        parts = {prefix + word: around("Zorb", word) for word in ("buffers", "macros", "plugins")}
        return in_folders(
            file_away({**parts, "tax": about(WORDS["tax"], 20)}), dict.fromkeys(parts, "zorb-doc")
        ).names()

    assert manual("")["macros"] == "Zorb macros"
    assert [manual("all/")[path] for path in ("all", "all/macros")] == ["Zorb", "Macros"]


def test_a_translation_is_named_by_its_language():
    german = [f"Es ist nicht so, dass die Pakete von Zorb auch {n} sind." for n in range(6)]
    filed = file_away({"de": german, "en": around("Zorb", "packages", 9), "tax": about("tax")})
    folders = {"de": "zorb-handbook/de-DE", "en": "zorb-handbook/en-US"}
    assert in_folders(filed, folders).names()["de"] == "Zorb handbook (Deutsch)"


def test_an_english_word_with_a_capital_in_mid_sentence_is_a_name():
    texts = [f"So it is in React, {n}, and with React, {n}. It is a prop." for n in range(6)]
    assert name_of(texts) == "React"


def test_a_group_with_nothing_else_in_common_is_named_by_its_format():
    things = ["kayak", "zebra", "violin", "comet", "tulip", "anvil", "sonnet", "glacier"]
    filed = file_away({"a": [f"It is a {each}." for each in things], "b": about(WORDS["tax"], 12)})
    corpus = filed.terms.corpus
    details = [
        replace(each, format="xlsx" if home == "a" else "txt")
        for each, home in zip(corpus.details, filed.homes, strict=True)
    ]
    terms = replace(filed.terms, corpus=replace(corpus, details=details))
    assert replace(filed, terms=terms).names() == {"a": "Spreadsheets", "b": "Taxes"}


def test_programs_are_source_code_though_they_open_with_a_licence(tmp_path):
    for n in range(4):
        licence = "/* Under the GNU General Public License. */"
        (tmp_path / f"{n}.C").write_text(f"{licence}\nint kayak = {n};\n")
    dataset = read_dataset([tmp_path])
    dataset.store.close()
    labels = name_groups(count_terms(dataset.corpus), [Node(None, np.arange(4))])
    assert labels[0].text == "Source code"


@pytest.mark.parametrize("noise", ["Chapter", "Kapitel", "Capítulo", "Sheet1", "Synopsis", "v20"])
def test_the_parts_of_a_document_are_neither_label_nor_keyword(noise):
    texts = [f"So in {noise}, {n}, it is a kayak, as in {noise}." for n in range(4)]
    label = file_away({"a": texts, "b": about("tax")}).labels()["a"]
    assert (label.text, label.keywords) == ("Kayak", ("kayak",))


def test_a_word_that_no_sentence_uses_gives_way_to_one_that_they_do():
    texts = [f"Toolbar | Sidebar | Toolbar\n\nIt is the kayak, {n}." for n in range(6)]
    assert name_of(texts) == "Kayak"


@pytest.mark.parametrize(
    ("identifier", "label"),
    [("allotments.example.org", "Allotments"), ("users.lists.zorb.org", "Zorb users")],
)
def test_a_mailing_list_bears_its_own_name(identifier, label):
    more = f"List-Id: <{identifier}>\nList-Post: <mailto:list@example.org>"
    texts = enumerate(about(WORDS["hockey"]))
    assert name_of([message("", t, sender=f"{n}@x.org", more=more) for n, t in texts]) == label


def test_machine_mail_is_named_by_kind_and_sender():
    sender, bulk = "no-reply@mail.zorbshop.co.uk", "Precedence: bulk"
    texts = [message("Your receipt", f"For {n}.", sender=sender, more=bulk) for n in range(5)]
    assert name_of(texts) == "Zorbshop receipts"


@pytest.mark.parametrize(
    ("sender", "label"),
    [
        ("Zorb Times <zorbfeeds@example.org>", "Zorb Times"),
        ("Paper {} <zorbfeeds@example.org>", "Zorbfeeds"),
        ("Paper {} <alerts@zorb.org>", "Zorb"),
    ],
)
def test_a_feed_is_named_by_its_sender_though_no_header_calls_it_bulk(sender, label):
    texts, to = enumerate(about(WORDS["hockey"], 20)), "To: me@example.org"
    assert name_of([message("", t, sender=sender.format(n), more=to) for n, t in texts]) == label


def test_other_names_differ_from_the_label_and_from_each_other(library):
    names = other_names(library.terms, library.nodes()["garden"].rows, None, ["Gardening"])
    assert len({name.lower() for name in names}) == 5
    assert {name.lower() for name in names} <= {*WORDS["garden"].split()[1:], "home"}


def test_a_subject_is_not_named_by_another_word_with_its_stem():
    assert name_of(about("box boxes boxes height width depth frame")) == "Boxes"


def test_a_stuff_stays_in_the_singular():
    texts = [f"It is the wool, and so {n}." for n in range(8)] + ["All the wools."] * 2
    assert name_of([f"{text} {n}" for n, text in enumerate(texts)]) == "Wool"


def test_a_group_about_two_things_names_both():
    texts = about("chess chess openings") + about("invoices invoices")
    assert name_of(texts) in ("Chess and invoices", "Invoices and chess")


@pytest.mark.parametrize(
    "phrase",
    ["Bank of England", "Crohn's disease", "non-stick skillet", "New York", "CD-ROM", "iPod"],
)
def test_a_phrase_keeps_its_natural_spelling(phrase):
    texts = [f"It is the {phrase}, {n} and so on. So to the {phrase}." for n in range(5)]
    assert name_of(texts) == (phrase.capitalize() if phrase.islower() else phrase)


def test_a_shouted_heading_is_written_plainly():
    texts = [message("LUNAR COLONY", f"That is {n}.", sender=f"{n}@example.org") for n in range(5)]
    assert name_of(texts) == "Lunar colony"


def test_a_person_is_given_their_full_name():
    texts = [
        f"So Ana Brankovic was {n}. Brankovic is here, and Brankovic is not." for n in range(5)
    ]
    assert name_of(texts) == "Ana Brankovic"


def test_numbers_addresses_markup_and_empty_words_are_never_chosen():
    noise = (
        "Re: document 2024, miscellaneous, 2024. See http://shop.example.org/list or "
        "sales@example.org &amp; the document, &amp; miscellaneous &nbsp; Monday, Monday. "
    )
    filed = file_away({"a": [f"{noise * (n + 1)} A kayak." for n in range(2)], "b": about("tax")})
    assert (filed.labels()["a"].text, filed.labels()["a"].keywords[0]) == ("Kayak", "kayak")


def test_the_forms_of_one_word_make_one_keyword():
    filed = file_away({"a": about("invoice invoices invoiced mouse mice"), "b": about("garden")})
    assert len(filed.labels()["a"].keywords) == 2


def test_siblings_from_one_list_are_not_named_after_its_tag_or_footer():
    footer = "\n\nYou get this from the Zorblax kite fanciers forum because you once joined it.\n"
    filed = file_away(
        {
            f"list/{name}": [
                message(
                    f"[Zorblax] {text.split()[-1]}",
                    text + footer,
                    sender=f"{name}{n}@example.org",
                    more="List-Id: <zorblax.example.org>",
                )
                for n, text in enumerate(about(WORDS[name]))
            ]
            for name in ("hockey", "baseball", "tax")
        }
    )
    whole, *labels = filed.labels().values()
    assert whole.text == "Zorblax"
    assert len({label.text for label in labels}) == 3
    assert not re.search("zorblax|kite|fancier|forum", str(labels), re.I), labels


def test_one_writer_does_not_speak_for_a_group():
    pet = [message("", f"The zebra, {n}, the zebra.", sender="a@example.org") for n in range(7)]
    rest = [message("", f"The kayak, {n}, the kayak.", sender=f"{n}@example.org") for n in range(6)]
    assert name_of(pet + rest).startswith("Kayak")


def test_one_long_thread_does_not_speak_for_the_group_above_it():
    thread = [
        message("Zebra", f"That is {n}.", f"m{n}", "m0", sender=f"{n}@example.org")
        for n in range(20)
    ]
    groups = {"it/a": thread, "it/b": about("kayak paddle"), "it/c": about("kayak rapids")}
    names = file_away({**groups, "garden": about(WORDS["garden"])}).names()
    assert (names["it"], names["it/a"]) == ("Kayak", "Zebra")


def test_receipts_are_named_after_the_shop_that_sends_them():
    shop, bulk = "Zorbshop <noreply@example.org>", "Precedence: bulk"
    bodies = (f"Zorbshop has {each} for you. Zorbshop thanks you." for each in WORDS["tax"].split())
    assert name_of([message("", body, sender=shop, more=bulk) for body in bodies]) == "Zorbshop"


def test_labels_above_and_beside_are_not_repeated():
    texts = about(WORDS["hockey"])
    assert name_of(texts) == "Hockey"
    assert "ockey" not in name_of(texts, above=["Hockey"])
    assert name_of(texts, beside=["Hockeys"]) != "Hockey"


def test_the_query_names_no_group_by_itself():
    filed = file_away({"a": around("jaguars", "jaguar sedan"), "b": around("jaguar", "prey")})
    labels = filed.labels(query="Jaguar")
    assert [label.text for label in labels.values()] == ["Sedan", "Prey"]
    assert "jaguar" not in str([label.keywords for label in labels.values()])


def test_groups_with_nothing_to_tell_them_apart_still_differ():
    filed = file_away({name: [f"kayak {name}"] for name in "123"} | {"4": ["4"], "5": ["5 5"]})
    assert len(set(filed.names().values())) == 5


def test_no_groups_and_empty_groups_are_no_error(library):
    assert name_groups(library.terms, []) == []
    assert name_groups(library.terms, [Node(None, np.arange(0))])[0].text == "No text"
    assert file_away({"a": ["1 2 3"]}).names() == {"a": "No text"}


def test_a_union_is_named_more_broadly_than_its_members():
    filed = file_away({name: about(words) for name, words in WORDS.items()})
    paths, nodes = zip(*filed.nodes().items(), strict=True)
    sports = [paths.index(name) for name in ("baseball", "cricket", "hockey")]
    labels, unions = name_tree(filed.terms, nodes, [sports[:2], sports])
    assert labels == name_groups(filed.terms, nodes)
    assert unions[1].text == "Sport"
    assert unions[0].text == "Baseball and cricket"


def test_a_union_of_unrelated_groups_names_them_all():
    filed = file_away({name: about(WORDS[name]) for name in ("garden", "hockey", "tax")})
    nodes = [*filed.nodes().values()]
    _, unions = name_tree(filed.terms, nodes, [[0, 2], [0, 1, 2]])
    assert [each.text for each in unions] == ["Gardening and taxes", "Gardening, hockey and taxes"]


def test_the_users_concepts_are_preferred_under_any_of_their_names(library):
    ontology = Ontology(
        (
            Concept("Saturday games"),
            Concept("On the ice", ("puck", "rink"), 0),
            Concept("Ballpark", ("pitcher", "bullpen"), 0),
            Concept("The Oval", ("wicket", "bowler"), 0),
            Concept("Sailing", ("yacht",)),
        )
    )
    labels = library.labels(ontology=ontology)
    assert labels["sport"].text == "Saturday games"
    assert labels["sport/hockey"].text == "On the ice"
    assert labels["sport/hockey"].concept == "Saturday games > On the ice"
    assert labels["tax"].text == "Taxes"


def test_a_tree_read_in_batches_gets_the_same_names(library, monkeypatch):
    whole = library.names()
    monkeypatch.setattr(naming, "MOST_NODES", 2)
    assert len(list(naming._batches([*library.nodes().values()]))) == 2
    assert library.names() == whole


def test_the_order_and_names_of_files_change_nothing():
    groups = {name: about(words) for name, words in WORDS.items()}
    backwards = {name: texts[::-1] for name, texts in reversed(groups.items())}
    assert file_away(groups).labels() == file_away(backwards).labels()


@pytest.mark.parametrize("seed", range(12))
def test_any_tree_gets_short_clean_labels_that_differ(seed):
    chance, stem = random.Random(seed), stemmer("en")
    texts = [prose(chance.choice([*SUBJECTS]), n, chance.randint(2, 60)) for n in range(30)]
    homes = ["/".join(chance.choices("abc", k=chance.randint(1, 3))) for _ in texts]
    names = replace(file_away({"all": texts}), homes=homes).names()
    stems = {path: sorted(map(stem, name.split())) for path, name in names.items()}
    for path, name in names.items():
        words = name.lower().split()
        assert 1 <= len(words) <= 4
        assert not {words[0], words[-1]} & stop_words("en")
        parent = path.rpartition("/")[0]
        kin = [p for p in names if p != path and (p.rpartition("/")[0] == parent or p == parent)]
        assert stems[path] not in [stems[other] for other in kin]


def test_naming_imports_neither_nltk_nor_scikit_learn():
    script = (
        "import sys; from tests.filing import file_away;"
        "print(file_away({'a': ['taxes, taxes'], 'b': ['garden soil']}).names()['a'],"
        "{'nltk', 'sklearn'} & set(sys.modules))"
    )
    root = Path(__file__).parents[3]
    done = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True)
    assert done.stdout.strip() == "Taxes set()"


def test_keywords_set_a_group_apart_from_its_siblings_before_the_rest():
    def saying(*words):
        return [f"It is the {', or the '.join(words * 2)}, {n}." for n in range(6)]

    others = {f"other{n}": saying("paddle", f"topic{n}") for n in range(2)}
    groups = {"it/a": saying("kayak", "paddle"), "it/b": saying("kayak", "rapids"), **others}
    assert file_away(groups).labels()["it/a"].keywords[0] == "paddle"


def test_what_one_document_says_in_passing_is_put_down_to_chance():
    texts = [f"It is the {each}." for each in ("kayak, 1", "kayak, 2", "kayak, or a zebra")]
    others = [f"So was a {word}, {n}." for n, word in enumerate(["kayak"] * 2 + ["tax"] * 3)]
    assert file_away({"it": texts, "others": others}).labels()["it"].keywords[0] == "kayak"


def test_a_parent_is_named_for_all_its_children_not_the_loudest():
    def saying(text):
        return [f"It is the {text}, {n}." for n in range(6)]

    groups = {
        "it/a": saying("kayak, the kayak, the kayak") + saying("canoe, the kayak, the kayak"),
        "it/b": saying("zebra") + saying("canoe, the zebra"),
    }
    filed = file_away({**groups, "tax": about(WORDS["tax"])})
    assert filed.names()["it"] == "Kayak and zebra"


def test_the_name_that_people_sign_with_names_no_group():
    sender = "Victoria <v@example.org>"
    texts = [f"Victoria, {n}. It is the bridge. So, Victoria." for n in range(6)]
    assert name_of([message("", text, sender=sender) for text in texts]) == "Bridge"


def test_things_that_people_count_are_filed_in_the_plural():
    texts = [f"It is the helmet, and so {n}." for n in range(7)]
    assert name_of([*texts, "All the helmets.", "So to the helmets."]) == "Helmets"
