"""An ontology in the W3C's Simple Knowledge Organization System."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from io import BytesIO
from typing import Any

from docgrove.engine.ontology.outline import Listed
from docgrove.engine.runtime.errors import DocgroveError

_XML = re.compile(r"\s*<(?:[?!]|[\w:-]+[\s>])")
_TURTLE = re.compile(r"^(?:@prefix|@base|prefix\s+[\w-]*:\s*<|<\w+:\S+>\s)", re.I | re.M)
_SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"


def syntax_of(text: str, suffix: str) -> str | None:
    """The RDF syntax, under rdflib's name for it, or None for other text."""
    if _XML.match(text):
        return "xml"
    return "turtle" if suffix.lower() == ".ttl" or _TURTLE.search(text) else None


def read_skos(content: bytes | str, syntax: str) -> dict[Hashable, Listed]:
    """The concepts in order of name. Of several broader concepts, the first by name is kept."""
    from rdflib import RDF, SKOS

    graph = _parse(content, syntax)
    preferred = _labels(graph, "prefLabel")
    for scheme in graph.subjects(RDF.type, SKOS.ConceptScheme):
        preferred.pop(scheme, None)
    others = _labels(graph, "altLabel", "hiddenLabel")
    languages = Counter(language for labels in preferred.values() for language, _ in labels)
    names = {}
    for concept, labels in preferred.items():
        # The file's main language names a concept, and its other languages give synonyms.
        labels.sort(key=lambda label: (-languages[label[0]], label[0] != "en", label))
        names[concept] = [text for _, text in labels + sorted(others[concept])]

    def by_name(concept: Any) -> tuple[list[str], str]:
        return names[concept], str(concept)

    def parent(concept: Any) -> Hashable | None:
        broader = graph.objects(concept, SKOS.broader | ~SKOS.narrower)
        known = (each for each in broader if each in names and each != concept)
        return min(known, key=by_name, default=None)

    return {concept: (names[concept], parent(concept)) for concept in sorted(names, key=by_name)}


def _parse(content: bytes | str, syntax: str) -> Any:
    from rdflib import Graph

    try:
        if isinstance(content, bytes):
            return Graph().parse(BytesIO(content), format=syntax)
        return Graph().parse(data=content, format=syntax)
    # rdflib's parsers report bad input with many unrelated kinds of exception.
    except Exception as error:
        name = "RDF/XML" if syntax == "xml" else "Turtle"
        line = re.search(r"(?:at line |:)(\d+)(?: of|:\d+:)", str(error))
        raise DocgroveError(
            f"it is not valid {name}" + (f" at line {line[1]}" if line else "")
        ) from error


def _labels(graph: Any, *kinds: str) -> dict[Any, list[tuple[str, str]]]:
    """Each concept's labels of those kinds, plain or SKOS-XL, as (language, text)."""
    from rdflib import SKOS, Literal, Namespace

    extended = Namespace(_SKOS_XL)
    found = defaultdict(list)
    for kind in kinds:
        link = SKOS[kind] | extended[kind] / extended.literalForm
        for concept, label in graph.subject_objects(link):
            if isinstance(label, Literal) and label.strip():
                language = (label.language or "").lower().partition("-")[0]
                found[concept].append((language, " ".join(label.split())))
    return found
