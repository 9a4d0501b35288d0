import pytest

from docgrove.engine.ontology.mentions import count_mentions
from tests.filing import terms_of

OUTLINE = """
Tax
Tax return
Computing: IT
Bank of England
Café
Forms: W-2
机器学习
"""


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Taxes, and more TAX.", {"Tax": 2}),
        ("Our tax returns are late.", {"Tax return": 1}),
        ("Pay the tax. Return home.", {"Tax": 1}),
        ("It is what it is, says IT.", {"Computing": 1}),
        ("At the bank of england.", {"Bank of England": 1}),
        ("Two cafes and a w-2.", {"Café": 1, "Forms": 1}),
        ("我们研究机器学习方法。", {"机器学习": 1}),
        ("Nothing of the kind.", {}),
    ],
)
def test_a_concept_is_found_as_people_write_it(ontology_of, text, found):
    ontology = ontology_of(OUTLINE)
    counts = count_mentions(terms_of(text)[0], ontology).toarray()[0]
    assert {c.name: n for c, n in zip(ontology.concepts, counts, strict=True) if n} == found


def test_a_footer_mentions_nothing(ontology_of):
    footer = "Nothing in this letter is meant as advice on tax of any kind."
    texts = [f"{n} apples, pears, plums, figs, {n} dates and limes. {footer}" for n in range(6)]
    assert count_mentions(terms_of(*texts)[0], ontology_of(OUTLINE)).nnz == 0


def test_each_document_is_read_in_its_own_language(ontology_of):
    english = [f"This is the one that they had, with {n} of them." for n in range(3)]
    terms, rows = terms_of("Wir haben die Rechnungen noch nicht, aber sie sind da.", *english)
    assert count_mentions(terms, ontology_of("Rechnung")).toarray()[rows[0], 0] == 1
