"""Reads one RFC 822 message: its own text, and then its attachments."""

import base64
import contextlib
import re
from collections.abc import Iterator

from docgrove.importers.characters import clean
from docgrove.importers.clutter import is_spam_or_trash
from docgrove.importers.document import Document, Options
from docgrove.importers.mail import headers, mime
from docgrove.importers.mail.asides import asides
from docgrove.importers.mail.mime import Entity
from docgrove.importers.source import TNEF, Member, Unreadable

# Parts that are for mail programs, not for people.
_MACHINERY = re.compile(
    r"signature|application/(?:pgp-|applefile)|delivery-status|disposition-notification"
    r"|rfc822-headers|external-body|vcard"
)
_NOT_PROSE = re.compile(
    r"(?:application|audio|font|image|message|model|video)/"
    r"|text/(?:calendar|csv|rfc822|rtf|xml|(?:x-)?vcard)"
)
_ENRICHED_COMMAND = re.compile(r"<param>[^<]*</param>|</?[\w-]{1,60}>|(?<=<)<")
_TNEF_STARTS = (TNEF, base64.b64encode(TNEF)[:5])
_BINARY = re.compile(rb"[\x00-\x08]")
_EXTENSIONS = {"message/rfc822": "eml", "text/plain": "txt", "text/calendar": "ics"}
# Below this, a picture in a message is a logo, a button or a tracking dot.
_LOGO_BYTES = 30_000


def read_message(raw: bytes, options: Options) -> Iterator[Document | Member]:
    head, body = mime.split(raw)
    message = mime.entity(head, body)
    if not raw.strip():
        raise Unreadable("no text in this message")
    if message.fields.keys().isdisjoint(("from", "subject")) and _BINARY.search(raw, 0, 4096):
        raise Unreadable("damaged: this message has no readable headers")
    subject = message.header("subject")
    mail = headers.facts(message, subject)
    if mail.labels and not options.spam_and_trash and any(map(is_spam_or_trash, mail.labels)):
        return
    attached: list[Entity] = []
    text = _body(message, attached, 0)
    if attached:
        wrapped, attached = _unwrapped(attached)
        text = _fuller(text, wrapped)
    text = clean(text)
    heading = headers.heading(subject)
    yield Document(
        title=subject if heading else "",
        text=text,
        format="email",
        heading=heading,
        authors=headers.people(message, "from"),
        date=headers.date(message),
        asides=asides(text, mail.is_reply, headers.is_forward(subject)),
        mail=mail,
        digest=mime.digest(head, body),
    )
    for part in attached:
        if _is_wanted(part, options):
            extension = _EXTENSIONS.get(part.kind) or part.kind.partition("/")[2]
            yield Member(_base_name(part.file_name()) or f"attachment.{extension}", part.content)


def from_tnef(data: bytes) -> bytes:
    """What a winmail.dat holds, as an RFC 822 message."""
    from docgrove.importers.mail import outlook, tnef

    return outlook.rfc822(tnef.item(data))


def _unwrapped(parts: list[Entity]) -> tuple[str, list[Entity]]:
    """The text of a winmail.dat among the parts, and the parts with its files in its place."""
    text, attached = "", list[Entity]()
    for part in parts:
        if part.body.startswith(_TNEF_STARTS):
            # A damaged one stays an attachment, and is reported when it is read as one.
            with contextlib.suppress(Exception):
                text += _body(mime.parse(from_tnef(part.content())), attached, 1)
                continue
        attached.append(part)
    return text, attached


def _body(part: Entity, attached: list[Entity], depth: int) -> str:
    """The text that a mail program would show. The other parts are put in `attached`."""
    kind = part.kind
    if kind.startswith("multipart/"):
        return _multipart_body(part, attached, depth)
    if not _is_shown(part, depth):
        attached.append(part)
        return ""
    if kind == "text/html":
        from docgrove.importers.webpage import mail_text

        return mail_text(part.text())
    if kind in ("text/enriched", "text/richtext"):
        return _ENRICHED_COMMAND.sub("", part.text())
    if "content-type" in part.fields and part.parameter("format").lower() == "flowed":
        return _unflowed(part)
    return part.text()


def _multipart_body(whole: Entity, attached: list[Entity], depth: int) -> str:
    parts = list(whole.parts(depth))
    if whole.kind == "multipart/digest":
        for part in parts:
            part.fields.setdefault("content-type", "message/rfc822")
    if whole.kind != "multipart/alternative":
        return "\n\n".join(filter(None, (_body(part, attached, depth + 1) for part in parts)))
    # The plain version is quicker to read and marks its quotes, but may only say "see the HTML".
    best = ""
    for part in parts:
        if part.kind != "text/calendar" and (len(best) < 400 or part.kind != "text/html"):
            best = _fuller(best, _body(part, attached, depth + 1))
    return best


def _fuller(plain: str, other: str) -> str:
    return other if len(other.strip()) > 2 * len(plain.strip()) else plain


def _unflowed(part: Entity) -> str:
    """RFC 3676: with DelSp, a line may end in the middle of a word."""
    text = part.text()
    if part.parameter("delsp").lower() == "yes":
        return re.sub(r"(?<!\n--) \r?\n(?![>\r\n])", "", text)
    return text


def _is_shown(part: Entity, depth: int) -> bool:
    """RFC 2046 has an unknown kind of text shown as plain text."""
    if part.kind in ("text/plain", "text/html"):
        return not (depth and _is_file(part))
    return not (_NOT_PROSE.match(part.kind) or _is_file(part) or part.parameter("name"))


def _is_file(part: Entity) -> bool:
    disposition = part.fields.get("content-disposition", "").lower()
    return disposition.startswith("attachment") or "filename" in disposition


def _is_wanted(part: Entity, options: Options) -> bool:
    if _MACHINERY.search(part.kind) or not part.body.strip():
        return False
    if part.kind.startswith("image/"):
        return options.images and len(part.body) > _LOGO_BYTES
    return True


def _base_name(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2]
