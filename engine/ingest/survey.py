"""Looks at the sources, and works out what has changed without opening a file."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from docgrove.engine.ingest.jobs import Job
from docgrove.engine.ingest.leaving_out import look
from docgrove.engine.ingest.places import is_offline, is_within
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
    # The new path of each file that was moved as it was.
    moved: dict[int, str]
    gone: list[int]
    # Files that may well still exist: on an unplugged drive, say.
    out_of_reach: list[int]
    unreachable: dict[str, str]


def reader_of(options: Options) -> str:
    """Changes whenever reading the same file again could give something else."""
    flags = f"{options.spam_and_trash:d}{options.images:d}"
    exceptions = ascii((options.leave_out, options.taken_in))
    return f"{reading.version()} {tokens.VERSION} {flags} {exceptions}"


def survey(store: Store, progress: Progress) -> Survey:
    known = store.files.all()
    removed = {item.path for item in store.sources.forgotten() if not item.part}
    present: dict[str, Job] = {}
    unreachable: dict[str, str] = {}
    sources = store.sources.all()
    hidden = {source.path for source in sources if is_offline(store, source.path)}
    at_hand = [one for one in sources if one.path not in hidden and os.path.lexists(one.path)]
    for item, options in look(store, at_hand, removed):
        if isinstance(item, Unreachable):
            unreachable[item.path] = item.reason
            continue
        present[item.path] = Job(item.path, item.size, item.modified, options)
        if len(present) % _REPORT_EVERY == 0:
            progress.report(Step("Looking for files", len(present)))
    hidden.update(path for path, reason in unreachable.items() if reason not in RULES)
    absent = {path: file for path, file in known.items() if path not in present}
    moved = _moved(absent, [job for path, job in present.items() if path not in known])
    for old, new in moved.items():
        known[new] = absent.pop(old)
        del known[old]
    out_of_reach = {file.id for path, file in absent.items() if is_within(path, hidden)}
    return Survey(
        known=known,
        present=present,
        to_read=list(_changed(present.values(), known)),
        moved={known[path].id: path for path in moved.values()},
        gone=[file.id for file in absent.values() if file.id not in out_of_reach],
        out_of_reach=sorted(out_of_reach),
        unreachable=unreachable,
    )


def _changed(jobs: Collection[Job], known: dict[str, KnownFile]) -> Iterator[str]:
    readers = {options: reader_of(options) for options in {job.options for job in jobs}}
    for job in jobs:
        file = known.get(job.path)
        if not file or file[1:] != (job.size, job.modified, readers[job.options], True):
            yield job.path


def _moved(absent: dict[str, KnownFile], new: Collection[Job]) -> dict[str, str]:
    """Old and new paths of files that kept their name, size and time, and so need no reading.

    Any other move is found later, by content.
    """
    if not absent:
        return {}
    old_paths, new_paths = defaultdict(list), defaultdict(list)
    for path, file in absent.items():
        old_paths[os.path.basename(path), file.size, file.modified].append(path)
    for job in new:
        new_paths[os.path.basename(job.path), job.size, job.modified].append(job.path)
    return {
        paths[0]: new_paths[looks][0]
        for looks, paths in old_paths.items()
        # Unpacking an archive gives many files one time, cut to the second.
        if len(paths) == len(new_paths[looks]) == 1 and looks[2] % 1_000_000_000
    }
