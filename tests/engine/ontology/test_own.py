import pytest

from docgrove.engine.ontology.own import Concept, Ontology, read_ontology
from docgrove.engine.runtime.errors import DocgroveError

EXPECTED = Ontology((Concept("Money"), Concept("Taxes", ("Steuererklärung", "VAT"), 0)))
OUTLINE = "Money\n  Taxes: Steuererklärung, VAT\n"
TURTLE = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:all> a skos:ConceptScheme ; skos:prefLabel "My scheme"@en .
<urn:t> skos:prefLabel "Steuererklärung"@de, "Taxes"@en ; skos:altLabel "VAT"@en .
<urn:m> skos:prefLabel "Money"@en ; skos:narrower <urn:t> .
"""
XML = """<?xml version="1.0" encoding="ISO-8859-1"?>{doctype}
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
         xmlns="http://www.w3.org/2004/02/skos/core#">
<Concept rdf:about="urn:m"><prefLabel>Money{entity}</prefLabel></Concept>
<Concept rdf:about="urn:t"><prefLabel>Taxes</prefLabel><broader rdf:resource="urn:m"/>
<altLabel>VAT</altLabel><hiddenLabel>Steuererklärung</hiddenLabel></Concept>
</rdf:RDF>"""


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (OUTLINE, "a.txt"),
        (OUTLINE.replace("\n", "\r\n").encode("utf-16"), "a.txt"),
        (OUTLINE.encode("utf-8-sig"), "a"),
        ("# mine\n- Money\n\n\t- Taxes (Steuererklärung; VAT)", "a.txt"),
        ("1. Money\n   1.1 Taxes = Steuererklärung = VAT", "a.txt"),
        ("# Money\n* Taxes, Steuererklärung, VAT", "a.md"),
        (TURTLE, "a.txt"),
        (XML.format(doctype="", entity="").encode("latin-1"), "a.rdf"),
    ],
)
def test_an_ontology_reads_the_same_however_it_is_written(ontology_of, content, name):
    assert ontology_of(content, name) == EXPECTED


def test_it_survives_being_stored():
    assert Ontology.from_json(EXPECTED.to_json()) == EXPECTED


def test_a_circle_of_broader_concepts_is_cut(ontology_of):
    ontology = ontology_of(TURTLE + "<urn:m> skos:broader <urn:t> .")
    assert ontology.names_to(1) == ("Money", "Taxes")


def test_a_file_that_it_names_is_not_read(ontology_of, tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    doctype = f'<!DOCTYPE rdf:RDF [<!ENTITY other SYSTEM "{other.as_uri()}">]>'
    assert ontology_of(XML.format(doctype=doctype, entity="&other;").encode("latin-1")) == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n# nothing yet\n", "holds no concepts"),
        (TURTLE + "<urn:x> oops", "not valid Turtle"),
        ("<rdf:RDF><open>", "not valid RDF/XML"),
        ("\n".join(" " * n + "Deep" for n in range(200)), "deeper than the limit"),
    ],
    ids=["empty", "turtle", "xml", "deep"],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(ontology_of, content, cause):
    with pytest.raises(DocgroveError, match=cause):
        ontology_of(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(DocgroveError, match=r"gone\.txt cannot be read"):
        read_ontology(tmp_path / "gone.txt")
