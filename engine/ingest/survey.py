"""Looks at the sources: what the rules leave out, and what has changed. It reads no file."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from docgrove.engine.ingest.jobs import Job
from docgrove.engine.ingest.sources import canonical, enclosing, folder_id, is_offline, is_within
from docgrove.engine.records import Source
from docgrove.engine.runtime.progress import Progress, Step
from docgrove.engine.store.files import KnownFile
from docgrove.engine.store.store import Store
from docgrove.engine.text import tokens
from docgrove.importers import reading
from docgrove.importers.clutter import (
    RULES,
    Rule,
    folder_rule,
    is_spam_or_trash,
    is_spam_or_trash_maildir,
    matches,
)
from docgrove.importers.document import Options
from docgrove.importers.walk import Found, Unreachable, walk

_REPORT_EVERY = 1000
# For each file, the parts to read despite a rule.
_TAKEN_IN = "taken in"


@dataclass(frozen=True, slots=True)
class Survey:
    known: dict[str, KnownFile]
    # Every file that is there now, as the job that would read it.
    present: dict[str, Job]
    # The paths of those that are new, changed or not yet wholly read.
    to_read: list[str]
    # The old and the new path of each file that was moved as it was.
    moved: dict[str, str]
    gone: list[int]
    # Sources on unplugged drives and other paths that cannot be looked into, and their files.
    hidden: set[str]
    offline: list[int]
    unreachable: dict[str, str]
    folder_ids: dict[str, str]


def reader_of(options: Options) -> str:
    """Changes whenever reading the same file again could give something else."""
    flags = f"{options.spam_and_trash:d}{options.images:d}"
    exceptions = ascii((options.leave_out, options.taken_in))
    return f"{reading.version()} {tokens.VERSION} {flags} {exceptions}"


def survey(store: Store, removed: Collection[str], progress: Progress) -> Survey:
    known = store.files.all()
    present: dict[str, Job] = {}
    unreachable: dict[str, str] = {}
    sources = store.sources.all()
    hidden = {source.path for source in sources if is_offline(store, source.path)}
    at_hand = [one for one in sources if one.path not in hidden and os.path.lexists(one.path)]
    for item, options in look(store, at_hand, removed):
        if isinstance(item, Unreachable):
            unreachable[item.path] = item.reason
            continue
        present[item.path] = Job(item.path, item.size, item.stamp, options)
        if len(present) % _REPORT_EVERY == 0:
            progress.report(Step("Looking for files", len(present)))
    hidden.update(path for path, reason in unreachable.items() if reason not in RULES)
    readers = {options: reader_of(options) for options in {job.options for job in present.values()}}
    # What would be on record of each file that needs reading, once it has been read.
    unread = {
        path: record
        for path, job in present.items()
        for record in [(job.size, job.stamp, readers[job.options], True)]
        if path not in known or known[path][1:] != record
    }
    absent = {path: file for path, file in known.items() if path not in present}
    moved = _moved(absent, {path: record for path, record in unread.items() if path not in known})
    for old, new in moved.items():
        del absent[old], unread[new]
    offline = {file.id for path, file in absent.items() if is_within(path, hidden)}
    return Survey(
        known=known,
        present=present,
        to_read=list(unread),
        moved=moved,
        gone=[file.id for file in absent.values() if file.id not in offline],
        hidden=hidden,
        offline=sorted(offline),
        unreachable=unreachable,
        folder_ids={one.path: folder_id(one.path) for one in at_hand},
    )


def _moved(
    absent: Mapping[str, KnownFile], new: Mapping[str, tuple[object, ...]]
) -> dict[str, str]:
    """Old and new paths of files that kept their name, size and stamp, and so need no reading.

    Any other move is found later, by content.
    """
    old_paths, new_paths = defaultdict(list), defaultdict(list)
    for path, file in absent.items():
        # Where times are cut to the second, many files may have the same.
        if file.stamp % 1_000_000_000:
            old_paths[os.path.basename(path), *file[1:]].append(path)
    for path, record in new.items() if old_paths else ():
        new_paths[os.path.basename(path), *record].append(path)
    return {
        paths[0]: new_paths[looks][0]
        for looks, paths in old_paths.items()
        if len(paths) == len(new_paths[looks]) == 1
    }


def look(
    store: Store, sources: Sequence[Source], removed: Collection[str]
) -> Iterator[tuple[Found | Unreachable, Options]]:
    """Each file once, with the options of its nearest source and the patterns of all above it."""
    known = store.sources.all()
    roots = {source.path for source in known}
    taken_in = store.settings.get(_TAKEN_IN, {})
    avoid = {*roots, *removed}
    with_patterns = [source for source in known if source.leave_out]
    for source in sources:
        options = _options(source, with_patterns)
        if matches(os.path.basename(source.path), source.leave_out) and os.path.isfile(source.path):
            yield Unreachable(source.path, Rule.PATTERN), options
            continue
        for item in walk(source.path, options=options, avoid=avoid):
            is_link = isinstance(item, Unreachable) and item.reason == Rule.LINK
            if is_link and not is_within(os.path.realpath(item.path), roots):
                yield Unreachable(item.path, Rule.LINK_OUTSIDE), options
            elif item.path in taken_in:
                yield item, replace(options, taken_in=tuple(taken_in[item.path]))
            else:
                yield item, options


class LeftOutPlaces:
    """Tells where in the sources a file would not be read, before it or its folder is there."""

    def __init__(self, store: Store) -> None:
        self._sources = {source.path: source for source in store.sources.all()}
        self._with_patterns = [source for source in self._sources.values() if source.leave_out]
        self._listed = {item.path: item.rule for item in store.files.left_out() if not item.part}

    def rule_at(self, path: str) -> str | None:
        folder = os.path.dirname(path)
        if not (root := enclosing(folder, self._sources)):
            return None
        # What is left out may hold a source, which is read all the same.
        if (listed := enclosing(folder, self._listed)) and not is_within(root, {listed}):
            return self._listed[listed]
        options = _options(self._sources[root], self._with_patterns)
        if matches(path[len(root) :], options.leave_out):
            return Rule.PATTERN
        names = Path(folder).relative_to(root).parts
        rules = (folder_rule(name, frozenset(), frozenset(), options) for name in names)
        return next(filter(None, rules), None)


def take_in(store: Store, given: Sequence[str | Path | Source]) -> list[str | Path | Source]:
    """Lifts the rule from what is named and listed as left out. Gives the sources to add."""
    if not given:
        return []
    listed = {
        os.path.normpath(f"{item.path}/{item.part or ''}"): item for item in store.files.left_out()
    }
    known = {source.path: source for source in store.sources.all()}
    taken_in = store.settings.get(_TAKEN_IN, {})
    taken_in = {path: parts for path, parts in taken_in.items() if store.files.has(path)}
    sources: list[str | Path | Source] = []
    for named in given:
        path = canonical(named.path if isinstance(named, Source) else named)
        source = named if isinstance(named, Source) else known.get(path, Source(path))
        item = listed.get(path)
        rule = item and item.rule
        # A shell's "*" names every file, and must not bring a secret in.
        is_alone = len(given) == 1
        if rule == Rule.REMOVED:
            sources.append(named)
        elif item and (item.part or (rule == Rule.SECRET and is_alone)):
            taken_in.setdefault(item.path, []).append(item.part or "")
        elif rule == Rule.PATTERN and source is not named:
            name = os.path.basename(path)
            others = tuple(one for one in source.leave_out if not matches(name, (one,)))
            sources.append(replace(source, leave_out=others))
        elif rule == Rule.PICTURE:
            sources.append(replace(source, images=True))
        elif rule == Rule.SPAM_OR_TRASH or (is_alone and _is_trash(path)):
            sources.append(replace(source, spam_and_trash=True))
        else:
            sources.append(named)
    store.settings.set(_TAKEN_IN, taken_in)
    return sources


def follow_taken_in(store: Store, paths: Mapping[str, str]) -> None:
    """What was taken in despite a rule stays in when Docgrove moves its file."""
    if taken_in := store.settings.get(_TAKEN_IN):
        store.settings.set(_TAKEN_IN, {paths.get(old, old): kept for old, kept in taken_in.items()})


def _options(source: Source, known: Iterable[Source]) -> Options:
    above = (outer for outer in known if is_within(source.path, {outer.path}))
    patterns = tuple(_relative(one, source.path) for outer in above for one in outer.leave_out)
    return Options(source.spam_and_trash, source.images, leave_out=patterns)


def _is_trash(path: str) -> bool:
    name = os.path.basename(path)
    return is_spam_or_trash(name) or (name.startswith(".") and is_spam_or_trash_maildir(name))


def _relative(pattern: str, root: str) -> str:
    """A shell completes a folder's name to its whole path."""
    return os.path.expanduser(pattern).removeprefix(os.path.join(root, ""))
