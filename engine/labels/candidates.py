"""Names from outside the text: concepts, and the folders, lists and senders of the documents."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache, lru_cache, partial
from itertools import count
from types import MappingProxyType
from typing import NamedTuple

from scipy.sparse import csr_array

from docgrove.engine.features.threads import sent_by_machines
from docgrove.engine.labels.grammar import (
    NEGLIGIBLE,
    PLAIN_FOLDERS,
    PLAIN_LISTS,
    format_name,
    is_coined,
    is_empty,
    is_first_name,
    is_unlisted,
)
from docgrove.engine.labels.keywords import Keywords
from docgrove.engine.labels.phrases import MOST_WORDS, Flags, strength
from docgrove.engine.labels.ranking import FREQUENCY, MOST, PART, Agreement, Choice
from docgrove.engine.labels.sampling import Sample
from docgrove.engine.ontology.mentions import count_mentions, links, with_broader
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.ontology.subjects import catalogue, classify, translations
from docgrove.engine.text.corpus import Details
from docgrove.engine.text.languages import CODES
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.words import WORD, is_unspaced
from docgrove.importers.mail.addresses import split_person

_TRIED = 8
_REGISTRIES = frozenset(["ac", "co", "com", "gov", "net", "org"])
_VERSION = re.compile(r"(?<=[^\W\d]{3})\d+$")
# A last part that names a language or a processor.
_EDITION = re.compile(rf"(?:^|[-_.])(?:{'|'.join(CODES)}|[a-z]+(?:64|3?86))(?:[-_][A-Za-z]{{2}})?$")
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
    FORMAT = auto()


class _Usage(NamedTuple):
    text: str
    share: float
    is_name: bool


class Origins:
    """Where most of a group comes from: a list, a machine that sends mail, a folder or a format."""

    _PRIORS = MappingProxyType({_Origin.LIST: 3, _Origin.SENDER: 3, _Origin.FOLDER: 1.15})
    # Under this kappa, it holds other groups too.
    _LEAST_KAPPA, _SHARED_PRIOR = 0.7, 0.7
    # A format is the last resort, for a group whose best name scores less than this.
    _VAGUE = 0.4
    # A folder bears a product's name if this share of its documents mention it.
    _ATTESTED = 0.25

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
            elif coverage > PART and (worded := self._worded(origin)):
                text, is_name = worded[0], worded[1] > 0
                prior = self._PRIORS[kind] if is_sole else 1 if is_name else self._SHARED_PRIOR
                prior *= 1 + worded[1] / 10
                score = kappa * (prior if prevalence < 0.95 or is_sole else NEGLIGIBLE)
                spread = self._sample.spread(node, holders()) if coverage >= MOST else None
                yield Choice(
                    text, language, score, coverage, is_name=is_name, spread=spread, holders=holders
                )

    def _word(self, origin: int) -> tuple[str, float] | None:
        """As its documents spell it, and how surely it is the name of a firm or a product."""
        (name, kind), rows = self._origins[origin], self._agreement.holders(origin)
        used = [self._usage(word, rows) for word in name.split()]
        if kind is not _Origin.FOLDER or is_unspaced(name[0]):
            return " ".join(each.text for each in used), float(kind is _Origin.SENDER)
        # A package has a prefix, which its text hardly uses: "python-flask".
        if len(used) > 1 and used[1].is_name and used[0].share < MOST * used[1].share:
            del used[0]
        if any(is_unlisted(each.text) and not each.share for each in used):
            return None
        first = used[0]
        is_name = first.is_name and (first.share >= self._ATTESTED or is_unlisted(first.text))
        return " ".join(each.text for each in used), is_name * first.share

    def _usage(self, word: str, rows: Flags) -> _Usage:
        share, form = self._keywords.usage(word, rows)
        if form is None:
            is_library = word.startswith("lib") and is_unlisted(word)
            return self._usage(word[3:], rows) if is_library else _Usage(word, 0, False)
        is_name = form.is_name or (is_coined(word) and (word.islower() or form.language == "en"))
        return _Usage(form.text if form.text.lower() == word.lower() else word, share, is_name)


@lru_cache(maxsize=20_000)
def _folder_name(name: str) -> str:
    """Its words that say what the files are: "git" of "git2-doc-de", and none of "Scans 2023"."""
    words = [word for word in WORD.findall(_EDITION.sub("", name)) if not word[0].isdigit()]
    if words and all(map(is_unspaced, words)):
        return "".join(words)
    words = [_VERSION.sub("", word) if word[1:] else word.upper() for word in words]
    while words and (len(words[-1]) < 2 or words[-1].lower() in PLAIN_FOLDERS):
        words.pop()
    says_nothing = all(is_empty(word, "en") or is_first_name(word) for word in words)
    return "" if says_nothing or len(words) > MOST_WORDS else " ".join(words)


def _origins(details: Details, by_machine: bool) -> Iterator[tuple[str, _Origin]]:
    if (by_machine or details.bulk) and details.author:
        yield from ((name, _Origin.SENDER) for name in _sender_names(details.author))
    elif details.mailing_list:
        yield _list_name(details.mailing_list), _Origin.LIST
    # Of folders that hold the same documents, the first wins.
    yield from ((_folder_name(folder), _Origin.FOLDER) for folder in reversed(details.folders))
    yield format_name(details.format), _Origin.FORMAT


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
