"""The ontology's text settings."""

from collections.abc import Mapping

from engine.ontology.own import Ontology
from engine.records import Value
from engine.text.terms import Terms


def enrich(terms: Terms, settings: Mapping[str, Value], ontology: Ontology | None = None) -> Terms:
    return terms
