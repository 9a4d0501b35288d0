"""Decides which new document continues which old one: by content first, and only then by path.

The old ones are the documents that went missing, the tombstones of some that did so earlier, and
the exclusions. All are matched in the same way, once everything has been read.
"""

import os
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from docgrove.engine.ingest.exclusions import Exclusions
from docgrove.engine.ingest.folder_queries import Moves, follow_folders
from docgrove.engine.ingest.merging import Merger
from docgrove.engine.ingest.sources import enclosing, is_within, renamed_folder
from docgrove.engine.ingest.survey import Survey
from docgrove.engine.store.database import Pending
from docgrove.engine.store.identities import Fingerprint
from docgrove.engine.store.sources import Exclusion
from docgrove.engine.store.store import Store
from docgrove.engine.text.fingerprints import HASH, is_still

# A document's id, or an exclusion.
Old = int | Exclusion

# The surest first. An empty key matches nothing.
_CONTENT_KEYS: tuple[Callable[[Fingerprint], object], ...] = (
    lambda one: (one.place, one.digest),
    lambda one: (os.path.basename(one.path), one.part, one.digest),
    lambda one: one.digest,
    lambda one: one.mail_digest,
    lambda one: one.message_id,
)
# A near-duplicate shares this much of a sketch. A text with fewer hashes is too short to judge.
_SHARED, _FEWEST_HASHES = 0.6, 12


class _Matching:
    """Pairs old and new, each at most once. Of several old ones that fit, the first is taken."""

    def __init__(self, new: Mapping[int, Fingerprint]) -> None:
        self.old: dict[Old, Fingerprint] = {}
        self.new = dict(new)
        # The old one for each new id. Both have then left the two above.
        self.pairs: dict[int, Old] = {}

    def offer(self, old: Mapping[int, Fingerprint] | Mapping[Exclusion, Fingerprint]) -> None:
        self.old.update(old.items())

    def by_content(self) -> None:
        for key in _CONTENT_KEYS:
            self._by(key, lambda *_: True)

    def by_place(self, agree: Callable[[Old, Fingerprint, Fingerprint], bool]) -> None:
        self._by(lambda one: one.place, agree)

    def by_near_duplicate(self, store: Store, but: Collection[Old]) -> None:
        """Only runs of words that no third text has count: the rest may be a form's wording."""
        texts = {key: one for key, one in self.old.items() if key not in but}
        if not (texts and self.new):
            return
        texts.update(self.new.items())
        holders = defaultdict(list)
        for key, one in texts.items():
            for run in _hashes(one):
                holders[run].append(key)
        shared: dict[tuple[Old, int], set[int]] = defaultdict(set)
        for run, (first, *others) in holders.items():
            if len(others) == 1 and first in self.old and others[0] in self.new:
                shared[first, others[0]].add(run)

        def enough(pair: tuple[Old, int], runs: set[int]) -> bool:
            size = max(len(_hashes(texts[key])) for key in pair)
            return len(runs) >= max(_SHARED * size, _FEWEST_HASHES)

        # An edit in place is left to `by_place`, which need not look through the library.
        moved = [pair for pair in shared if texts[pair[0]].place != texts[pair[1]].place]
        if likely := [pair for pair in moved if enough(pair, shared[pair])]:
            sketches = store.identities.sketches(key for key in texts if isinstance(key, int))
            runs = np.frombuffer(sketches, HASH)
            common = set(runs[np.isin(runs, np.array([*holders], HASH))].tolist())
            for pair in likely:
                if enough(pair, shared[pair] - common):
                    self._pair(*pair)

    def _by(
        self,
        key: Callable[[Fingerprint], object],
        agree: Callable[[Old, Fingerprint, Fingerprint], bool],
    ) -> None:
        if not (self.old and self.new):
            return
        waiting: dict[object, deque[Old]] = defaultdict(deque)
        for old, before in self.old.items():
            if key(before):
                waiting[key(before)].append(old)
        for id_, now in list(self.new.items()):
            for old in waiting.get(key(now), ()):
                if agree(old, self.old[old], now):
                    waiting[key(now)].remove(old)
                    self._pair(old, id_)
                    break

    def _pair(self, old: Old, new: int) -> None:
        self.pairs[new] = old
        del self.old[old], self.new[new]


@dataclass(slots=True)
class Tally:
    """What one import has done to the documents."""

    added: set[int] = field(default_factory=set)
    updated: set[int] = field(default_factory=set)
    removed: int = 0


class Reconciliation:
    """What went missing has moved, has changed, or is gone. Use it in one transaction."""

    def __init__(self, store: Store, survey: Survey, exclusions: Exclusions, tally: Tally) -> None:
        self._store = store
        self._survey = survey
        self._exclusions = exclusions
        self._tally = tally
        identities = store.identities
        identities.mark_missing(survey.gone)
        self._merger = Merger(store)
        self._missing = identities.missing()
        self._new_ids = set(identities.confirm())
        self._tombstones = identities.tombstones() if self._new_ids else {}
        self._offline = identities.in_files(survey.offline) if self._new_ids else {}
        self._old = self._missing | self._tombstones | self._offline
        # One more copy of a message must not pass for an old document that is merely like it.
        self._merger.merge(spared={one.digest for one in self._old.values()})
        self._new_ids -= self._merger.merged
        self._relocated = identities.in_files(survey.known[path].id for path in survey.moved)
        self._new = identities.fingerprints(self._new_ids if self._old or exclusions else ())
        self._edited = store.edits.documents() if self._old else set()
        # Those that must be known again if they come back, and so give their id to no other text.
        self._awaited = self._edited | {
            id_ for id_, one in self._missing.items() if exclusions.by_content(one)
        }

    def run(self) -> None:
        store, survey = self._store, self._survey
        elsewhere = store.locations.others_in(survey.known[path].id for path in survey.moved)
        store.files.relocate(survey.moved)
        displaced = self._exclusions.displaced(survey, self._new.values())
        matching = self._match(displaced)
        old_ids = {new: old for new, old in matching.pairs.items() if isinstance(old, int)}
        barred = {new: old for new, old in matching.pairs.items() if not isinstance(old, int)}
        for id_, one in matching.new.items():
            if exclusion := self._exclusions.by_content(one):
                barred[id_] = exclusion
        old_ids |= self._found_on_another_drive(matching.new.keys() - barred.keys())
        self._hand_over(old_ids)
        self._delete(self._missing.keys() - old_ids.values(), barred)
        store.files.delete(survey.gone)
        self._merge_copies()

        paths = {old: self._new[new].path for new, old in old_ids.items()}
        paths |= {id_: survey.moved[one.path] for id_, one in self._relocated.items()}
        changed = self._new_ids | paths.keys() | self._merger.changed | {i for i, _ in elsewhere}

        def has_others(folder: str) -> bool:
            return not changed.issuperset(store.documents.under(folder))

        if paths or elsewhere:
            moves = [(one.path, paths.get(i)) for i, one in (self._old | self._relocated).items()]
            moves += [(path, survey.moved[path]) for _, path in elsewhere]
            self._follow_taught_folders(moves, has_others)
            follow_folders(store, moves, has_others)
            self._drop_abandoned_sources()
        sightings = [(exclusion, self._new[id_]) for id_, exclusion in barred.items()]
        self._tally.added -= set(self._exclusions.follow(sightings, has_others))
        self._tally.updated.update(self._relocated, (id_ for id_, _ in elsewhere))

    def _merge_copies(self) -> None:
        merger, tally = self._merger, self._tally
        merger.merge()
        changed = self._store.documents.existing(merger.changed) - tally.added
        self._store.locations.revise(changed)
        tally.added -= merger.merged
        tally.updated = (tally.updated | changed) - merger.merged

    def _match(self, displaced: Mapping[Exclusion, Fingerprint]) -> _Matching:
        # One that the user has already edited under its new id keeps that id.
        matching = _Matching({i: one for i, one in self._new.items() if i not in self._edited})
        for old in (self._missing, displaced, self._tombstones):
            matching.offer(old)
        matching.by_content()
        matching.by_near_duplicate(self._store, but=self._tombstones)
        matching.by_place(_is_edited_version)
        surely = set(matching.pairs)
        # With no edit to pass on wrongly, a rewritten file keeps its id, but not its group.
        matching.by_place(lambda old, *_: old in self._missing and old not in self._awaited)
        rewritten = (old for new, old in matching.pairs.items() if new not in surely)
        self._store.topics.unplace(old for old in rewritten if isinstance(old, int))
        return matching

    def _found_on_another_drive(self, new: Collection[int]) -> dict[int, int]:
        """An unplugged drive is back under another path if most of its documents have turned up."""
        matching = _Matching({id_: self._new[id_] for id_ in sorted(new)})
        matching.offer(self._offline)
        matching.by_content()
        if not matching.pairs:
            return {}
        drive = {i: enclosing(one.path, self._survey.hidden) for i, one in self._offline.items()}
        found = {new: old for new, old in matching.pairs.items() if isinstance(old, int)}
        sizes, counts = Counter(drive.values()), Counter(drive[old] for old in found.values())
        return {n: old for n, old in found.items() if 2 * counts[drive[old]] > sizes[drive[old]]}

    def _hand_over(self, old_ids: Mapping[int, int]) -> None:
        store, tally = self._store, self._tally
        if not old_ids:
            return
        if any(store.identities.loses_words(old, new) for new, old in old_ids.items()):
            store.settings.set(Pending.SCRUB, True)
        store.identities.hand_over(old_ids)
        store.settings.set(Pending.LINKS, True)
        if taken := {self._offline[old].path for old in old_ids.values() if old in self._offline}:
            # Should that drive come back after all, its files have to be read again.
            store.files.read_again(taken)
            store.files.delete_if_emptied(self._survey.offline)
        returned = self._tombstones.keys() & old_ids.values()
        if returned:
            store.settings.set(Pending.SORT, True)
        tally.added = (tally.added - old_ids.keys()) | returned
        tally.updated.update(old_ids.values())

    def _delete(self, gone: set[int], barred: Collection[int]) -> None:
        store, identities = self._store, self._store.identities
        if not (gone or barred):
            return
        unwanted = {*barred, *store.documents.attachments(barred)}
        store.documents.delete(unwanted)
        self._tally.added -= unwanted
        self._tally.removed += len(gone)
        if edited := (gone & self._edited) - store.moves.with_heirs():
            # A file that was copied, and deleted only later, has moved all the same.
            heirs = _Matching(
                identities.fingerprints(set(identities.duplicates_of(edited)) - self._edited)
            )
            heirs.offer({id_: self._missing[id_] for id_ in edited})
            heirs.by_content()
            identities.hand_over({n: old for n, old in heirs.pairs.items() if isinstance(old, int)})
            gone = gone.difference(heirs.pairs.values())
        # A folder that has lost every file may only be away.
        folders = {os.path.dirname(p) for p in self._survey.present if p in self._survey.known}
        away = {id_ for id_ in gone if os.path.dirname(self._missing[id_].path) not in folders}
        identities.add_tombstones(away | (gone & self._awaited))
        store.documents.delete(gone)
        store.settings.set(Pending.LINKS, True)
        store.settings.set(Pending.SCRUB, True)

    def _follow_taught_folders(self, moves: Moves, has_others: Callable[[str], bool]) -> None:
        renamed = {}
        for folder in self._store.edits.folders():
            if not (os.path.exists(folder) and has_others(folder)):
                inside = [move for move in moves if is_within(move[0], {folder})]
                target = renamed_folder(folder, inside)
                if target and not has_others(target):
                    renamed[folder] = target
        self._store.edits.rename_folders(renamed)

    def _drop_abandoned_sources(self) -> None:
        """A drive that came back under another path leaves its old source with nothing."""
        for source in self._store.sources.all():
            if not (os.path.exists(source.path) or self._store.documents.under(source.path)):
                self._store.sources.drop_under(source.path)


def _hashes(one: Fingerprint) -> list[int]:
    return np.frombuffer(one.sketch or b"", HASH).tolist()


def _is_edited_version(old: Old, before: Fingerprint, now: Fingerprint) -> bool:
    """A name such as "scan.pdf" is used again and again, so a place alone proves nothing."""
    if before.sketch and now.sketch and is_still(before.sketch, now.sketch):
        return True
    # Where there is too little to compare, what was removed had better stay out.
    short = max(len(_hashes(before)), len(_hashes(now))) < _FEWEST_HASHES
    return isinstance(old, Exclusion) and (short or before.text_digest is None)
