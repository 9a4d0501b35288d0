"""The structure of an RFC 822 message.

The standard library's parser cannot give back an attached message byte for byte, and goes line by
line through every attachment, which `benchmarks.mail` shows to slow an import noticeably. So the
message is cut up here, and the standard library decodes the pieces.
"""

import binascii
import email.errors
import email.header
import email.message
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, islice, takewhile
from typing import cast

from docgrove.importers import limits
from docgrove.importers.characters import decode, one_line
from docgrove.importers.source import check_nesting

_BLANK_LINE = re.compile(rb"\n\r?\n")
_FIELD = re.compile(r"\n([!-9;-~]+)[ \t]?:[ \t]*(.*(?:\n[ \t].*)*)")
_NO_FIELD = re.compile(r"\n(?![ \t]|(?!--)[!-9;-~]+[ \t]?:)")
# The names of fields that programs write, and those that the head of a typed memo has as well.
PROGRAM_FIELD = (
    r"(?:x|content|list|nntp|resent|dkim|arc)-[\w-]+|mime-version|message-id|received|return-path"
    r"|delivered-to|(?:in-)?reply-to|references|newsgroups|path|lines|organization|user-agent"
)
TYPED_FIELD = "from|to|cc|bcc|subject|date"
_MAIL_FIELD = re.compile(f"{PROGRAM_FIELD}|{TYPED_FIELD}")
_ANY_BOUNDARY = re.compile(rb"\n--\S.{0,200}?(?= *\r?\n(?:content-|\r?\n))", re.IGNORECASE)
_REWRITTEN = re.compile(
    rb"\n(?:status|x-status|x-keywords|x-uid|x-imap(?:base)?|x-mozilla-[a-z2]+|x-gmail-labels"
    rb"|x-evolution[a-z-]*|content-length|lines):.*(?:\n[ \t].*)*",
    re.IGNORECASE,
)
_NOT_BASE64 = re.compile(rb"[^A-Za-z0-9+/]+")
_ENCODED_WORD = r"=\?[^?\s]+\?[bqBQ]\?[^?]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?:\s*{_ENCODED_WORD})*")
# In ASN.1: the tag of a string of bytes, and the identifiers of two kinds of content.
_OCTETS = 4
_DATA, _SIGNED_DATA = (bytes.fromhex(f"2a864886f70d0107{last}") for last in ("01", "02"))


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
        return self.decoded(self.fields.get(name, ""))

    def decoded(self, value: str) -> str:
        """Text from one of its fields, as a line."""
        if not value.isascii() or "\x1b" in value:
            raw = value.encode("latin-1", "replace")
            is_utf8 = raw.decode(errors="ignore").encode() == raw  # RFC 6532
            value = decode(raw, "utf-8" if is_utf8 else self.parameter("charset"))
        return one_line(_ENCODED_WORDS.sub(_decode_words, value) if "=?" in value else value)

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
        return self.decoded(message.get_filename(""))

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
        return uudecoded(self.body) if "uue" in encoding else self.body

    def text(self) -> str:
        charset = self.parameter("charset") if "content-type" in self.fields else ""
        return decode(self.content(), charset)

    def parts(self, depth: int) -> Iterator["Entity"]:
        check_nesting(depth, limits.MIME_NESTING)
        body = b"\n" + self.body
        boundary = b"\n--" + self.parameter("boundary").replace("\n", "").encode("latin-1")
        # A header may be folded badly, or have lost its boundary.
        is_lost = boundary == b"\n--" or boundary not in body
        if is_lost and (used := _ANY_BOUNDARY.search(body)):
            boundary = used[0]
        chunks = body.split(boundary)
        starts = [n for n in range(1, len(chunks)) if _ends_boundary(chunks[n])]
        if not starts:
            yield Entity({}, self.body)
        elif is_lost or chunks[starts[0]].startswith(b"--"):
            yield Entity({}, boundary.join(chunks[: starts[0]]).strip())
        for start, end in zip(starts, [*starts[1:], None], strict=False):
            if not chunks[start].startswith(b"--"):
                raw = boundary.join(chunks[start:end]).partition(b"\n")[2].removesuffix(b"\r")
                part = parse(raw)
                # Without the blank line above it, an opening "Note: ..." passes for a field.
                is_text = part.fields and not any(map(_MAIL_FIELD.fullmatch, part.fields))
                yield Entity({}, raw) if is_text else part


def uudecoded(block: bytes) -> bytes:
    message = email.message.Message()
    message["content-transfer-encoding"] = "x-uuencode"
    message.set_payload(block.decode("ascii", "surrogateescape"))
    return cast(bytes, message.get_payload(decode=True))


def signed_content(data: bytes) -> bytes | None:
    """What S/MIME wraps in its signature (RFC 5652, 5.1), or None if that is encrypted."""
    values = _asn1_values(data)
    if next(values)[1] != _SIGNED_DATA:
        return None
    rest = islice(dropwhile(lambda value: value[1] != _DATA, values), 1, None)
    return b"".join(chunk for _, chunk in takewhile(lambda value: value[0] == _OCTETS, rest))


def _asn1_values(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each tag and value, however nested. pyasn1 and asn1 trip on a signer's open lengths."""
    at = 0
    while at + 1 < len(data):
        tag, length, at = data[at], data[at + 1], at + 2
        if length > 127:  # The rest of it says how many bytes the length takes.
            length, at = int.from_bytes(data[at : at + length - 128]), at + length - 128
        if not tag & 32:  # It is not made of other values.
            yield tag, data[at : at + length]
            at += length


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
    if stray := _NO_FIELD.search(block):
        end = _end_of_fields(block, stray.start())
        if end < len(block):
            block, body = block[:end], head[end + 1 :] + b"\n\n" + body
    # The first of two fields with one name wins.
    return Entity({name.lower(): value for name, value in reversed(_FIELD.findall(block))}, body)


def _end_of_fields(block: str, stray: int) -> int:
    """A line that is no field starts the body, unless fields of the message still follow it."""
    above = {name.lower() for name, _ in _FIELD.findall(block, 0, stray)}
    below = _FIELD.finditer(block.partition("\n--")[0], stray)
    ends = (
        one.end()
        for one in below
        if _MAIL_FIELD.fullmatch(name := one[1].lower()) and name not in above
    )
    return max(ends, default=stray)


def digest(head: bytes, body: bytes) -> bytes:
    """The same for a message wherever it is kept, and however it has been flagged."""
    if b"\r" in body:
        body = body.replace(b"\r\n", b"\n")
    return hashlib.sha256(_REWRITTEN.sub(b"", head) + b"\n\n" + body.rstrip()).digest()[:16]


def _decode_words(match: re.Match[str]) -> str:
    try:
        chunks = email.header.decode_header(match[0].replace("\n", ""))
    except (email.errors.HeaderParseError, UnicodeError):
        return match[0]
    return "".join(
        chunk if isinstance(chunk, str) else decode(chunk, label or "") for chunk, label in chunks
    )
