"""Writes an Outlook item as an RFC 822 message, so that all mail is read, and exported, one way.

Property numbers are those of [MS-OXPROPS].
"""

import base64
import email.header
import email.utils
import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from docgrove.importers.characters import code_page, decode, language_code_page, one_line
from docgrove.importers.formats.rtf import read_rtf
from docgrove.importers.mail import flags
from docgrove.importers.metadata import windows_time

_UNICODE = 0x1F
_SUBJECT, _TRANSPORT_HEADERS, _SENT, _DELIVERED, _CREATED = 0x37, 0x7D, 0x39, 0xE06, 0x3007
_BODY, _RTF_BODY, _HTML_BODY = 0x1000, 0x1009, 0x1013
_INTERNET_CODE_PAGE, _CODE_PAGE, _LANGUAGE = 0x3FDE, 0x3FFD, 0x3FF1
_IDS = {"Message-ID": 0x1035, "In-Reply-To": 0x1042, "References": 0x1039}
_SENDER_NAMES, _SENDER_ADDRESSES = (0x42, 0xC1A), (0x5D02, 0x5D01, 0x65, 0xC1F)
_NAMES, _ADDRESSES, _RECIPIENT_KIND = (0x3001,), (0x39FE, 0x3003), 0xC15
_RECIPIENT_FIELDS = {1: ("To", 0xE04), 2: ("Cc", 0xE03), 3: ("Bcc", 0xE02)}
_FILE_NAMES, _FILE_KIND = (0x3707, 0x3704, 0x3001), 0x370E
# The message's flags, its flag for follow-up, and the last thing that was done with it.
STATE = _FLAGS, _FOLLOW_UP, _LAST_VERB = 0xE07, 0x1090, 0x1081
_READ, _FLAGGED, _REPLIES = 1, 2, (102, 103)
_REPLACED = re.compile(r"(?i)content-|mime-version|(?:subject|(?:x-(?:mozilla-)?)?status)$")
_FIELD = re.compile(r"^([!-9;-~]+):.*(?:\n[ \t].*)*", re.MULTILINE)

# The type and the bytes of each property, by its number.
Properties = Mapping[int, tuple[int, bytes]]


@dataclass(frozen=True, slots=True)
class Attachment:
    properties: Properties
    # None if only Outlook can get at it: an OLE object, a link, or an item inside a data file.
    content: "bytes | Item | None"


@dataclass(frozen=True, slots=True)
class Item:
    properties: Properties
    recipients: Sequence[Properties]
    attachments: Sequence[Attachment]


def rfc822(item: Item) -> bytes:
    codec = _codec(item.properties)
    parts = [_body(item.properties, codec), *(_attachment(one, codec) for one in item.attachments)]
    head = "".join(f"{line}\n" for line in _headers(item, codec)).encode() + b"MIME-Version: 1.0\n"
    if len(parts) == 1:
        return head + parts[0]
    # The same item must give the same bytes each time.
    boundary = hashlib.sha256(b"".join(parts)).hexdigest()[:32].encode()
    head += b'Content-Type: multipart/mixed; boundary="%s"\n' % boundary
    body = b"".join(b"\n--%s\n%s" % (boundary, part) for part in parts)
    return head + body + b"\n--%s--\n" % boundary


def _bytes(properties: Properties, number: int) -> bytes:
    return properties.get(number, (0, b""))[1]


def _number(properties: Properties, number: int) -> int:
    return int.from_bytes(_bytes(properties, number)[:4], "little")


def _string(properties: Properties, codec: str, *numbers: int) -> str:
    """The first of these properties that is set."""
    for kind, data in (properties[number] for number in numbers if number in properties):
        text = (
            data.decode("utf-16-le", "replace")
            if kind == _UNICODE
            else decode(data.rstrip(b"\0"), codec)
        )
        if text := text.rstrip("\0"):
            return text
    return ""


def _codec(properties: Properties) -> str:
    """Of the strings that are not Unicode."""
    if page := _number(properties, _CODE_PAGE):
        return code_page(page)
    if language := _number(properties, _LANGUAGE):
        return language_code_page(language & 0xFFFF)
    page = _number(properties, _INTERNET_CODE_PAGE)
    return code_page(page) if 874 <= page <= 1258 else ""


def _headers(item: Item, codec: str) -> Iterator[str]:
    """The headers that it arrived with, and for the rest what Outlook knows."""
    properties = item.properties
    arrived = _string(properties, codec, _TRANSPORT_HEADERS).replace("\r", "").partition("\n\n")[0]
    kept = [field for field in _FIELD.finditer(arrived) if not _REPLACED.match(field[1])]
    yield from (field[0] for field in kept)
    # In a data file, a subject may start with 1 and the length of its prefix.
    subject = re.sub(r"(?s)^\x01.", "", _string(properties, codec, _SUBJECT))
    known = {
        "Subject": email.header.Header(one_line(subject)).encode(),
        "From": _person(properties, codec, _SENDER_NAMES, _SENDER_ADDRESSES),
        "Date": _date(properties),
        **{name: one_line(_string(properties, codec, number)) for name, number in _IDS.items()},
        **dict(_recipients(item, codec)),
        **(flags.as_headers(_flags(properties)) if _FLAGS in properties else {}),
    }
    present = {field[1].lower() for field in kept}
    yield from (
        f"{name}: {value}" for name, value in known.items() if value and name.lower() not in present
    )


def _flags(properties: Properties) -> str:
    state, follow_up, verb = (_number(properties, number) for number in STATE)
    return "F" * (follow_up == _FLAGGED) + "R" * (verb in _REPLIES) + "S" * (state & _READ)


def _recipients(item: Item, codec: str) -> Iterator[tuple[str, str]]:
    for kind, (field, shown) in _RECIPIENT_FIELDS.items():
        rows = [row for row in item.recipients if _number(row, _RECIPIENT_KIND) & 3 == kind]
        people = [_person(row, codec, _NAMES, _ADDRESSES) for row in rows]
        names = _string(item.properties, codec, shown).split(";")
        yield field, ",\n ".join(filter(None, people or [_mailbox(name, "") for name in names]))


def _person(
    properties: Properties, codec: str, names: Sequence[int], addresses: Sequence[int]
) -> str:
    # Exchange's own addresses, such as "/O=EXAMPLE/CN=ANN", mean nothing outside it.
    found = (one_line(_string(properties, codec, number)) for number in addresses)
    address = next((one for one in found if "@" in one and one.isascii()), "")
    return _mailbox(_string(properties, codec, *names), address)


def _mailbox(name: str, address: str) -> str:
    name = one_line(name)
    return email.utils.formataddr((name, address)) if name else address


def _date(properties: Properties) -> str:
    for number in (_SENT, _DELIVERED, _CREATED):
        if moment := windows_time(int.from_bytes(_bytes(properties, number)[:8], "little")):
            return email.utils.format_datetime(moment)
    return ""


def _body(properties: Properties, codec: str) -> bytes:
    text, kind = _string(properties, codec, _BODY), "plain"
    if not text.strip() and _HTML_BODY in properties:
        page = _number(properties, _INTERNET_CODE_PAGE)
        text, kind = _string(properties, code_page(page) if page else "", _HTML_BODY), "html"
    if not text.strip() and (packed := _bytes(properties, _RTF_BODY)):
        from compressed_rtf import decompress

        text, kind = read_rtf(decompress(packed)).text, "plain"
    return _encoded(f"Content-Type: text/{kind}; charset=utf-8\n", text.encode())


def _attachment(attachment: Attachment, codec: str) -> bytes:
    name = one_line(_string(attachment.properties, codec, *_FILE_NAMES))
    content = attachment.content
    if isinstance(content, Item):
        name = f"{name.removesuffix('.msg') or 'attachment'}.eml"
    disposition = (
        f"Content-Disposition: attachment; filename*={email.utils.encode_rfc2231(name, 'utf-8')}\n"
    )
    if content is None:
        return (
            f"Content-Type: message/external-body; access-type=x-outlook\n{disposition}\n".encode()
        )
    if isinstance(content, Item):
        return f"Content-Type: message/rfc822\n{disposition}\n".encode() + rfc822(content)
    kind = _string(attachment.properties, codec, _FILE_KIND)
    if kind.lower() == "multipart/signed":  # The whole signed message, headers and all.
        return content
    if not re.fullmatch(r"(?a)(?!multipart|message)\w+/[\w.+-]+", kind):
        kind = "application/octet-stream"
    return _encoded(f"Content-Type: {kind}\n{disposition}", content)


def _encoded(head: str, content: bytes) -> bytes:
    return f"{head}Content-Transfer-Encoding: base64\n\n".encode() + base64.encodebytes(content)
