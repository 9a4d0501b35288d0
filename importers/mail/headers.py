"""What a message's headers say about it."""

import contextlib
import email.utils
import re

from docgrove.importers.characters import one_line
from docgrove.importers.dates import first_day
from docgrove.importers.document import Mail
from docgrove.importers.mail import flags
from docgrove.importers.mail.addresses import person
from docgrove.importers.mail.mime import Entity

_REPLY = r"re|aw|sv|vs|antw|odp|res|rif|r|ynt|отв|回复|回覆|答复|返信"
_FORWARD = r"fwd?|wg|tr|rv|enc|vb|doorst|pd|转发|轉寄|転送"
_COUNT_AND_COLON = r" ?(?:\[\d+\]|\(\d+\)|\^\d+)? ?[:：]"
_PREFIXES = re.compile(
    rf"(?:(?:{_REPLY}|{_FORWARD}){_COUNT_AND_COLON} ?|\[[^\]]{{1,40}}\] ?(?=\S))+", re.IGNORECASE
)
# What remains of earlier subjects and headers: "(was: Re: ...", and message ids.
_LEFTOVERS = re.compile(r"\b(?:was(?::? re)?|re|fwd):|<[^\s<>@]+@[^\s<>]+>", re.IGNORECASE)
_TAGS = r"(?:\[[^\]]{1,40}\] ?)*"
_IS_REPLY = re.compile(rf"{_TAGS}(?:{_REPLY}){_COUNT_AND_COLON}", re.IGNORECASE)
_IS_FORWARD = re.compile(rf"{_TAGS}\[?(?:{_FORWARD}){_COUNT_AND_COLON}", re.IGNORECASE)
_LIST_TAG = re.compile(rf"(?:(?:{_REPLY}){_COUNT_AND_COLON} ?)?\[([a-z][\w-]+)\] ", re.IGNORECASE)
_NO_SUBJECT = frozenset({"(no subject)", "no subject", "(none)", "<none>"})
_ID = re.compile(r"<([!-;=?-~]+)>")
# One mailbox of a list: commas inside quotes, comments and angle brackets do not end it.
_MAILBOX = re.compile(r'(?:[^,;"(<]+|"(?:[^"\\]|\\.){0,200}"|\([^()]*\)|<[^<>]*>|["(<])+')
_NAME_THEN_ADDRESS = re.compile(r"(.*)<([^<>]*)>")
_ADDRESS_THEN_NAME = re.compile(r"([^\s(]+) ?\((.*)\)")
_ROBOT = re.compile(
    r"\b(?:no[-_.]?reply|do[-_.]?not[-_.]?reply|newsletters?|notifications?|mailer-daemon"
    r"|receipts?|alerts?|orders?|billing|invoices?|shipping|confirm(?:ations?)?)"
    r"\b[^@ ]{0,40}@",
    re.IGNORECASE,
)
_CAMPAIGN_FIELDS = frozenset({"list-unsubscribe", "feedback-id", "x-campaign", "x-campaignid"})
_DISCUSSION_FIELDS = frozenset({"list-post", "mailing-list", "x-mailing-list", "x-beenthere"})
# Gmail lists a message's state among its labels.
_STATES = frozenset({"opened", "unread", "archived", "important", "starred"})
_LABEL = re.compile(r'"([^"]*)"|([^,"]+)')


def without_prefixes(subject: str) -> str:
    """Without the "Re:", "Fwd:" and list tags at its start."""
    prefixes = _PREFIXES.match(subject)
    return subject[prefixes.end() :] if prefixes else subject


def heading(subject: str) -> str:
    """The writer's own words in a subject."""
    subject = without_prefixes(subject)
    if ":" in subject or "<" in subject:
        subject = one_line(_LEFTOVERS.sub(" ", subject))
    subject = subject.removesuffix("(fwd)").rstrip()
    return "" if subject.lower() in _NO_SUBJECT else subject


def is_reply(subject: str) -> bool:
    return _IS_REPLY.match(subject) is not None


def is_forward(subject: str) -> bool:
    return subject.endswith("(fwd)") or _IS_FORWARD.match(subject) is not None


def people(message: Entity, field: str) -> tuple[str, ...]:
    """Each as "Name <address>". Names are decoded last, since they may hold commas."""
    found, surname = [], ""
    for mailbox in _MAILBOX.findall(message.fields.get(field, "")):
        mailbox = message.decoded(mailbox)
        if match := _NAME_THEN_ADDRESS.match(mailbox):
            name, address = match.groups()
        elif match := _ADDRESS_THEN_NAME.match(mailbox):
            address, name = match.groups()
        elif "@" in mailbox:
            name, address = "", mailbox
        else:
            # Half of an unquoted "Doe, Jane <jane@example.org>", or a name alone.
            found += [surname] if surname else []
            surname = "" if mailbox.endswith(":") else mailbox.strip('"')
            continue
        name = name.strip(" \"'").replace("\\", "")
        found.append(person(f"{surname}, {name}" if surname and name else surname or name, address))
        surname = ""
    return tuple(filter(None, [*found, surname]))


def date(message: Entity) -> str | None:
    """When it was written or, failing that, delivered."""
    written, received = (message.fields.get(field, "") for field in ("date", "received"))
    return moment(written) or moment(received.rpartition(";")[2]) or first_day(written)


def moment(value: str) -> str | None:
    """Of a date in the form that RFC 822 asks for, or near it."""
    with contextlib.suppress(ValueError, OverflowError, IndexError):
        parsed = email.utils.parsedate_to_datetime(value)
        if parsed.year < 1000:  # Programs that counted years from 1900.
            parsed = parsed.replace(year=parsed.year + 1900)
        return parsed.isoformat()
    return None


def facts(message: Entity, subject: str) -> tuple[Mail, str]:
    """And those of them that every copy shares: only the sender's own has the Bcc."""
    fields = message.fields
    own = fields.get("message-id", "")
    earlier = _ID.findall(fields.get("references", "") + fields.get("in-reply-to", ""))
    answers = bool(earlier) or is_reply(subject)
    to, cc, bcc = (people(message, name) if name in fields else () for name in ("to", "cc", "bcc"))
    labels = _labels(message.header("x-gmail-labels")) if "x-gmail-labels" in fields else []
    mail = Mail(
        (match[1] if (match := _ID.search(own)) else one_line(own)) or None,
        tuple(dict.fromkeys(earlier)),
        (*to, *cc, *bcc),
        answers,
        _mailing_list(message) or (None if to or cc or bcc else _archived_list(subject)),
        not answers and _is_bulk(fields),
        tuple(label for label in labels if label.lower() not in _STATES),
        flags.of_headers(fields, labels),
    )
    return mail, "\0".join((mail.message_id or "", subject, *to, *cc))


def _mailing_list(message: Entity) -> str | None:
    for field in ("list-id", "x-mailing-list", "mailing-list"):
        if field in message.fields:
            value = message.header(field)
            match = _ID.search(value) or re.search(r"([\w.+-]{1,64}@[\w.-]+)", value)
            return (match[1] if match else value).lower() or None
    return None


def _archived_list(subject: str) -> str | None:
    """Mailman's archives drop the recipients and the list's headers, and keep only its tag."""
    match = _LIST_TAG.match(subject)
    # One in capitals is a remark: "[PATCH]", "[FAQ]".
    return match[1].lower() if match and not match[1].isupper() else None


def _is_bulk(fields: dict[str, str]) -> bool:
    if _ROBOT.search(fields.get("from", "")):
        return True
    if fields.get("auto-submitted", "no").lower() != "no":
        return True
    if not _DISCUSSION_FIELDS.isdisjoint(fields) and fields.get("list-post", "")[:2] != "NO":
        return False
    precedence = fields.get("precedence", "").lower()
    return precedence in ("bulk", "junk") or not _CAMPAIGN_FIELDS.isdisjoint(fields)


def _labels(value: str) -> list[str]:
    names = ((quoted or bare).strip() for quoted, bare in _LABEL.findall(value))
    return list(filter(None, names))
