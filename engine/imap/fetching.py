"""Brings a mirror in line with its server, and changes nothing there.

Nothing leaves the mirror until all that is new has arrived. So a message that has moved, or got
another UID, is always in it somewhere, wherever the connection is cut.
"""

import os
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import unquote

from docgrove.engine.imap.addresses import CUR, MessageName, file_name
from docgrove.engine.imap.mirror import Mirror, digest_of, is_left_out
from docgrove.engine.imap.server import FolderStatus, Refused, RemoteFolder, Server
from docgrove.engine.ingest.sources import is_within
from docgrove.engine.records import Source
from docgrove.engine.runtime.progress import Progress, Step

_SPAM_OR_TRASH = {"\\junk", "\\trash"}
# These hold no mail, or only show what lies in other folders.
_NOT_FETCHED = {"\\noselect", "\\nonexistent", "\\flagged", "\\important"}
_SPECIAL = {"\\all", "\\drafts", "\\sent", *_SPAM_OR_TRASH}
_REPORT_EVERY = 50


class Fetch:
    def __init__(
        self, server: Server, mirror: Mirror, removed: Collection[str], progress: Progress
    ) -> None:
        """`removed` are the paths that the user took out of the library."""
        self._server = server
        self._mirror = mirror
        self._removed = removed
        self._progress = progress
        self._stage = f"Fetching mail from {mirror.account.host}"
        self._done = self._total = 0
        self._obsolete: dict[str, list[MessageName]] = {}
        self._notices: list[str] = []

    def run(self, source: Source) -> list[str]:
        """Gives what the user should be told."""
        mirror = self._mirror
        wanted = self._list_folders(source)
        changed = self._changed([f for f in wanted if not is_within(mirror.path(f), self._removed)])
        for folder, status in changed.items():
            self._total += max(status.messages - len(mirror.files(folder)), 0)
        whole = [folder for folder in changed if self._update(folder)]
        for folder, messages in self._obsolete.items():
            mirror.delete(folder, messages)
        # A disk that ignores case may list a folder in another than it was given.
        kept = set(map(str.casefold, wanted))
        for folder in mirror.folders():
            if folder.casefold() not in kept:
                self._drop(folder)
        mirror.state.names = {folder: mirror.state.names[folder] for folder in wanted}
        synced = {f: was for f, was in mirror.state.synced.items() if f in wanted.keys() - changed}
        mirror.state.synced = synced | {f: self._signature(f, changed[f]) for f in whole}
        mirror.save()
        return self._notices

    def _list_folders(self, source: Source) -> dict[str, RemoteFolder]:
        mirror, listed = self._mirror, self._server.folders()
        unwanted = [one.levels for one in listed if one.attributes & _SPAM_OR_TRASH]

        def is_wanted(one: RemoteFolder) -> bool:
            is_trash = any(one.levels[: len(above)] == above for above in unwanted)
            return not (
                one.attributes & _NOT_FETCHED
                or (is_trash and not source.spam_and_trash)
                or is_left_out(one.levels, source)
            )

        wanted = {
            mirror.folder_named(one.name, one.levels): one for one in filter(is_wanted, listed)
        }
        unread = (one for one in listed if not (is_wanted(one) or "\\noselect" in one.attributes))
        mirror.state.unread = ["/".join(map(file_name, one.levels)) for one in unread]
        mirror.state.prefix, mirror.state.separator = self._server.prefix, self._server.separator
        mirror.state.special = [f for f, one in wanted.items() if one.attributes & _SPECIAL]
        mirror.save()
        return wanted

    def _changed(self, folders: list[str]) -> dict[str, FolderStatus]:
        state, changed = self._mirror.state, {}
        for folder in folders:
            self._progress.check()
            try:
                status = self._server.status(state.names[folder])
            except Refused as refusal:
                self._pass_over(folder, refusal)
                continue
            signature = self._signature(folder, status)
            if not status.highestmodseq or signature != state.synced.get(folder):
                changed[folder] = status
        return changed

    def _signature(self, folder: str, status: FolderStatus) -> list[int]:
        return [*status, len(self._mirror.files(folder))]

    def _update(self, folder: str) -> bool:
        """Tells whether the mirror now has all of it."""
        mirror, server = self._mirror, self._server
        self._report()
        try:
            uidvalidity = server.examine(mirror.state.names[folder])
            flags = server.flags()
        except Refused as refusal:
            self._pass_over(folder, refusal)
            return False
        mirror.make(folder)
        missing = sorted(flags.keys() - self._compare(folder, uidvalidity, flags))
        left = set(missing)
        for uid, content, received in server.messages(missing):
            name = MessageName(digest_of(content), uidvalidity, uid, flags[uid])
            mirror.write(mirror.path(folder, name), content, received)
            left.remove(uid)
            self._done += 1
            if self._done % _REPORT_EVERY == 0:
                self._report()
        if left and (withheld := left.intersection(server.search("ALL"))):
            self._notices.append(
                f"{mirror.account.host} withheld {len(withheld):,} of the messages in "
                f"{unquote(folder)}. The next sync asks for them again."
            )
            # One of them may be here under its earlier number.
            obsolete = self._obsolete[folder]
            self._obsolete[folder] = [one for one in obsolete if one.uidvalidity == uidvalidity]
            return False
        return True

    def _compare(self, folder: str, uidvalidity: int, flags: dict[int, str]) -> set[int]:
        """Renames the files whose flags have changed. Gives the UIDs that need no fetching."""
        mirror, present = self._mirror, set()
        obsolete = self._obsolete[folder] = []
        for message in mirror.messages(folder):
            if message.uidvalidity != uidvalidity or message.uid not in flags:
                obsolete.append(message)
                continue
            path = mirror.path(folder, message)
            if path not in self._removed:
                if not os.path.getsize(path):
                    os.unlink(path)
                    continue
                if message.flags != flags[message.uid]:
                    os.replace(
                        path, mirror.path(folder, message._replace(flags=flags[message.uid]))
                    )
            present.add(message.uid)
        if any(message.uidvalidity != uidvalidity for message in obsolete):
            self._notices.append(
                f"{mirror.account.host} has numbered {unquote(folder)} anew (its UIDVALIDITY "
                "changed), so it was fetched again. Your groups and edits are kept."
            )
        return present

    def _drop(self, folder: str) -> None:
        """A folder that only holds others stays."""
        self._mirror.delete(folder, self._mirror.messages(folder))
        for path in (os.path.join(self._mirror.path(folder), CUR), self._mirror.path(folder)):
            with suppress(OSError):
                os.rmdir(path)

    def _pass_over(self, folder: str, refusal: Refused) -> None:
        self._notices.append(
            f"{unquote(folder)} could not be opened, and is kept as it was. {refusal}."
        )

    def _report(self) -> None:
        self._progress.report(Step(self._stage, self._done, max(self._total, self._done)))
