"""The exports that mail programs open: Thunderbird's Local Folders, and Maildir++.

A later export adds the new mail, and moves what has changed its group unless the mail program has
touched it. It deletes no message, and brings back none that the user has deleted.
"""

import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, TypeVar

from imapclient import imap_utf7

from docgrove.engine.export.contents import Contents
from docgrove.engine.export.manifest import Origin
from docgrove.engine.export.names import Names
from docgrove.engine.export.output import Output, chunks_of
from docgrove.engine.records import Entry, Group
from docgrove.importers.clutter import imap_name
from docgrove.importers.mail import flags, maildir

T = TypeVar("T")
# A mailbox, and the place of a message in it.
_Slot = tuple[Path, int]

# The folder that holds the groups where the destination already has other mail.
_TOP = "Docgrove"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Windows allows no colon in a name. Mail tools there use a semicolon.
_INFO = ";2," if os.name == "nt" else ":2,"
_LONGEST_MAILDIR_NAME = 250
# Thunderbird writes a message's tags into the mailbox only where it finds room.
_ROOM_FOR_TAGS = 80
# What is in a folder with one of these names gets filtered, deleted or sent.
_SPECIAL = ("Inbox", "Trash", "Junk", "Unsent Messages", "Outbox")
# Thunderbird takes a file so named for one of its own.
_NO_MAILBOX = re.compile(r"(?i)^#|~$|\.(?=(?:sbd|msf|snm|toc|mozmsgs|dat|html|json|bak)$)")
_ENVELOPE = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*(?:From [^:\s][^\n]*\n)?")
_END_OF_HEAD = re.compile(rb"\n\r?\n|\Z")
_STATUS = re.compile(rb"(?im)^(?:(?:x-)?status|x-mozilla-status2?):.*\n(?:[ \t].*\n)*")
# The "mboxrd" rule, which unlike the older one can be undone exactly.
_FROM_LINE = re.compile(rb"^(?=>*From )", re.MULTILINE)


def write_maildirs(contents: Contents, destination: Path, output: Output) -> None:
    root, top = destination, ""
    if output.resume(root) or _is_free(root, contents):
        output.mark(root)
    elif (root / "cur").is_dir():
        top = _own_name(root, f".{_TOP}", partial(output.resume, base=root))
        output.mark(root / top, base=root)
    else:
        root /= _own_name(root, f"{_TOP} mail", output.resume)
        output.mark(root)
    had = {path.name for path in root.glob(".*")}
    ours = {path.parent.parent for path in output.earlier}
    others = [path.name for path in root.glob(f"{top}.*") if _holds_mail(path, ours)]

    def name_in(above: str) -> Callable[[str], str]:
        taken = (imap_name(name.removeprefix(f"{above}.")) for name in others)
        names = Names(Path(os.devnull), (*_SPECIAL, *taken))

        def name(label: str) -> str:
            # A dot would start a subfolder, and Dovecot refuses a leading "~".
            label = re.sub(r"\.|^~", "_", label)
            while len(imap_utf7.encode(label)) > (_LONGEST_MAILDIR_NAME - len(above)) // 3:
                label = label[:-1]
            return f"{above}.{imap_utf7.encode(names.folder(label).name).decode()}"

        return name

    folders = dict(_folders(contents, contents.groups, top, name_in))
    earlier = _by_digest((path, one.origin.digests) for path, one in output.earlier.items())
    homes: dict[Entry, str] = {}
    for folder, messages in folders.items():
        for entry in messages:
            if (before := _take(earlier, contents.digests(entry))) is None:
                homes[entry] = folder
            elif before.parent.parent != root / folder and output.is_untouched(before):
                _make_maildirs(root, folder, output)
                output.move(before, root / folder / "cur" / before.name)
            else:
                output.unchanged += 1
    for folder in dict.fromkeys(homes.values()):
        _make_maildirs(root, folder, output)
    for entry, _, message in contents.originals(homes):
        # Mail programs show a file's time as the time when its message arrived.
        sent, digests = max(_sent(entry), _EPOCH).timestamp(), contents.digests(entry)
        name = f"{sent:.0f}.{entry.id}-{digests[0][:12]}.docgrove{_INFO}{_flags(entry)}"
        output.write(root / homes[entry] / "cur" / name, [message], sent, Origin(digests=digests))
    for folder in {above for one in ours for above in _lineage(one.name)} - {*folders, top}:
        output.remove_if_empty(root / folder)
    if not top:  # Mail programs show only the folders that are subscribed to.
        _subscribe(root, [name[1:] for name in folders if name not in had], output)


def write_mboxes(contents: Contents, destination: Path, output: Output) -> None:
    top = _top_of_mboxes(contents, destination, output)

    def name_in(above: Path) -> Callable[[str], Path]:
        folder = top if above == top else _subfolders(above)
        names = Names(folder, _SPECIAL, reusable=output.earlier.__contains__)
        return lambda label: names.folder(_NO_MAILBOX.sub("_", label))

    folders = dict(_folders(contents, contents.groups, top, name_in))
    earlier = _by_digest(
        ((path, place), digests)
        for path, written in output.earlier.items()
        for place, (_, digests) in enumerate(written.origin.messages)
    )
    pristine = {path for path in output.earlier if _is_pristine(path, output)}
    homes: dict[Entry, Path] = {}
    leaving: dict[Entry, _Slot] = {}
    for path, messages in folders.items():
        for entry in messages:
            before = _take(earlier, contents.digests(entry))
            if before and (before[0] == path or before[0] not in pristine):
                output.unchanged += 1
                continue
            homes[entry] = path
            if before:
                leaving[entry] = before
    # Messages come in the order of their sources, and wait here for their mailbox's turn.
    with tempfile.TemporaryFile(dir=None if output.dry_run else top) as spool:
        arrivals, left = defaultdict(list), defaultdict(set)
        for entry, _, message in contents.originals(homes):
            framed = b"" if output.dry_run else _framed(entry, message)
            arrivals[homes[entry]].append((spool.tell(), spool.write(framed), entry))
            if entry in leaving:
                left[leaving[entry][0]].add(leaving[entry][1])
        # Thunderbird shows subfolders only under a mailbox, be it an empty one.
        above = {Path(str(up).removesuffix(".sbd")) for path in arrivals for up in path.parents}
        for path in folders:
            if path in arrivals or (path in above and not path.exists()):
                new = [(length, contents.digests(entry)) for _, length, entry in arrivals[path]]
                chunks = (_read(spool, start, length) for start, length, _ in arrivals[path])
                _append(path, new, chunks, output)
    for path, places in left.items():
        _take_out(path, places, output)
    for path in sorted(pristine - folders.keys(), reverse=True):
        output.remove_if_empty(_subfolders(path))
        held = output.earlier[path].origin.messages
        if not (held or _subfolders(path).exists()) and output.is_untouched(path):
            output.remove(path)


def _is_free(folder: Path, contents: Contents) -> bool:
    """Whether the export can have all of it."""
    return not folder.exists() or not (os.listdir(folder) or str(folder) in contents.sources)


def _own_name(folder: Path, name: str, resume: Callable[[Path], bool], suffix: str = "") -> str:
    """That of an earlier export in the folder, or else one that is free."""
    for number in range(1, len(os.listdir(folder)) + 2):
        own = name if number == 1 else f"{name} ({number})"
        paths = folder / own, folder / f"{own}{suffix}"
        if resume(paths[1]) or not any(map(os.path.lexists, paths)):
            break
    return own


def _top_of_mboxes(contents: Contents, destination: Path, output: Output) -> Path:
    """Among Thunderbird's own mailboxes, a folder is seen only if it is a mailbox's ".sbd"."""
    if output.resume(destination):
        return destination
    is_mailbox = destination.is_file() or _subfolders(destination).is_dir()
    if is_mailbox or (not destination.exists() and any(destination.parent.glob("*.msf"))):
        folder, name = destination.parent, destination.name
    elif _is_free(destination, contents):
        output.mark(destination)
        return destination
    else:
        folder, name = destination, _TOP
    mailbox = folder / _own_name(folder, name, output.resume, ".sbd")
    output.mark(_subfolders(mailbox))
    output.note(mailbox, b"")
    return _subfolders(mailbox)


def _folders(
    contents: Contents,
    groups: Sequence[Group],
    above: T,
    name_in: Callable[[T], Callable[[str], T]],
) -> Iterator[tuple[T, list[Entry]]]:
    """Each group that has mail in or under it, parents first."""
    name = name_in(above)
    for group in groups:
        folder = name(group.label)
        messages = list(_messages(contents, group))
        below = list(_folders(contents, group.children, folder, name_in)) if group.children else []
        if messages or below:
            yield folder, messages
            yield from below


def _messages(contents: Contents, group: Group) -> Iterator[Entry]:
    for entry in contents.entries(group):
        if entry.parent in contents.ids:
            continue  # It travels inside its message.
        if entry.format != "email":
            contents.skip(entry, "It is not mail. Export as folders to include it.")
        elif contents.take(entry):
            yield entry


def _by_digest(exported: Iterator[tuple[T, list[str]]]) -> dict[str, list[T]]:
    found = defaultdict(list)
    for where, digests in exported:
        for digest in digests:
            found[digest].append(where)
    return found


def _take(earlier: Mapping[str, list[T]], digests: Sequence[str]) -> T | None:
    """Where an earlier export put that message."""
    return next((earlier[digest].pop() for digest in digests if earlier.get(digest)), None)


def _flags(entry: Entry) -> str:
    """Mail that was saved as files has been seen."""
    return flags.SEEN if entry.flags is None else entry.flags


def _sent(entry: Entry) -> datetime:
    moment = datetime.fromisoformat(entry.date) if entry.date else _EPOCH
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


# Maildir++


def _lineage(name: str) -> list[str]:
    """For ".a.b": ".a" and ".a.b"."""
    return [name[: step.end()] for step in re.finditer(r"\.[^.]+", name) if name[0] == "."]


def _holds_mail(folder: Path, ours: set[Path]) -> bool:
    """Whether it is a folder that the user made, and filled."""
    return folder not in ours and any(chain(folder.glob("cur/*"), folder.glob("new/*")))


def _make_maildirs(root: Path, name: str, output: Output) -> None:
    if not (root / name / "cur").is_dir():
        for folder in ("", *_lineage(name)):
            output.folder(root / folder)
            for part in maildir.FOLDERS:
                output.folder(root / folder / part)
            if folder:
                output.exclude(root / folder)


def _subscribe(root: Path, names: Sequence[str], output: Output) -> None:
    """Once Dovecot has rewritten the list, it starts with a version, and has tabs for dots."""
    path = root / "subscriptions"
    if names and not output.dry_run:
        listed = path.read_bytes() if path.exists() else b""
        new = "".join(f"{name}\n" for name in names).encode()
        new = new.replace(b".", b"\t") if listed.startswith(b"V\t") else new
        output.write(path, [listed, new], replacing=path.exists())
        del output.files[str(path)]


# mbox


def _subfolders(mailbox: Path) -> Path:
    return mailbox.with_name(f"{mailbox.name}.sbd")


def _is_pristine(path: Path, output: Output) -> bool:
    """Whether each of its messages lies where the manifest says."""
    written = output.earlier[path]
    known = sum(length for length, _ in written.origin.messages)
    return known == written.size and output.is_untouched(path)


def _append(
    path: Path, new: list[tuple[int, list[str]]], chunks: Iterator[bytes], output: Output
) -> None:
    held = output.earlier[path].origin.messages if path in output.earlier else []
    if held and not _is_pristine(path, output):
        held = [(0, digests) for _, digests in held]
    origin = Origin(messages=[*held, *new])
    output.folder(path.parent)
    if not path.exists():
        output.write(path, chain([b""], chunks), origin=origin)
        return
    with path.open("rb") as file:
        end = _read(file, max(file.seek(0, os.SEEK_END) - 4, 0), 4).replace(b"\r", b"")
    gap = b"" if not end or end.endswith(b"\n\n") else b"\n" * (2 - end.endswith(b"\n"))
    output.write(path, chain(chunks_of(path), [gap], chunks), origin=origin, replacing=True)


def _take_out(path: Path, places: set[int], output: Output) -> None:
    held = output.earlier[path].origin.messages

    def staying() -> Iterator[bytes]:
        yield b""
        with path.open("rb") as file:
            for place, (length, _) in enumerate(held):
                message = file.read(length)
                if place not in places:
                    yield message

    if _is_pristine(path, output):
        origin = Origin(messages=[one for place, one in enumerate(held) if place not in places])
        output.write(path, staying(), origin=origin, replacing=True)


def _read(file: IO[bytes], start: int, length: int) -> bytes:
    file.seek(start)
    return file.read(length)


def _framed(entry: Entry, message: bytes) -> bytes:
    message = _ENVELOPE.sub(b"", message, 1)
    end = next(_END_OF_HEAD.finditer(message)).start() + 1
    fields = flags.as_mozilla_headers(_flags(entry)) | flags.as_headers(_flags(entry))
    if b"\nX-Mozilla-Keys:" not in message[:end]:
        fields["X-Mozilla-Keys"] = " " * _ROOM_FOR_TAGS
    status = "".join(f"{name}: {value}\n" for name, value in fields.items() if value)
    body = _FROM_LINE.sub(b">", _STATUS.sub(b"", message[:end]) + message[end:])
    ending = b"\n" if body.endswith(b"\n") else b"\n\n"
    return f"From MAILER-DAEMON {_sent(entry).ctime()}\n{status}".encode() + body + ending
