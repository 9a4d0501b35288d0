import numpy as np

from docgrove.engine.ontology.browse import concept_tree
from docgrove.engine.text.terms import count_terms
from tests.filing import terms_of
from tests.writing import SUBJECTS, message, prose


def shelved(tree, terms, rows):
    """The concept path of each row, or None."""
    homes = {id_: group.concept for group in tree.walk() for id_ in group.documents}
    return [homes.get(terms.corpus.ids[row]) for row in rows]


def test_documents_go_under_their_kind_or_else_their_subject():
    texts = {
        "Knead the dough, let the sourdough rise and put the loaf in a hot oven.": "food > baking",
        "Invoice 12 for flour, yeast, dough and a bread oven.": "paperwork > invoices",
        "Wir danken für den Auftrag, und hier ist die Rechnung dazu.": "paperwork > invoices",
        "El médico dice que el paciente ya no está en el hospital.": "health",
        "zorblax": None,
    }
    terms, rows = terms_of(*texts)
    tree = concept_tree(terms)
    assert shelved(tree, terms, rows) == list(texts.values())
    assert [group.label for group in tree.groups] == ["Food", "Health", "Paperwork"]


def test_each_document_is_there_exactly_once():
    terms, _ = terms_of("7", *(prose(subject, n, 20) for subject in SUBJECTS for n in range(9)))
    tree = concept_tree(terms)
    assert sorted(tree.members()) == sorted(terms.corpus.ids)
    assert len({group.id for group in tree.walk()}) == len(list(tree.walk()))
    assert all(group.size for group in tree.walk())


def test_the_users_hierarchy_is_pruned_to_what_the_library_holds(ontology_of):
    ontology = ontology_of("Money\n  Taxes: VAT\n    Refunds\n  Loans\nPets\n  Cats\nTravel")
    terms, rows = terms_of("VAT on cats, and a refund", "money", "a cat", "some bread")
    tree = concept_tree(terms, ontology)
    assert shelved(tree, terms, rows) == ["Money > Taxes > Refunds", "Money", "Pets > Cats", None]
    assert [group.label for group in tree.walk()] == ["Money", "Taxes", "Refunds", "Pets", "Cats"]


def test_a_thread_stays_together(ontology_of):
    first, reply = message("Hello", "cats and cats", "a"), message("Re: Hello", "tax", "b", "a")
    terms, rows = terms_of(first, reply)
    assert shelved(concept_tree(terms, ontology_of("Cats\nTax")), terms, rows) == ["Cats", "Cats"]


def test_an_empty_or_wordless_library_has_no_concepts(ontology_of):
    terms, _ = terms_of("1 2 3")
    for ontology in (None, ontology_of("Cats")):
        assert concept_tree(terms, ontology).unsorted == tuple(terms.corpus.ids)
        assert not concept_tree(count_terms(terms.corpus.take(np.arange(0))), ontology).members()
