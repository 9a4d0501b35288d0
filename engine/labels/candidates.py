"""Names from outside the text: concepts, and the folders, lists and senders of the documents."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import count

from scipy.sparse import csr_array

from docgrove.engine.features.threads import sent_by_machines
from docgrove.engine.labels.grammar import (
    NEGLIGIBLE,
    PLAIN_FOLDERS,
    PLAIN_LISTS,
    is_empty,
    is_unlisted,
)
from docgrove.engine.labels.phrases import MOST_WORDS, strength
from docgrove.engine.labels.ranking import FREQUENCY, MOST, Agreement, Choice
from docgrove.engine.labels.sampling import Sample
from docgrove.engine.ontology.mentions import count_mentions, links, with_broader
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.ontology.subjects import catalogue, classify, translations
from docgrove.engine.text.corpus import Details
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.words import WORD, is_unspaced
from docgrove.importers.mail.addresses import split_person

_TRIED = 8
_REGISTRIES = frozenset(["ac", "co", "com", "gov", "net", "org"])
_NO_REPLY = re.compile("no.?reply|not.?reply", re.IGNORECASE)


class Subjects:
    """The subjects and kinds of document that ship with Docgrove."""

    _KIND_PRIOR = 1.4
    # Below these, a document has nothing to do with a concept, and a group too little.
    _TRACE, _LEAST_COVERAGE = 0.05, 0.2

    def __init__(self, terms: Terms, sample: Sample) -> None:
        shares = classify(terms, sample.rows) @ catalogue().lineage
        self._sample = sample
        self._agreement = Agreement(sample, csr_array(shares * (shares > self._TRACE)))

    def of(self, node: int) -> list[Choice]:
        known, language = catalogue(), self._sample.language(node)
        names, choices = translations(language), []
        is_top = self._sample.parents[node] == len(self._sample.parents)
        for concept, kappa, coverage, holders in self._agreement.best(node, _TRIED):
            if concept in names and coverage >= self._LEAST_COVERAGE:
                path = known.ontology.names_to(concept)
                is_kind = bool(known.is_kind[concept]) and len(path) > 1 and coverage > 0.5
                # All the subgroups of one group have its subject, so that is no merit.
                score = kappa if is_top else max(kappa - FREQUENCY * coverage, NEGLIGIBLE)
                if is_kind:
                    # Invoices are invoices, even if a few other groups hold some too.
                    score = self._KIND_PRIOR * (kappa * coverage) ** 0.5
                text = names[concept].name
                choices.append(
                    Choice(text, language, score, coverage, path, is_kind=is_kind, holders=holders)
                )
        return choices


class OwnConcepts:
    """The user's own. One that suits a group comes before any other name."""

    _LEAST_KAPPA, _PRECEDENCE = 0.3, 1e3

    def __init__(self, terms: Terms, sample: Sample, ontology: Ontology) -> None:
        uses = with_broader(count_mentions(terms, ontology, sample.rows), ontology)
        uses.data = strength(uses.data)
        self._ontology, self._agreement = ontology, Agreement(sample, uses)

    def of(self, node: int) -> list[Choice]:
        choices = []
        for concept, kappa, coverage, _ in self._agreement.best(node, _TRIED):
            if kappa >= self._LEAST_KAPPA:
                path, score = self._ontology.names_to(concept), self._PRECEDENCE * kappa
                choices.append(Choice(path[-1], "", score, coverage, path, is_own=True))
        return choices


class _Origin(Enum):
    LIST = auto()
    SENDER = auto()
    FOLDER = auto()


class Origins:
    """Where most of a group comes from: a mailing list, a machine that sends mail, or a folder."""

    _MAIL_PRIOR, _FOLDER_PRIOR = 3, 1.15
    # A folder that holds many other groups too names none of them.
    _LEAST_KAPPA = 0.7

    def __init__(self, terms: Terms, sample: Sample) -> None:
        self._terms, self._sample = terms, sample
        columns: dict[tuple[str, _Origin], int] = defaultdict(count().__next__)
        details, machines = terms.corpus.details, sent_by_machines(terms.corpus)
        origins = (_origins(details[row], machines[row]) for row in sample.rows.tolist())
        rows = [sorted({columns[origin] for origin in each}) for each in origins]
        self._origins = list(columns)
        self._agreement = Agreement(sample, links(rows, len(columns)))

    def of(self, node: int) -> Iterator[Choice]:
        for origin, kappa, coverage, _ in self._agreement.best(node, _TRIED):
            name, kind = self._origins[origin]
            is_folder = kind is _Origin.FOLDER
            is_typical = coverage >= MOST and kappa >= self._LEAST_KAPPA
            if is_typical and (text := self._folder_name(name) if is_folder else name):
                score = kappa * (self._FOLDER_PRIOR if is_folder else self._MAIL_PRIOR)
                text = " ".join(self._spellings.get(word, word) for word in text.split())
                language = self._sample.language(node)
                yield Choice(text, language, score, coverage, is_name=kind is _Origin.SENDER)

    def _folder_name(self, name: str) -> str:
        """Its words that say what the files are: "git" of "git-doc", and none of "Scans 2023"."""
        words = [word for word in WORD.findall(name) if not word.isdigit()]
        if words and all(map(is_unspaced, words)):
            return "".join(words)
        while words and _is_plain(words[-1].lower()):
            words.pop()
        are_words = all(w.lower() in self._spellings or not is_unlisted(w) for w in words)
        return " ".join(words) if are_words and len(words) <= MOST_WORDS else ""

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {word.lower(): word for word in self._terms.spellings}


def _is_plain(word: str) -> bool:
    return len(word) < 2 or word in PLAIN_FOLDERS or is_empty(word, "en")


def _origins(details: Details, by_machine: bool) -> Iterator[tuple[str, _Origin]]:
    if (by_machine or details.bulk) and details.author:
        yield from ((name, _Origin.SENDER) for name in _sender_names(details.author))
    elif details.mailing_list:
        yield _list_name(details.mailing_list), _Origin.LIST
    # Of folders that hold the same documents, the first wins.
    yield from ((folder, _Origin.FOLDER) for folder in reversed(details.folders))


def _sender_names(author: str) -> Iterator[str]:
    """The name that it gives itself, and that of its address, which may send under many."""
    name, address = split_person(author)
    if name and "@" not in name and not _NO_REPLY.search(name):
        yield " ".join(re.split(r" [-|–] |[:,(]", name)[0].split()[:MOST_WORDS])
        # Beside a name, a coined mailbox such as "rssfeeds" says more than its domain.
        mailbox = address.partition("@")[0].lower()
        if mailbox.isalpha() and is_unlisted(mailbox) and not _NO_REPLY.search(mailbox):
            yield mailbox
            return
    # The last part is a country or the like, and so may the one before it be: "example.co.uk".
    parts = address.rpartition("@")[2].lower().split(".")[:-1]
    yield next((part for part in reversed(parts) if part not in _REGISTRIES), "")


def _list_name(identifier: str) -> str:
    """The list "knots.example.org" gives "knots", and "users.lists.example.org" "example users"."""
    first, *rest = re.split("[.@]", identifier)
    owner = [part for part in rest[:-1] if part not in PLAIN_LISTS][:1]
    return " ".join([*owner, first] if first in PLAIN_LISTS else first.split()[:MOST_WORDS])
