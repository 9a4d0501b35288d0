"""Answers a query: match and rank, then expand, respell or explain one that finds little."""

import os
import struct
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from docgrove.engine.ontology.own import Ontology
from docgrove.engine.records import Results, Skipped
from docgrove.engine.runtime.errors import WrongCall
from docgrove.engine.search.filters import FILTERS
from docgrove.engine.search.index.layout import Field
from docgrove.engine.search.index.manifest import (
    IndexUnusable,
    Manifest,
    discard_manifest,
    index_folder,
    read_manifest,
)
from docgrove.engine.search.index.reading import Catalogue, Snapshot
from docgrove.engine.search.keywords import Keywords, read_keywords
from docgrove.engine.search.meaning import Meaning
from docgrove.engine.search.names import Names
from docgrove.engine.search.query import (
    EXACT,
    Dated,
    Filter,
    Node,
    Not,
    Phrase,
    parse,
    phrases_to_mark,
    sought,
)
from docgrove.engine.search.query_expansion import QueryExpander
from docgrove.engine.search.ranking import Points, lacking, rank
from docgrove.engine.search.scoring import MISS, Scorer
from docgrove.engine.search.spelling import (
    corrections,
    held_as_typed,
    is_english,
    is_plain_slip,
    respelled,
)
from docgrove.engine.search.word_forms import Lexicon
from docgrove.engine.store.folder import VECTORS
from docgrove.engine.store.store import Store
from docgrove.engine.text.words import is_unspaced, words_of

# The members of the groups that a name stands for, if it stands for any.
Groups = Callable[[str], Collection[int] | None]

# Mapping the files afresh is a good part of a search, but Windows cannot delete a mapped file.
_MAY_STAY_MAPPED = os.name != "nt"


class Finder:
    """Usable from any thread. It follows the index and the store as they change."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._folder = index_folder(store.folder)
        self._lock = threading.Lock()
        self._known: tuple[Manifest, tuple[int, ...], Catalogue] | None = None
        self._kept: Snapshot | None = None
        self._named: tuple[object, Names] | None = None
        self._worded: tuple[Catalogue, str, Lexicon] | None = None
        self._meaning = Meaning(store.folder / VECTORS)

    def search(
        self,
        query: str,
        limit: int,
        within: Collection[int] | None = None,
        groups: Groups = lambda name: None,
        ontology: Callable[[], Ontology | None] = lambda: None,
        typing: bool = True,
    ) -> Results:
        """While a person is `typing`, a last word that finds little may be half of another.

        Raises `IndexUnusable` when `update_index` has to run first.
        """
        with self._reading() as snapshot:
            names = self._names()
            scorer = Scorer(snapshot, names, within, partial(self._members, groups))
            points = partial(self._meaning.points, snapshot.catalogue.ids)
            lexicon = self._lexicon(snapshot, names)
            unread = names.unread if within is None else lambda node: []
            return _Search(scorer, lexicon, points, unread, ontology, limit, typing).answer(query)

    def phrases(self, query: str, widened: Sequence[str] = ()) -> list[Phrase]:
        """What to look for in the text of a hit: no small words, and the others in all forms."""
        root = parse(query).root
        if any(phrase.loose for phrase in sought(root)):
            with suppress(IndexUnusable), self._reading() as snapshot:
                root = read_keywords(root, self._lexicon(snapshot, self._names()), snapshot).root
        return phrases_to_mark(root, widened)

    def matching(self, query: str, groups: Groups = lambda name: None) -> list[int]:
        """Every document that has just what the query says. All of the query must be usable."""
        parsed = parse(query)
        with self._reading() as snapshot:
            scorer = Scorer(snapshot, self._names(), None, partial(self._members, groups))
            ids = snapshot.catalogue.ids[scorer.matches(parsed.root)]
        if message := parsed.message or scorer.message:
            raise WrongCall(message)
        return sorted(ids.tolist())

    def _members(self, groups: Groups, node: Filter) -> Collection[int]:
        if node.field in FILTERS:
            return FILTERS[node.field](self._store, node.value)
        if (members := groups(node.value)) is None:
            raise WrongCall(f'There is no group called "{node.value}".')
        return members

    def _names(self) -> Names:
        version, last = self._store.db.version(), self._named
        if not last or last[0] != version:
            last = self._named = version, Names(self._store)
        return last[1]

    def _lexicon(self, snapshot: Snapshot, names: Names) -> Lexicon:
        catalogue, last = snapshot.catalogue, self._worded
        if not (last and last[0] is catalogue and last[1] == names.words):
            lexicon = Lexicon(self._store, catalogue, names.words)
            last = self._worded = catalogue, names.words, lexicon
        return last[2]

    @contextmanager
    def _reading(self) -> Iterator[Snapshot]:
        snapshot = self._snapshot()
        try:
            yield snapshot
        except (IndexUnusable, IndexError, ValueError, struct.error) as error:
            # The bytes went bad with no write to show for it.
            with suppress(OSError):
                discard_manifest(self._folder)
            raise IndexUnusable from error

    def close(self) -> None:
        with self._lock:
            self._known = self._kept = self._named = self._worded = None

    def _snapshot(self) -> Snapshot:
        """Tries again for as long as an update replaces files under it."""
        with self._lock:
            manifest = read_manifest(self._folder)
            while True:
                with suppress(OSError):
                    if manifest and manifest.is_sound(self._folder):
                        return self._opened(manifest)
                tried, manifest = manifest, read_manifest(self._folder)
                if manifest == tried:
                    raise IndexUnusable

    def _opened(self, manifest: Manifest) -> Snapshot:
        state = self._store.documents.state()
        if not self._known or self._known[:2] != (manifest, state):
            existing = None if state == manifest.state else self._store.documents.ids()
            self._known = manifest, state, Catalogue(self._folder, manifest, existing)
            self._kept = None
        snapshot = self._kept or Snapshot(self._folder, manifest, self._known[2])
        if _MAY_STAY_MAPPED:
            self._kept = snapshot
        return snapshot


# The steps of one search

# With fewer hits than this, a query is expanded: in a small library, and in a large one.
_FEW_HITS = 3, 5
# A large library holds the usual misspellings too, in up to about this share of its documents.
_MISSPELLED_SHARE = 0.005


@dataclass(frozen=True)
class _Search:
    scorer: Scorer
    lexicon: Lexicon
    points: Points
    unread: Callable[[Node], list[Skipped]]
    ontology: Callable[[], Ontology | None]
    limit: int
    typing: bool

    def answer(self, text: str, may_correct: bool = True) -> Results:
        scorer, snapshot, query = self.scorer, self.scorer.snapshot, parse(text)
        keywords = self._read(text)
        found, unread = self._count(keywords), self.unread(keywords.root)
        if not found and (subject := _subject_of(text)):
            return self.answer(subject, may_correct)

        added: tuple[str, ...] = ()
        few = min(max(_MISSPELLED_SHARE * snapshot.size, _FEW_HITS[0]), _FEW_HITS[1])
        if found < few and not unread:
            expander = QueryExpander(scorer, self.ontology)
            keywords, added = expander.expand(text, keywords, self.typing)

        slips: dict[str, str] = {}
        if may_correct and not unread and found < max(few, _MISSPELLED_SHARE * snapshot.size):
            slips = self._slips(keywords, trust_dictionary=bool(added))
        if plain := self._plain_slips(keywords, slips):
            other = respelled(text, plain)
            if (results := self.answer(other, may_correct=False)).total:
                return replace(results, suggestion=other, as_typed=held_as_typed(text, plain))

        # A file with all the words in its name must not be lost among partial matches.
        results = self._ranked(keywords, 0 if unread else few)
        suggestion = None
        if slips:
            other = respelled(text, slips)
            # It must do better than the results as expanded, unless it is what expanded them.
            to_beat = found if set(added) & set(slips.values()) else self._count(keywords)
            suggestion = other if self._count(self._read(other)) > to_beat else None
        message = scorer.message or query.message or query.remark
        if not (results.total or unread or suggestion or message):
            message = _why_nothing(keywords, scorer)
        return replace(
            results,
            query=text,
            suggestion=suggestion,
            widened=added,
            message=message,
            unread=tuple(unread),
        )

    def _read(self, text: str) -> Keywords:
        return read_keywords(parse(text).root, self.lexicon, self.scorer.snapshot)

    def _count(self, keywords: Keywords) -> int:
        return int(np.count_nonzero(self.scorer.matches(keywords.root)))

    def _has_forms(self, phrase: Phrase) -> bool:
        """Whether it is found in other forms, which shows that it is a word."""
        return not self.scorer.term(phrase).is_as_typed.all()

    def _slips(self, keywords: Keywords, trust_dictionary: bool) -> dict[str, str]:
        """An English word that the library lacks may be one, unless the dictionary is trusted."""
        words = (
            word
            for phrase in sought(keywords.root)
            if self.scorer.is_absent(phrase)
            or not (keywords.is_sentence or self._has_forms(phrase))
            for word in (phrase.words[:-1] if phrase.prefix else phrase.words)
            if not (trust_dictionary and is_english(word))
        )
        return corrections(words, self.scorer.snapshot, thorough=not keywords.is_sentence)

    def _plain_slips(self, keywords: Keywords, slips: dict[str, str]) -> dict[str, str]:
        """Those to put right unasked: loose words that find nothing as they are."""
        absent = (phrase for phrase in keywords.loose if self.scorer.is_absent(phrase))
        slips = {word: slips[word] for phrase in absent for word in phrase.words if word in slips}
        plain = {word: other for word, other in slips.items() if is_plain_slip(word, other)}
        # Where one keyword is misspelt, so may the next be, though it is a real word.
        return slips if plain and not keywords.is_sentence else plain

    def _ranked(self, keywords: Keywords, few: float) -> Results:
        ranking = rank(keywords, self.scorer, self.points, few)
        rows = self.scorer.best(ranking.scores, self.limit)
        ids = self.scorer.snapshot.catalogue.ids[rows].tolist()
        lacks = lacking(keywords.loose, self.scorer, rows) if ranking.is_partial else []
        return Results(
            total=int(np.count_nonzero(ranking.scores > MISS)),
            ids=tuple(ids),
            lacking={id_: words for id_, words in zip(ids, lacks, strict=False) if words},
        )


def _subject_of(text: str) -> str | None:
    """A subject is often pasted with "Re:", though the library holds only the first message."""
    if ":" not in text or text.lstrip().lower().startswith(EXACT):
        return None
    # Slow to import, and most searches do without.
    from docgrove.importers.mail.headers import without_prefixes

    subject = without_prefixes(text.lstrip())
    return subject if subject != text.lstrip() and words_of(subject) else None


# Why a query found nothing, so that a person knows what to change

_LACKING: dict[tuple[Field, ...], str] = {
    (Field.TITLE,): 'No title here has "{}".',
    (Field.AUTHORS,): 'Nothing here is from "{}".',
    (Field.RECIPIENTS,): 'Nothing here was sent to "{}".',
    (Field.NAME,): 'No file name here has "{}".',
    (Field.FORMAT,): 'Nothing here is of the type "{}".',
}


def _why_nothing(keywords: Keywords, scorer: Scorer) -> str | None:
    """None where the query speaks for itself, as a single word does."""
    parts = keywords.root.parts
    match next((part for part in parts if not scorer.matches(part).any()), None):
        case Filter(field, value):
            return f"Nothing here fits {field}:{value}."
        case Dated():
            return "Nothing here has such a date."
        case Phrase(words, fields, prefix) if len(parts) > 1 or fields in _LACKING:
            shown = ("" if is_unspaced(words[0]) else " ").join(words) + "*" * prefix
            return _LACKING.get(fields, 'Nothing here has "{}".').format(shown)
        case None if any(isinstance(part, Not) for part in parts):
            return "Nothing here fits all of that. NOT and a minus sign leave documents out."
        case None:
            return "Nothing here has all of that. Leave a part out, or put OR between the parts."
    return None
