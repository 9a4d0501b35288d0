"""Words that mean nearly the same as a word, for query expansion."""

from docgrove.engine.ontology.own import Ontology
from docgrove.engine.ontology.wordnet import wordnet
from docgrove.engine.text.words import fold

MOST_WORDS = 20
# By Wu-Palmer, a concept is this close to its neighbours only where both are quite specific.
_CLOSE = 0.9


def related_words(word: str, ontology: Ontology | None = None) -> list[str]:
    """The closest first: the user's own synonyms, WordNet's, then narrower and broader concepts."""
    found = [*(_own(word, ontology) if ontology else []), *_from_wordnet(word)]
    distinct = {_plain(name): name for name in reversed(found)}
    distinct.pop(_plain(word), None)
    return sorted(distinct.values(), key=found.index)[:MOST_WORDS]


def _own(word: str, ontology: Ontology) -> list[str]:
    """Its synonyms, and the names of the concepts just below it."""
    plain = _plain(word)
    names = [(concept.name, *concept.synonyms) for concept in ontology.concepts]
    matches = [
        index
        for index, each in enumerate(names)
        if any(fold(name[:1]) == plain[:1] and _plain(name) == plain for name in each)
    ]
    narrower = [concept.name for concept in ontology.concepts if concept.parent in matches]
    return [name for index in matches for name in names[index]] + narrower


def _from_wordnet(word: str) -> list[str]:
    net = wordnet()
    senses = net.likely_senses(word)
    neighbours = [
        other
        for links in (net.hypernyms, net.hyponyms)
        for sense in senses
        for other in links(sense)
        if net.wu_palmer(sense, other) >= _CLOSE
    ]
    return [
        name
        for synset in senses + neighbours
        for name in net.names(synset)
        if synset in net.likely_senses(name)
    ]


def _plain(name: str) -> str:
    return wordnet().lemma(fold(name))
