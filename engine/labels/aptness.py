"""Which kind of name suits a group: a subject if it is broad, a precise phrase if it is narrow."""

from functools import lru_cache

from docgrove.engine.labels.candidates import Candidate
from docgrove.engine.labels.headings import HEADINGS
from docgrove.engine.ontology.senses import is_region, is_subject
from docgrove.engine.ontology.wordnet import Kind, wordnet

# Each kind of name has one factor for a broad group, and one for a narrow group.
Factors = tuple[float, float]
_PLAIN = (1, 1)
_HEADING = (1.6, 1.2)
_SUBJECT, _UNSPOKEN_SUBJECT = (1.15, 1), (1.15, 0.7)
_REGION = (1.45, 1)
_PERSON = (0.8, 0.9)
_COMMON_NOUN = (0.85, 1)
_NARROW_PHRASE = 1.25


def aptness(candidate: Candidate, breadth: float) -> float:
    """A factor around 1."""
    broad, narrow = _factors(candidate)
    if candidate.language == "en" and " " in candidate.text:
        narrow *= _NARROW_PHRASE
    return breadth * broad + (1 - breadth) * narrow


def _factors(candidate: Candidate) -> Factors:
    if candidate.language != "en":
        is_heading = candidate.text.lower() in HEADINGS.get(candidate.language, ())
        return _HEADING if is_heading else _PLAIN
    if candidate.reach is not None:
        return _SUBJECT if candidate.spells else _UNSPOKEN_SUBJECT
    return _by_wordnet(candidate.text, candidate.synset)


@lru_cache(maxsize=20_000)
def _by_wordnet(text: str, synset: int | None) -> Factors:
    net = wordnet()
    senses = net.likely_senses(text) if synset is None else [synset]
    if synset is not None and is_region(synset):
        return _REGION
    if any(map(is_subject, senses)):
        return _PLAIN
    if senses and net.kinds[senses[0]] == Kind.PERSON:
        return _PERSON
    return _COMMON_NOUN if text.islower() and " " not in text else _PLAIN
