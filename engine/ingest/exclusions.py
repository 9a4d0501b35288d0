"""Removes documents, and keeps them out wherever they go. No file is ever touched.

Each removed document leaves its fingerprint. A removed folder, mailbox or archive also leaves a
rule for its path, the *root* of those fingerprints, which keeps out what is put there later.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from docgrove.engine.ingest.sources import (
    canonical,
    enclosing,
    file_id,
    is_within,
    renamed_folder,
    renamed_path,
)
from docgrove.engine.ingest.survey import Survey
from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.store.database import Pending
from docgrove.engine.store.identities import Fingerprint
from docgrove.engine.store.sources import Exclusion
from docgrove.engine.store.store import Store
from docgrove.importers.clutter import Rule, file_rule
from docgrove.importers.document import Options

# The path of each file or folder that is kept out unread, by its `file_id`.
_UNREAD = "kept out unread"


def remove(store: Store, paths: Sequence[str | Path], ids: Collection[int]) -> int:
    """Gives the number of documents removed. What they leave behind is for the scrub."""
    with store.db.writing():
        store.documents.require(ids)
        count = store.documents.count()
        places = {canonical(path): path for path in paths}
        for place, typed in places.items():
            if not (typed and _is_known(store, place)):
                raise DocgroveError(f"The library has nothing from {typed}.")
        files = [one.path for one in store.identities.fingerprints(ids).values() if not one.part]
        for place in [*places, *files]:
            store.sources.drop_under(place)
            _remove_place(store, place, everywhere=place not in places)
        _exclude(store, ids)
        return count - store.documents.count()


def lift(store: Store, named: Mapping[str, bool]) -> set[tuple[str, str]]:
    """Ends the removal of the very files and folders named, and gives the places now open.

    Each comes with whether it is a new source. Adding a source again brings nothing back.
    """
    exclusions = store.sources.exclusions() if named else {}
    new = {path for path, is_new in named.items() if is_new or Exclusion.rule(path) in exclusions}

    def is_lifted(exclusion: Exclusion) -> bool:
        path = exclusion.fingerprint.path
        nearest = enclosing(path, new)
        if nearest and exclusion.root and is_within(nearest, {exclusion.root}):
            return True
        return path in new or exclusion.fingerprint.name in named

    lifted = {one for one in exclusions if is_lifted(one) and not exclusions[one]}
    if lifted:
        digests = {one.fingerprint.digest for one in lifted} - {None}
        with store.db.writing():
            store.sources.set_exclusions(
                {
                    one: missing
                    for one, missing in exclusions.items()
                    if not (one in lifted or (missing and one.fingerprint.digest in digests))
                }
            )
            store.files.read_again({one.fingerprint.path for one in lifted})
    return {one.fingerprint.place for one in lifted}


class Exclusions:
    """The exclusions during one import. Nothing is kept out of the `open_places`."""

    def __init__(self, store: Store, open_places: Collection[tuple[str, str]] = ()) -> None:
        self._store = store
        self._open_places = open_places
        # Each with whether it is known to be missing from its place.
        self._all = store.sources.exclusions()
        self._seen: set[Fingerprint] = set()
        self._changed = False

    def __bool__(self) -> bool:
        return bool(self._all)

    def paths(self) -> set[str]:
        """Those that need not be looked into."""
        return {one.fingerprint.path for one, gone in self._all.items() if one.is_rule and not gone}

    def follow_renames(self, survey: Survey) -> bool:
        """Follows by `file_id` what a rule or a pattern keeps from being read at all.

        Tells whether any has turned up under a new name, which now has the rule.
        """
        before = self._store.settings.get(_UNREAD, {})
        paths = self.paths()
        matched = (path for path, rule in survey.unreachable.items() if rule == Rule.PATTERN)
        paths.update(filter(_is_lasting, matched))
        now = {id_: path for path in paths if (id_ := file_id(path))}
        now |= {id_: path for id_, path in before.items() if is_within(path, survey.hidden)}
        moved = {id_ for id_ in before.keys() - now.keys() if id_ and file_id(before[id_]) != id_}
        unread = [Path(path) for path in survey.to_read] if moved else []
        places = {str(place) for path in unread for place in (path, *path.parents)}
        found = {id_: place for place in places if (id_ := file_id(place)) in moved}
        if found:
            renames = {before[id_]: path for id_, path in found.items()}
            self._all = {renamed(one, renames): missing for one, missing in self._all.items()}
            self._all |= dict.fromkeys(map(Exclusion.rule, found.values()), False)
        if now | found != before:
            with self._store.db.writing():
                self._store.sources.set_exclusions(self._all)
                self._store.settings.set(_UNREAD, now | found)
        return bool(found)

    def by_content(self, one: Fingerprint) -> Exclusion | None:
        if one.place in self._open_places:
            return None
        return self._by_digest.get(one.digest or b"") or self._by_digest.get(one.mail_digest or b"")

    def keeps_out(self, one: Fingerprint) -> bool:
        """Decides before it is stored, unless it may be the library's own copy on the move."""
        exclusion = self.by_content(one)
        if not exclusion or not self._digests.isdisjoint((one.digest, one.mail_digest)):
            return False
        self._note(exclusion, one)
        return True

    def displaced(self, survey: Survey, new: Iterable[Fingerprint]) -> dict[Exclusion, Fingerprint]:
        """Those that have left their place, and whose content has not turned up as it was."""
        for one, missing in list(self._all.items()):
            if not missing and (path := survey.moved.get(one.fingerprint.path)):
                self._note(one, one.fingerprint._replace(path=path))
        taken = {one.place for one in (*new, *self._seen)}
        seen = {one.digest for one in self._seen}
        sources = {source.path for source in self._store.sources.all()}
        displaced = {}
        for one, missing in self._all.items():
            was = one.fingerprint
            if missing or was in self._seen or is_within(was.path, survey.hidden):
                continue
            if was.place in taken or (
                is_within(was.path, sources) and not os.path.lexists(was.path)
            ):
                # One whose folder is gone may come back with it, edited.
                if was.digest in seen or os.path.isdir(os.path.dirname(was.path)):
                    self._all[one] = self._changed = True
                if not (one.is_rule or was.digest in seen):
                    displaced[one] = was
        return displaced

    def follow(
        self,
        sightings: Iterable[tuple[Exclusion, Fingerprint]],
        has_others: Callable[[str], bool],
    ) -> list[int]:
        """Moves each rule after its content. Gives the new documents that are thereby removed."""
        for exclusion, now in sightings:
            self._note(exclusion, now)
        if not self._changed:
            return []
        contents = defaultdict(list)
        for one in self._all:
            if one.root and not one.is_rule:
                contents[one.root].append(one)
        targets = []
        for root, members in contents.items():
            target = self._whereabouts(root, members)
            if target and not has_others(target):
                targets.append(target)
                self._move_rule(root, target, members)
        self._store.sources.set_exclusions(self._all)
        return [id_ for target in targets for id_ in _remove_place(self._store, target)]

    @cached_property
    def _by_digest(self) -> dict[bytes, Exclusion]:
        return {
            digest: one
            for one in self._all
            for digest in (one.fingerprint.digest, one.fingerprint.mail_digest)
            if digest
        }

    @cached_property
    def _digests(self) -> set[bytes]:
        return self._store.identities.digests()

    def _note(self, exclusion: Exclusion, now: Fingerprint) -> None:
        now = now._replace(message_id=None)
        sighting = Exclusion(now, exclusion.root)
        self._seen.add(now)
        if self._all.get(sighting, True):
            self._all[sighting], self._changed = False, True
            self._store.sources.add_exclusions([sighting])

    def _whereabouts(self, root: str, members: Sequence[Exclusion]) -> str | None:
        """The path that the content of a root now has, if no rule covers that yet."""
        present = [one.fingerprint for one in members if not self._all[one]]
        present = [one for one in present if os.path.lexists(one.path)]
        if any(is_within(one.path, {root}) for one in present):
            return None if self._all.get(Exclusion.rule(root)) is False else root
        paths = {(one.part, one.digest): one.path for one in present}
        moves: dict[tuple[str, str], str | None] = {}
        for was in (one.fingerprint for one in members if is_within(one.fingerprint.path, {root})):
            moves[was.place] = moves.get(was.place) or paths.get((was.part, was.digest))
        return renamed_folder(root, [(path, now) for (path, _), now in moves.items()])

    def _move_rule(self, root: str, target: str, members: Iterable[Exclusion]) -> None:
        if not os.path.lexists(root):
            self._all.pop(Exclusion.rule(root), None)
        self._all[Exclusion.rule(target)] = False
        for one in members:
            missing = self._all.pop(one) or not os.path.lexists(one.fingerprint.path)
            self._all[one._replace(root=target)] = missing


def renamed(exclusion: Exclusion, renames: Mapping[str, str]) -> Exclusion:
    one, root = exclusion
    return Exclusion(
        one._replace(path=renamed_path(one.path, renames)), root and renamed_path(root, renames)
    )


def _is_lasting(path: str) -> bool:
    """A download or a save under way will be renamed to a file that is wanted."""
    return file_rule(os.path.basename(path), "", frozenset(), Options()) != Rule.TEMPORARY


def _is_known(store: Store, place: str) -> bool:
    sources = {source.path for source in store.sources.all()}
    return (
        bool(store.files.under(place))
        or any(is_within(source, {place}) for source in sources)
        or (is_within(place, sources) and os.path.lexists(place))
    )


def _remove_place(store: Store, place: str, *, everywhere: bool = False) -> list[int]:
    """A message that also lies in another place stays there, unless it is to go `everywhere`."""
    is_in_source = is_within(place, {source.path for source in store.sources.all()})
    if not (everywhere and is_in_source):
        store.locations.leave(store.files.under(place))
    ids = store.documents.under(place)
    if not is_in_source:
        _delete(store, ids)
    elif any(one.place == (place, "") for one in store.identities.fingerprints(ids).values()):
        _exclude(store, ids)
    else:
        store.sources.add_exclusions([Exclusion.rule(place)])
        store.settings.set(_UNREAD, store.settings.get(_UNREAD, {}) | {file_id(place): place})
        _exclude(store, ids, root=place)
    store.files.delete(store.files.under(place))
    store.files.drop_unreachable_under(place)
    store.identities.drop_tombstones_under(place)
    return ids


def _exclude(store: Store, ids: Collection[int], root: str | None = None) -> None:
    """An attachment goes with its message, and so hides no copy of itself elsewhere."""
    attachments = store.documents.attachments(ids)
    own = store.identities.fingerprints(id_ for id_ in ids if id_ not in attachments)
    others = (one for _, one in store.identities.elsewhere(own))
    store.sources.add_exclusions(Exclusion(one, root) for one in (*own.values(), *others))
    store.identities.drop_tombstones_like(own)
    _delete(store, {*ids, *attachments})


def _delete(store: Store, ids: Collection[int]) -> None:
    if store.documents.delete(ids):
        store.settings.set(Pending.LINKS, True)
        store.settings.set(Pending.SCRUB, True)
