"""Works out where documents belong, from where the others lie. Runs in a worker that stays warm."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from docgrove.engine.export.names import folded, folder_name
from docgrove.engine.filing import runs
from docgrove.engine.filing.folders import Home, Kind, Layout
from docgrove.engine.filing.maildir import without_subfolders
from docgrove.engine.filing.ranking import Model, Ranking, Target
from docgrove.engine.filing.records import Candidate, Suggestion
from docgrove.engine.imap.addresses import Account
from docgrove.engine.ingest.sources import enclosing, is_within
from docgrove.engine.store.store import Store

# Runs are sought among so many of the least sure documents. They are told apart from two samples
# of this size: of their best folders, and of all.
_MOST_STRAYS, _SAMPLE = 200, 150

Realm = tuple[Kind, Account | None]

# For each realm: what the last model was fitted to, and that model.
_fitted: dict[Realm, tuple[object, Model]] = {}


def suggest(
    store: Store, paths: Sequence[str], ids: Collection[int], into: str | None
) -> list[Suggestion]:
    """For those documents and all under those paths. With no `into`, any source's folders."""
    layout = Layout(store, paths)
    paths = without_subfolders(paths)
    asked = _under(layout, paths, into) | (layout.locations.keys() & ids)
    by_realm = defaultdict(list)
    for id_ in asked:
        by_realm[layout.homes[layout.locations[id_].path].realm].append(id_)
    if not into:
        # They cannot be filed, and one mailbox among the downloads would bury all the rest.
        by_realm.pop((Kind.MAILBOX, None), None)
    # Nothing is learnt from an inbox, unless the folders to file into are inside it.
    inboxes = (*paths, *without_subfolders(layout.inboxes))
    unfiled = {p for p in inboxes if not (into and is_within(into, {p}))}
    known = _known_folders(layout, into, unfiled, asked)
    filed_as = _filed_copies(store, asked, known)
    suggestions = {}
    for realm, wanted in by_realm.items():
        kind, homes = realm[0], _of_realm(known, realm)
        if kind is Kind.MAILBOX and not homes:
            homes = _of_realm(known, (Kind.FOLDER, None))
        leaders = {id_: _leader(layout, id_) for id_ in wanted}
        ranked = sorted(set(leaders.values()))
        rankings = _model(store, layout, homes).rank(store, ranked) if homes else {}
        new = _new_folders(store, layout, rankings, homes, into) if kind is Kind.FOLDER else {}
        for one in _suggestions(store, {i: rankings.get(leaders[i]) for i in wanted}, [*homes]):
            lies, new_folder = layout.locations[one.id], new.get(leaders[one.id])
            suggestions[one.id] = replace(
                one,
                path=lies.path,
                part=lies.part,
                new_folder=new_folder,
                filed_as=filed_as.get(one.id),
            )
    return sorted(suggestions.values(), key=lambda one: (one.path, one.part or ""))


def fit_ahead(store: Store) -> None:
    """Leaves the model ready for the next file that arrives in an inbox."""
    layout = Layout(store)
    known = _known_folders(layout, None, without_subfolders(layout.inboxes), ())
    if homes := _of_realm(known, (Kind.FOLDER, None)):
        _model(store, layout, homes)


def misfiled(store: Store) -> list[Suggestion]:
    """The documents that seem to lie in the wrong folder, the surest first."""
    layout = Layout(store)
    known = _known_folders(layout, None, without_subfolders(layout.inboxes), ())
    found = []
    for realm in dict.fromkeys(home.realm for home in known if home.kind is not Kind.MAILBOX):
        if len(homes := _of_realm(known, realm)) > 1:
            found += _suggestions(store, _model(store, layout, homes).misfits(store), [*homes])
    confirmed = store.edits.confirmed()
    movable = (one for one in found if one.part is None and one.id not in confirmed)
    return sorted(movable, key=lambda one: -one.folders[0].confidence)


def _under(layout: Layout, paths: Sequence[str], into: str | None) -> set[int]:
    """Where a path takes in the folders to file into, what lies in those is filed already."""
    wanted, asked = set(paths), set[int]()
    for path, held in layout.files.items() if paths else ():
        if given := enclosing(path, wanted):
            home = layout.homes[path].path
            if not (into and is_within(into, {given}) and is_within(home, {into}) and home != into):
                asked.update(one.id for one in held)
    return asked


def _known_folders(
    layout: Layout, into: str | None, unfiled: Collection[str], asked: Collection[int]
) -> dict[Home, list[int]]:
    """Each folder that a document could go to, with those that lie in it."""
    known: dict[Home, list[int]] = {
        Home(path, layout.kind(path)): [] for path in layout.empty_folders
    }
    for path, held in layout.files.items():
        if filed := [one.id for one in held if one.id not in asked]:
            known.setdefault(layout.homes[path], []).extend(filed)
    tops = {into} if into else {root for root in layout.roots if not is_within(root, unfiled)}

    def is_open(folder: str) -> bool:
        top = enclosing(folder, tops)
        if not top or is_within(os.path.join(folder, "cur"), unfiled):
            return False
        # What lies loose at the top has not been filed, unless that is one of several sources.
        is_loose = folder == top and (len(tops) == 1 or top in layout.catch_alls)
        return not is_loose and layout.project(folder) == layout.project(top)

    wanted = (home for home in known if is_open(home.path) and not layout.is_kept_by_program(home))
    return {home: known[home] for home in sorted(wanted, key=str)}


def _filed_copies(
    store: Store, ids: Collection[int], known: Mapping[Home, list[int]]
) -> dict[int, str]:
    """For each of those files whose bytes lie in one of the folders, the path that they have."""
    prints = store.identities.fingerprints(store.identities.duplicates_of(ids))
    files = {id_: one for id_, one in prints.items() if not one.part}
    filed = (i for home, held in known.items() if home.kind is Kind.FOLDER for i in held)
    paths = {files[id_].digest: files[id_].path for id_ in filed if id_ in files}
    return {i: paths[one.digest] for i, one in files.items() if i in ids and one.digest in paths}


def _of_realm(known: Mapping[Home, list[int]], realm: Realm) -> dict[Home, list[int]]:
    return {home: ids for home, ids in known.items() if home.realm == realm}


def _leader(layout: Layout, id_: int) -> int:
    """An attachment goes where its message goes."""
    while (parent := layout.locations[id_].parent) in layout.locations:
        id_ = parent
    return id_


def _model(store: Store, layout: Layout, homes: Mapping[Home, list[int]]) -> Model:
    targets = []
    for home, ids in homes.items():
        names = [name for name, _ in layout.steps(home)]
        targets.append(Target(tuple(names[1:] or names), tuple(sorted(ids))))
    revisions = store.documents.revisions()
    state = store.folder, targets, [revisions.get(i) for ids in homes.values() for i in ids]
    realm = next(iter(homes)).realm
    if realm not in _fitted or _fitted[realm][0] != state:
        _fitted[realm] = state, Model(store, targets)
    return _fitted[realm][1]


def _suggestions(
    store: Store, rankings: Mapping[int, Ranking | None], homes: Sequence[Home]
) -> list[Suggestion]:
    suggestions = []
    for entry in store.documents.entries(rankings):
        ranking = rankings[entry.id] or Ranking((), False, False)
        folders = (Candidate(homes[g.target].path, g.confidence, g.words) for g in ranking.guesses)
        document = entry.id, entry.path, entry.part, entry.title, entry.parent
        suggestions.append(Suggestion(*document, tuple(folders), ranking.sure, ranking.fits))
    return suggestions


def _new_folders(
    store: Store,
    layout: Layout,
    rankings: Mapping[int, Ranking],
    homes: Mapping[Home, list[int]],
    into: str | None,
) -> dict[int, str]:
    """A folder for each run of like documents among those that have no sure one."""
    chances = {i: one.guesses[0].confidence for i, one in rankings.items() if not one.sure}
    strays = sorted(chances, key=chances.__getitem__)[:_MOST_STRAYS]
    if len(strays) < runs.SHORTEST:
        return {}
    held = list(homes.values())
    nearest = sorted({rankings[id_].guesses[0].target for id_ in strays})
    filed = [*_sample(held[target] for target in nearest), *_sample(held)]
    roots = Counter(enclosing(home.path, layout.roots) or home.path for home in homes)
    top = into or roots.most_common(1)[0][0]
    parents, new = [os.path.dirname(home.path) for home in homes], dict[int, str]()
    for name, run in runs.find_runs(store, strays, filed):
        # It goes beside the folders that most of it resembles, if there are such.
        votes = Counter(parents[rankings[i].guesses[0].target] for i in run if rankings[i].fits)
        beside = (p for p, n in votes.items() if n > len(run) / 2 and is_within(p, {top}))
        new |= dict.fromkeys(run, os.path.join(next(beside, top), folder_name(name)))
    known = {folded(home.path) for home in homes}
    return {id_: folder for id_, folder in new.items() if folded(folder) not in known}


def _sample(folders: Iterable[list[int]]) -> list[int]:
    ids = [id_ for held in folders for id_ in held]
    return ids[:: len(ids) // _SAMPLE + 1]
