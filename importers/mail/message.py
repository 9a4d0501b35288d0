"""Reads one RFC 822 message: its own text, and then its attachments."""

import base64
import contextlib
import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from docgrove.importers import limits
from docgrove.importers.characters import clean
from docgrove.importers.clutter import Rule, is_spam_or_trash
from docgrove.importers.document import Document, Options, merged
from docgrove.importers.formats.ics import read_calendar
from docgrove.importers.mail import headers, mime, tnef
from docgrove.importers.mail.asides import asides, has_quote
from docgrove.importers.mail.mime import Entity
from docgrove.importers.source import (
    TNEF,
    Evidence,
    Format,
    Member,
    Source,
    Unreadable,
    check_nesting,
    unread,
)
from docgrove.importers.webpage import mail_text

_ENCRYPTED = "protected by a password or key: this part of the message is encrypted"
_NOT_STORED = "unsupported: only its mail program can get at this part of the message"
# Parts that are for mail programs, not for people.
_MACHINERY = re.compile(
    r"signature|application/(?:pgp-(?:encrypted|keys)|applefile)|rfc822-headers"
)
# Parts that are worth finding, but are neither the message nor documents of their own.
_SMALL_PRINT = re.compile(r"delivery-status|disposition-notification|vcard")
_CARD_MARKUP = re.compile(r"(?im)^(?:begin|end|version|prodid|photo|logo|key|x-)\b.*(?:\n .*)*\n?")
_NOT_PROSE = re.compile(
    r"(?:application|audio|font|image|message|model|video)/"
    r"|text/(?:calendar|csv|rfc822|rtf|xml)"
)
_ENRICHED_COMMAND = re.compile(r"<param>[^<]*</param>|</?[\w-]{1,60}>|(?<=<)<")
_PAGE_START = re.compile(
    r"\s*<(?:!doctype|!--|\?xml|html|head|body|meta|style|table|div|p)\b", re.I
)
_END_TAG = re.compile(r"</(?:html|body|style|table|td|div|p|span|font|a)>", re.IGNORECASE)
_UUENCODED = re.compile(r"(?m)^begin [0-7]{3,4} (.+)\n(?:[ -`]{1,90}\n)+\n?end$")
_LINK = re.compile(r"(?:https?://|mailto:|cid:)\S+")
# Chinese, Japanese and Korean go by pairs of letters, and a line may end anywhere in them.
_CJK = "\u3040-\ud7a3"
_CJK_BREAK = re.compile(rf"(?<=[{_CJK}])\n(?=[{_CJK}])")
_WORD = re.compile(rf"(?=([{_CJK}]{{2}}))|([^\W_{_CJK}]+)")
_TNEF_STARTS = (TNEF, base64.b64encode(TNEF)[:5])
_BINARY = re.compile(rb"[\x00-\x08]")
_EXTENSIONS = {"message/rfc822": "eml", "text/plain": "txt", "text/calendar": "ics"}
# Below this, a picture in a message is a logo, a button or a tracking dot.
_LOGO_BYTES = 30_000
# A plain version that is shorter than this, and speaks of HTML, only points to the other one.
_POINTER_LENGTH = 120
# The share of the HTML version's words that the plain one must have to stand for it.
_SAME_WORDS = 0.75


def converted_format(
    recognises: Callable[[Source], bool], as_rfc822: Callable[[Source], bytes]
) -> Format:
    """The format of a message that is not stored as RFC 822."""

    def read(source: Source) -> Iterator[Document | Member]:
        return read_message(as_rfc822(source), source.options)

    return Format(Evidence.SIGNATURE, recognises, read, as_rfc822=as_rfc822)


def read_message(
    raw: bytes, options: Options, flags: str | None = None
) -> Iterator[Document | Member]:
    """Any `flags` that are kept outside the message overrule those in its headers."""
    head, body = mime.split(raw)
    message = mime.entity(head, body)
    if not raw.strip():
        raise Unreadable("no text in this message")
    if message.fields.keys().isdisjoint(("from", "subject")) and _BINARY.search(raw, 0, 4096):
        raise Unreadable("damaged: this message has no readable headers")
    subject = message.header("subject")
    mail, envelope = headers.facts(message, subject)
    if mail.labels and not options.spam_and_trash and any(map(is_spam_or_trash, mail.labels)):
        raise Unreadable(Rule.SPAM_OR_TRASH)
    reader = _BodyReader()
    text = reader.text(message, 0)
    set_aside = asides(text, mail.is_reply, headers.is_forward(subject))
    if mail.references and subject and not (headers.is_reply(subject) or has_quote(text)):
        mail = replace(mail, is_reply=False)  # Reply may only have saved typing the address.
    more = _lines_not_in(text, reader.other_texts)
    if more and text.strip():
        whole = f"{text}\n\n{more}"
        text, set_aside = whole, merged([*set_aside, (len(text), len(whole))])
    elif more:
        text = more
    heading, authors = headers.heading(subject), headers.people(message, "from")
    date, key = headers.date(message), None
    written = (date or "") if "date" in message.fields else ""
    if mail.message_id or written:
        key = _key("\0".join((envelope, written, *authors, text)).encode(), *reader.files)
    mail = replace(mail, key=key, flags=mail.flags if flags is None else flags)
    yield Document(
        title=subject if heading else "",
        text=text,
        format="email",
        heading=heading,
        authors=authors,
        date=date,
        asides=set_aside,
        mail=mail,
        digest=mime.digest(head, body),
    )
    yield from reader.attached


def _key(*contents: bytes) -> bytes:
    """Mailboxes differ in their line ends, and in how they quote a line that starts "From "."""
    digest = hashlib.sha256()
    for content in contents:
        digest.update(content.translate(None, b" \t\r\n>") + b"\0")
    return digest.digest()[:16]


@dataclass(slots=True)
class _BodyReader:
    """Goes through the parts of one message, and collects what is not its body."""

    attached: list[Member] = field(default_factory=list)
    # The versions that were not chosen, invitations and visiting cards.
    other_texts: list[str] = field(default_factory=list)
    # What is attached, still encoded.
    files: list[bytes] = field(default_factory=list)

    def text(self, part: Entity, depth: int) -> str:
        """The text that a mail program would show."""
        check_nesting(depth, limits.MIME_NESTING)
        kind = part.kind
        if kind.startswith("multipart/"):
            return self._multipart(part, depth)
        if kind == "message/external-body" or is_stub(part):
            self.attached.append(unread(_base_name(part.file_name()) or "attachment", _NOT_STORED))
        elif _SMALL_PRINT.search(kind):
            self.other_texts.append(_CARD_MARKUP.sub("", part.text()))
        elif not part.body.startswith(_TNEF_STARTS) and _is_shown(part, depth):
            return self._without_files(_shown_text(part))
        else:
            return self._attach(part, depth)
        return ""

    def _multipart(self, whole: Entity, depth: int) -> str:
        if whole.kind == "multipart/encrypted":
            self.attached.append(unread("body", _ENCRYPTED))
            self.files.append(whole.body)
            return ""
        are_versions = whole.kind == "multipart/alternative"
        texts: list[str] = []
        for part in whole.parts(depth):
            if whole.kind == "multipart/digest":
                part.fields.setdefault("content-type", "message/rfc822")
            if are_versions and part.kind == "text/calendar":
                self.other_texts.append(read_calendar(part.text()).text)
            elif text := self.text(part, depth + 1):
                if texts and part.body.startswith(_TNEF_STARTS):
                    text = self._better(texts.pop(), text)
                texts.append(text)
        if not are_versions or len(texts) < 2:
            return "\n\n".join(texts)
        self.other_texts += texts[1:-1]
        return self._better(texts[0], texts[-1])

    def _better(self, plain: str, rich: str) -> str:
        """The plain version marks its quotes best, but may be a mere notice, or raw markup."""
        words = _words(rich)
        if words and len(plain) < _POINTER_LENGTH and "HTML" in plain:
            return rich
        if _END_TAG.search(plain) and not _END_TAG.search(rich):
            plain = clean(mail_text(plain))
        if len(words & _words(plain)) >= _SAME_WORDS * len(words):
            plain, rich = rich, plain
        self.other_texts.append(plain)
        return rich

    def _attach(self, part: Entity, depth: int) -> str:
        """A file becomes a member. A wrapper around the message itself gives its text."""
        kind, name = part.kind, part.file_name()
        # A damaged wrapper stays an attachment, and is reported when it is read as one.
        with contextlib.suppress(Exception):
            if part.body.startswith(_TNEF_STARTS):
                return self.text(mime.parse(tnef.as_rfc822(part.content())), depth + 1)
            if name.lower() == "smime.p7m" or ("pkcs7-mime" in kind and not name):
                if signed := mime.signed_content(part.content()):
                    return self.text(mime.parse(signed), depth + 1)
                self.attached.append(unread("smime.p7m", _ENCRYPTED))
                return ""
        is_logo = kind.startswith("image/") and len(part.body) <= _LOGO_BYTES
        if part.body.strip() and not (is_logo or _MACHINERY.search(kind)):
            name = _base_name(name) or f"attachment.{_EXTENSIONS.get(kind, kind.partition('/')[2])}"
            self.attached.append(Member(name, part.content))
            self.files.append(part.body)
        return ""

    def _without_files(self, text: str) -> str:
        """Before MIME, files and encrypted text were pasted into the body."""
        if "\n-----BEGIN PGP MESSAGE-----" in f"\n{text}":
            self.attached.append(unread("body", _ENCRYPTED))
        if "\nend" not in text:
            return text
        for block in _UUENCODED.finditer(text):
            self.files.append(block[0].encode())
            load = partial(mime.uudecoded, self.files[-1])
            self.attached.append(Member(_base_name(block[1]), load))
        return _UUENCODED.sub("", text)


def is_stub(part: Entity) -> bool:
    """Whether Apple Mail keeps this part apart from its message, or has not fetched it."""
    return "x-apple-content-length" in part.fields and not part.body.strip()


def _shown_text(part: Entity) -> str:
    text, kind = part.text(), part.kind
    if kind == "text/html" or (_PAGE_START.match(text) and _END_TAG.search(text)):
        return clean(mail_text(text))
    if kind in ("text/enriched", "text/richtext"):
        return _ENRICHED_COMMAND.sub("", text)
    # RFC 3676: with DelSp, a line may end in the middle of a word.
    if "content-type" in part.fields and part.parameter("delsp").lower() == "yes":
        return re.sub(r"(?<!\n--) \n(?![>\n])", "", text)
    return text


def _words(text: str) -> set[str]:
    text = _CJK_BREAK.sub("", _LINK.sub("", text)).lower()
    return {pair or word for pair, word in _WORD.findall(text)}


def _lines_not_in(text: str, others: list[str]) -> str:
    """The lines of `others` that have a word which search would not find in `text`."""
    known = _words(text) if others else set()
    lines = (line for other in others if not _words(other) <= known for line in other.split("\n"))
    return "\n".join(line for line in lines if not _words(line) <= known)


def _is_shown(part: Entity, depth: int) -> bool:
    """RFC 2046 has an unknown kind of text shown as plain text."""
    if part.kind in ("text/plain", "text/html"):
        return not (depth and _is_file(part))
    return not (_NOT_PROSE.match(part.kind) or _is_file(part) or part.parameter("name"))


def _is_file(part: Entity) -> bool:
    disposition = part.fields.get("content-disposition", "").lower()
    return disposition.startswith("attachment") or "filename" in disposition


def _base_name(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2]
