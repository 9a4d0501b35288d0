"""The structure of an RFC 822 message.

The standard library's parser goes line by line, which is most of the cost of reading mail, and
cannot give back an attached message byte for byte. So the message is cut up here, and the standard
library decodes the pieces.
"""

import binascii
import contextlib
import email.errors
import email.header
import email.message
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from docgrove.importers import limits
from docgrove.importers.characters import decode, one_line
from docgrove.importers.source import Unreadable, check_nesting

_BLANK_LINE = re.compile(rb"\n\r?\n")
_FIELD = re.compile(r"\n([!-9;-~]+)[ \t]?:[ \t]*(.*(?:\n[ \t].*)*)")
_REWRITTEN = re.compile(
    rb"\n(?:status|x-status|x-keywords|x-uid|x-imap(?:base)?|x-mozilla-[a-z2]+|x-gmail-labels"
    rb"|x-evolution[a-z-]*|content-length|lines):.*(?:\n[ \t].*)*",
    re.IGNORECASE,
)
_NOT_BASE64 = re.compile(rb"[^A-Za-z0-9+/]+")
# Mail programs name a character set, and then use the larger one that Windows has.
_SUPERSETS = {
    **dict.fromkeys(("iso-8859-1", "latin1"), "cp1252"),
    **dict.fromkeys(("gb2312", "gbk"), "gb18030"),
    **dict.fromkeys(("ks_c_5601-1987", "euc-kr"), "cp949"),
    "shift_jis": "cp932",
}
# Programs put these labels on UTF-8, which text that really is in one of them never passes for.
_OFTEN_UNTRUE = ("ascii", "us-ascii", "iso-8859-", "latin", "windows-125")


@dataclass(slots=True)
class Entity:
    """A message, or one part of it."""

    # By lower-case name, with each byte as one character.
    fields: dict[str, str]
    body: bytes

    @property
    def kind(self) -> str:
        kind = self.fields.get("content-type", "").partition(";")[0].strip().lower()
        return kind.split()[0] if "/" in kind else "text/plain"

    def header(self, name: str) -> str:
        value = self.fields.get(name)
        return _decode_header(value, self) if value else ""

    def parameter(self, name: str) -> str:
        """A parameter of Content-Type that is plain ASCII."""
        pattern = rf'(?i)[;\s]{name}\s*=\s*(?:"([^"]*)"|([^\s;]+))'
        match = re.search(pattern, self.fields.get("content-type", ""))
        return (match[1] or match[2] or "") if match else ""

    def file_name(self) -> str:
        message = email.message.Message()
        for field in ("content-type", "content-disposition"):
            if "name" in self.fields.get(field, "").lower():
                message[field] = self.fields[field].replace("\n", "")
        if any("*=" in value for value in message.values()):
            return one_line(message.get_filename(""))
        return _decode_header(message.get_filename(""), self)

    def content(self) -> bytes:
        encoding = self.fields.get("content-transfer-encoding", "").lower()
        if "printable" in encoding:
            return binascii.a2b_qp(self.body)
        if "base64" in encoding:
            try:
                return binascii.a2b_base64(self.body)
            except binascii.Error:  # Cut short: keep what there is.
                letters = _NOT_BASE64.sub(b"", self.body)
                return binascii.a2b_base64(letters[: len(letters) // 4 * 4])
        return self.body

    def text(self) -> str:
        charset = self.parameter("charset") if "content-type" in self.fields else ""
        return labelled_text(self.content(), charset)

    def parts(self, depth: int) -> Iterator["Entity"]:
        check_nesting(depth, limits.MIME_NESTING)
        boundary = b"\n--" + self.parameter("boundary").encode("latin-1")
        chunks = (b"\n" + self.body).split(boundary)
        starts = [n for n in range(1, len(chunks)) if _ends_boundary(chunks[n])]
        if not starts:
            yield Entity({}, self.body)
        for start, end in zip(starts, [*starts[1:], None], strict=False):
            if not chunks[start].startswith(b"--"):
                raw = boundary.join(chunks[start:end])
                yield parse(raw.partition(b"\n")[2].removesuffix(b"\r"))


def _ends_boundary(chunk: bytes) -> bool:
    """One boundary may be the start of another."""
    return chunk[:80].partition(b"\n")[0].strip() in (b"", b"--")


def split(raw: bytes) -> tuple[bytes, bytes]:
    """The header block, which starts with a line end, and the body."""
    if raw.startswith((b"\n", b"\r\n")):
        return b"", raw.partition(b"\n")[2]
    blank = _BLANK_LINE.search(raw)
    head, body = (raw[: blank.start()], raw[blank.end() :]) if blank else (raw.rstrip(), b"")
    return b"\n" + head.replace(b"\r", b""), body


def parse(raw: bytes) -> Entity:
    return entity(*split(raw))


def entity(head: bytes, body: bytes) -> Entity:
    block = head.decode("latin-1")
    found = _FIELD.findall(block)
    # The first of two fields with one name wins.
    fields = {name.lower(): value for name, value in reversed(found)}
    if head and not (found and block.endswith(found[-1][1])):
        # No blank line came before the body.
        end = max((match.end() for match in _FIELD.finditer(block)), default=0)
        body = head[end + 1 :] + b"\n\n" + body
    return Entity(fields, body)


def digest(head: bytes, body: bytes) -> bytes:
    """The same for a message wherever it is kept, and however it has been flagged."""
    if b"\r" in body:
        body = body.replace(b"\r\n", b"\n")
    return hashlib.sha256(_REWRITTEN.sub(b"", head) + b"\n\n" + body.rstrip()).digest()[:16]


def labelled_text(data: bytes, charset: str) -> str:
    """Text by its MIME label, which is often missing, unknown or untrue."""
    charset = charset.lower() or "ascii"
    codecs = ["utf-8"] if charset.startswith(_OFTEN_UNTRUE) else []
    if b"\x1b$" not in data:  # ISO-2022-JP passes for ASCII.
        for codec in (*codecs, _SUPERSETS.get(charset, charset)):
            with contextlib.suppress(LookupError, ValueError):
                return data.decode(codec)
    try:
        return decode(data)
    except Unreadable:
        return data.decode("cp1252", "replace")


def _decode_header(value: str, owner: Entity) -> str:
    if not value.isascii() or "\x1b" in value:
        raw = value.encode("latin-1", "replace")
        is_utf8 = raw.decode(errors="ignore").encode() == raw  # RFC 6532
        value = labelled_text(raw, "utf-8" if is_utf8 else owner.parameter("charset"))
    if "=?" in value:
        value = _ENCODED_WORDS.sub(_decode_words, value)
    return one_line(value)


_ENCODED_WORD = r"=\?[^?\s]+\?[bqBQ]\?[^?]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?:\s*{_ENCODED_WORD})*")


def _decode_words(match: re.Match[str]) -> str:
    try:
        chunks = email.header.decode_header(match[0].replace("\n", ""))
    except (email.errors.HeaderParseError, UnicodeError):
        return match[0]
    return "".join(
        chunk if isinstance(chunk, str) else labelled_text(chunk, (label or "").partition("*")[0])
        for chunk, label in chunks
    )
