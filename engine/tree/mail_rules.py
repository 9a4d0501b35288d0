"""The rules that a message suggests: all from its sender, or all on its mailing list."""

from typing import NamedTuple

from docgrove.engine.records import Entry
from docgrove.importers.mail.addresses import split_person


class MailRule(NamedTuple):
    # "sender" or "list".
    kind: str
    name: str
    query: str


def mail_rules(entry: Entry) -> list[MailRule]:
    """Less one that no query could spell."""
    sender = entry.authors[0] if entry.authors and entry.format == "email" else ""
    named = (
        ("sender", "from", split_person(sender)[1].lower()),
        ("list", "list", entry.mailing_list),
    )
    return [
        MailRule(kind, name, f'{field}:"{name}"')
        for kind, field, name in named
        if name and '"' not in name
    ]
