"""Looks at the sources, and works out what has changed without opening a file."""

import os
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from docgrove.engine.ingest.jobs import Job
from docgrove.engine.ingest.leaving_out import look
from docgrove.engine.ingest.sources import folder_id, is_offline, is_within
from docgrove.engine.runtime.progress import Progress, Step
from docgrove.engine.store.files import KnownFile
from docgrove.engine.store.store import Store
from docgrove.engine.text import tokens
from docgrove.importers import reading
from docgrove.importers.clutter import RULES
from docgrove.importers.document import Options
from docgrove.importers.walk import Unreachable

_REPORT_EVERY = 1000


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
