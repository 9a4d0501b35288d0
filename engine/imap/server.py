"""A connection to a mail server: the few commands that Docgrove sends, and their failures in words.

CLOSE and a bare EXPUNGE are never sent, since both purge whatever the user has marked as deleted.
"""

import imaplib
import re
import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

from imapclient import IMAPClient, SocketTimeout
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError, ProtocolError

from docgrove.engine.imap import logins
from docgrove.engine.imap.addresses import Account
from docgrove.engine.records import Login
from docgrove.engine.runtime.errors import AccountError, PasswordWanted, ServerUnreachable

# RFC 7162, 4 asks for command lines under 8,192 bytes, and a UID may take eleven.
UIDS_AT_ONCE = 500

_TIMEOUT = SocketTimeout(connect=15, read=60)
_BYTES_AT_ONCE = 8 << 20
# Maildir's letter for each of SEARCH's keys, in the order that a name has them.
_FLAGS = {"D": "DRAFT", "F": "FLAGGED", "R": "ANSWERED", "S": "SEEN", "T": "DELETED"}
_LOST = (OSError, IMAPClientAbortError, ProtocolError)

# SEARCH answers in one line, and Python's own limit is reached at about 140,000 messages.
imaplib._MAXLINE = 64 << 20  # type: ignore[attr-defined]


class Refused(AccountError):
    """The server said no to one command. The connection can still be used."""


class RemoteFolder(NamedTuple):
    name: str
    # From the top down, without the prefix that some servers put before every name.
    levels: list[str]
    # In lower case: "\\noselect", or a special use (RFC 6154) such as "\\trash".
    attributes: frozenset[str]


class FolderStatus(NamedTuple):
    uidvalidity: int
    uidnext: int
    messages: int
    # Rises with every change of a flag (RFC 7162). 0 if the server does not count them.
    highestmodseq: int


class Message(NamedTuple):
    uid: int
    content: bytes
    received: datetime | None


@contextmanager
def connect(account: Account, login: Login) -> Iterator["Server"]:
    if reason := logins.refusal(account.host):
        raise AccountError(reason)
    context = _tls_context(login.ca_file)
    password = logins.password(account, login)
    with _open(account, context) as client:
        # Otherwise every line is offered to the log, the one with the password too.
        client._imap.debug = 0
        client.normalise_times = False
        server = Server(client, account)
        server.log_in(password)
        yield server


class Server:
    def __init__(self, client: IMAPClient, account: Account) -> None:
        self._client = client
        self._account = account
        # What begins the name of each of the user's folders, and what parts its levels.
        self.prefix = self.separator = ""

    def log_in(self, password: str) -> None:
        client, account = self._client, self._account
        with self._asking():
            try:
                # LOGIN cannot carry letters outside ASCII.
                if client.has_capability("AUTH=PLAIN"):
                    client.plain_login(account.user, password)
                else:
                    client.login(account.user, password)
            except LoginError as error:
                if isinstance(error.__context__, _LOST):
                    raise error.__context__ from None
                raise PasswordWanted(
                    f"{account.host} did not accept the password for {account.user}. "
                    f"{logins.advice(account.host) or f'It said: {_words(error)}.'}"
                ) from None

    def can(self, capability: str) -> bool:
        with self._asking():
            return self._client.has_capability(capability)

    def folders(self) -> list[RemoteFolder]:
        with self._asking():
            listed = self._client.list_folders()
            self.separator = next((mark.decode() for _, mark, _ in listed if mark), "")
            if self.can("NAMESPACE") and (personal := self._client.namespace().personal):
                self.prefix = personal[0][0]
        folders = []
        for attributes, mark, name in listed:
            own = "INBOX" if name.upper() == "INBOX" else name.removeprefix(self.prefix)
            levels = list(filter(None, own.split(mark.decode()) if mark else [own]))
            lowered = frozenset(one.decode().lower() for one in attributes)
            folders.append(RemoteFolder(name, levels or [name], lowered))
        return folders

    def create(self, levels: Sequence[str]) -> str:
        """Gives the new folder's name. Call `folders` first."""
        separator = self.separator
        own = (level.replace(separator, "_") if separator else level for level in levels)
        name = self.prefix + (separator or " ").join(own)
        with self._asking():
            self._client.create_folder(name)
            # Most mail programs show only the folders that are subscribed.
            self._client.subscribe_folder(name)
        return name

    def status(self, folder: str) -> FolderStatus:
        items = [field.upper() for field in FolderStatus._fields]
        with self._asking():
            told = self._client.folder_status(
                folder, items if self.can("CONDSTORE") else items[:-1]
            )
        return FolderStatus(*(told.get(item.encode(), 0) for item in items))

    def examine(self, folder: str) -> int:
        """Opens it so that nothing in it can change, and gives its UIDVALIDITY."""
        with self._asking():
            return self._client.select_folder(folder, readonly=True)[b"UIDVALIDITY"]

    def select(self, folder: str) -> int:
        """Opens it for moving messages out, and gives its UIDVALIDITY."""
        with self._asking():
            try:
                return self._client.select_folder(folder)[b"UIDVALIDITY"]
            except IMAPClient.ReadOnlyError as error:
                # Or imaplib would refuse every later command, for having been told so.
                self._client._imap.response("READ-ONLY")
                raise Refused(f"{folder} is read-only") from error

    def search(self, *criteria: str) -> list[int]:
        with self._asking():
            return sorted(self._client.search(criteria))

    def flags(self) -> dict[int, str]:
        """Of every message in the open folder. Six searches are parsed far sooner than a FETCH."""
        flags = dict.fromkeys(self.search("ALL"), "")
        for letter, key in _FLAGS.items() if flags else ():
            for uid in flags.keys() & self.search(key):
                flags[uid] += letter
        return flags

    def messages(self, uids: Sequence[int]) -> Iterator[Message]:
        """Those that the server still has, and is willing to hand over."""
        for start in range(0, len(uids), UIDS_AT_ONCE):
            batch: list[int] = []
            size = 0
            for uid, told in self._fetch(uids[start : start + UIDS_AT_ONCE], "RFC822.SIZE").items():
                batch.append(uid)
                size += told.get(b"RFC822.SIZE") or 0
                if size > _BYTES_AT_ONCE:
                    yield from self._download(batch)
                    batch, size = [], 0
            yield from self._download(batch)

    def transfer(self, uids: Sequence[int], target: str) -> tuple[int, dict[int, int]] | None:
        """Moves them or, without MOVE, copies them. Gives any COPYUID: validity, and new UIDs."""
        client = self._client
        with self._asking():
            client._imap.response("COPYUID")
            (client.move if self.can("MOVE") else client.copy)(uids, target)
            codes = [code.decode().split() for code in client._imap.response("COPYUID")[1] if code]
        if not (codes and self.can("UIDPLUS")):
            return None
        pairs = (zip(_uid_set(old), _uid_set(new), strict=False) for _, old, new in codes)
        return int(codes[0][0]), dict(one for code in pairs for one in code)

    def expunge(self, uids: Sequence[int]) -> None:
        """Those alone, which takes UIDPLUS."""
        if uids:
            with self._asking():
                self._client.delete_messages(uids, silent=True)
                self._client.uid_expunge(uids)

    def _download(self, uids: Sequence[int]) -> Iterator[Message]:
        for uid, told in self._fetch(uids, "BODY.PEEK[]", "INTERNALDATE").items():
            if isinstance(content := told.get(b"BODY[]"), bytes):
                yield Message(uid, content, told.get(b"INTERNALDATE"))

    def _fetch(self, uids: Sequence[int], *items: str) -> dict[int, dict]:
        try:
            with self._asking():
                return self._client.fetch(uids, items)
        except Refused:
            # One damaged message must not hold back the others.
            if len(uids) == 1:
                return {}
            half = len(uids) // 2
            return self._fetch(uids[:half], *items) | self._fetch(uids[half:], *items)

    @contextmanager
    def _asking(self) -> Iterator[None]:
        host = self._account.host
        try:
            yield
        except _LOST as error:
            raise AccountError(
                f"The connection to {host} was lost. No mail is lost: try again."
            ) from error
        except IMAPClientError as error:
            raise Refused(f"{host} said: {_words(error)}") from error
        except (ValueError, KeyError) as error:
            raise AccountError(f"{host} gave an answer that Docgrove cannot read.") from error


def _tls_context(ca_file: str | None) -> ssl.SSLContext:
    try:
        if ca_file:
            context = ssl.create_default_context(cafile=ca_file)
            # From Python 3.13 it would refuse most certificates that people make themselves.
            context.verify_flags &= ~ssl.VERIFY_X509_STRICT
            return context
    except OSError as error:
        raise AccountError(f"{ca_file} is missing, or holds no certificate as PEM.") from error
    import truststore

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _open(account: Account, context: ssl.SSLContext) -> IMAPClient:
    where = f"{account.host}, port {account.port},"
    try:
        return IMAPClient(account.host, account.port, ssl_context=context, timeout=_TIMEOUT)
    except ssl.SSLCertVerificationError as error:
        raise AccountError(
            f"The certificate of {account.host} cannot be trusted, so no password was sent: "
            f"{error.verify_message.rstrip('.')}. If the server is your own, add the account "
            "with its certificate file."
        ) from error
    except ssl.SSLError as error:
        raise AccountError(f"{where} does not answer over TLS. IMAP's port is 993.") from error
    except (OSError, UnicodeError, IMAPClientError) as error:
        cause = getattr(error, "strerror", None) or _words(error)
        raise ServerUnreachable(f"{where} cannot be reached: {cause}.") from error


def _uid_set(text: str) -> Iterator[int]:
    """RFC 4315, 4: a range may be written either way round."""
    for run in text.split(","):
        ends = [int(end) for end in run.split(":")]
        yield from range(min(ends), max(ends) + 1)


def _words(error: Exception) -> str:
    """The server's own, without the command's name, the response code and Dovecot's timing."""
    return re.sub(r"^\w+ failed: |^b'|'$|\[[A-Z-]+\] | \([\d. +]+ secs\)", "", str(error)).rstrip(
        "."
    )
