"""Names from outside the text: concepts, and the folders, lists and senders of the documents."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache, partial
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from docgrove.engine.features.threads import sent_by_machines
from docgrove.engine.labels.folders import Wording, folder_name, word_folder, word_usage
from docgrove.engine.labels.grammar import FORMATS, NEGLIGIBLE, PLAIN_LISTS, is_unlisted, listed
from docgrove.engine.labels.keywords import Keywords
from docgrove.engine.labels.phrases import MOST_WORDS, strength
from docgrove.engine.labels.ranking import FREQUENCY, MOST, PART, Agreement, Choice
from docgrove.engine.labels.sampling import Sample
from docgrove.engine.ontology.mentions import count_mentions, links, with_broader
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.ontology.subjects import catalogue, classify, translations
from docgrove.engine.text.corpus import Details
from docgrove.engine.text.terms import Terms
from docgrove.importers.mail.addresses import split_person

_TRIED = 8
_REGISTRIES = frozenset(["ac", "co", "com", "gov", "net", "org"])
_NO_REPLY = re.compile("no.?reply|not.?reply", re.IGNORECASE)


class Subjects:
    """The subjects and kinds of document that ship with Docgrove."""

    _KIND_PRIOR = 1.4
    # Below these, a document has nothing to do with a concept, and a group too little.
    _TRACE, _LEAST_COVERAGE = 0.05, 0.2
    # The share of all a group's subjects that one must have to stand for it, from this size on.
    _LEADING, _LARGE = 1 / 3, 20

    def __init__(self, terms: Terms, sample: Sample) -> None:
        shares = classify(terms, sample.rows) @ catalogue().lineage
        self._sample = sample
        self._agreement = Agreement(sample, csr_array(shares * (shares > self._TRACE)))
        # The broadest subjects, and how much of each every node has.
        self._heads = np.flatnonzero((catalogue().lineage.sum(axis=1) == 1) & ~catalogue().is_kind)
        self._masses = sample.weights @ shares[:, self._heads]

    def of(self, node: int) -> list[Choice]:
        known, language = catalogue(), self._sample.language(node)
        names, choices = translations(language), []
        is_top = self._sample.parents[node] == len(self._sample.parents)
        for concept, kappa, coverage, prevalence in self._agreement.best(node, _TRIED):
            if concept in names and coverage >= self._LEAST_COVERAGE:
                path = known.ontology.names_to(concept)
                is_kind = bool(known.is_kind[concept]) and len(path) > 1 and coverage > 0.5
                # A subject that the siblings have too, as all subgroups do, is no merit.
                shared = prevalence**2 if is_top else 1
                score = max(kappa - FREQUENCY * coverage * shared, NEGLIGIBLE)
                if is_kind:
                    # Invoices are invoices, even if a few other groups hold some too.
                    score = self._KIND_PRIOR * (kappa * coverage) ** 0.5
                text, holders = names[concept].name, partial(self._agreement.holders, concept)
                choices.append(
                    Choice(text, language, score, coverage, path, is_kind=is_kind, holders=holders)
                )
        return [*choices, *self._ranges(node, choices)] if is_top else choices

    def _ranges(self, node: int, choices: Sequence[Choice]) -> Iterator[Choice]:
        """No one subject may name a group that has many: "Science, geography and history"."""
        masses, language = self._masses[node], self._sample.language(node)
        largest, names = np.argsort(-masses, kind="stable")[:3], translations(language)
        shares = masses[largest].cumsum() / max(masses.sum(), NEGLIGIBLE)
        heads = self._heads[largest[: np.searchsorted(shares, MOST) + 1]].tolist()
        rows, weights = self._sample.of(node)
        sureness = masses.sum() / max(weights.sum(), 1)
        is_broad = len(rows) >= self._LARGE and sureness > MOST and shares[0] < self._LEADING
        if is_broad and all(head in names for head in heads):
            text, known = listed([names[head].name for head in heads], language), catalogue()
            # It is just ahead of any one of them, and else as sure as the documents' subjects are.
            rivals = [e.score for e in choices if not known.is_kind[known.index[e.path[0]]]]
            if len(text.split()) <= MOST_WORDS:
                yield Choice(text, language, 1.1 * max([0.25 * sureness**2, *rivals]), MOST)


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
    FORMAT = auto()


class Origins:
    """Where most of a group comes from: a list, a machine that sends mail, a folder or a format."""

    _MAIL_PRIOR, _FOLDER_PRIOR = 3, 1.15
    # Under this kappa it holds other groups too, and from this share on it holds them all.
    _LEAST_KAPPA, _ALL = 0.7, 0.95
    # A format is the last resort, for a group whose best name scores less than this.
    _VAGUE = 0.4

    def __init__(self, terms: Terms, sample: Sample, keywords: Keywords) -> None:
        self._sample, self._keywords, self._worded = sample, keywords, cache(self._word)
        columns: dict[tuple[str, _Origin], int] = defaultdict(count().__next__)
        details, machines = terms.corpus.details, sent_by_machines(terms.corpus)
        origins = (_origins(details[row], machines[row]) for row in sample.rows.tolist())
        rows = [sorted({columns[origin] for origin in each if origin[0]}) for each in origins]
        self._origins = list(columns)
        self._agreement = Agreement(sample, links(rows, len(columns)))

    def of(self, node: int) -> Iterator[Choice]:
        language, parents = self._sample.language(node), self._sample.parents
        for origin, kappa, coverage, prevalence in self._agreement.best(node, _TRIED):
            (name, kind), holders = self._origins[origin], partial(self._agreement.holders, origin)
            is_sole = kappa >= self._LEAST_KAPPA and coverage >= MOST
            if kind is _Origin.FORMAT:
                if parents[node] == len(parents) and prevalence < MOST <= coverage:
                    score = min(kappa, self._VAGUE)
                    yield Choice(name, language, score, coverage, is_presentable=False)
            elif is_sole or (coverage > PART and prevalence < self._ALL):
                text, share, is_name = self._worded(origin)
                prior = self._FOLDER_PRIOR if kind is _Origin.FOLDER else self._MAIL_PRIOR
                prior = prior if is_sole else 1 if is_name else 1 - max(prevalence, PART)
                # Of nested folders, the one whose name the documents use wins.
                score = kappa * prior * (1 + is_name * share / 10) * bool(text)
                spread = self._sample.spread(node, holders()) if coverage >= MOST else None
                yield Choice(
                    text, language, score, coverage, is_name=is_name, spread=spread, holders=holders
                )

    def _word(self, origin: int) -> Wording:
        (name, kind), rows = self._origins[origin], self._agreement.holders(origin)
        words = [word_usage(word, self._keywords, rows) for word in name.split()]
        if kind is _Origin.FOLDER:
            return word_folder(words)
        return Wording(" ".join(word.text for word in words), 0, kind is _Origin.SENDER)


def _origins(details: Details, by_machine: bool) -> Iterator[tuple[str, _Origin]]:
    if (by_machine or details.bulk) and details.author:
        yield from ((name, _Origin.SENDER) for name in _sender_names(details.author))
    elif details.mailing_list:
        yield _list_name(details.mailing_list), _Origin.LIST
    # Of folders that hold the same documents, the first wins.
    yield from ((folder_name(folder), _Origin.FOLDER) for folder in reversed(details.folders))
    yield FORMATS.get(details.format, ""), _Origin.FORMAT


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
