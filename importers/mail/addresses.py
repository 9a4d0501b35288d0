"""A person as documents name one: "Name <address>", either half of which may be missing."""

import re

_PERSON = re.compile(r"(.*)<([^<>]*)>|([^\s<>@]+@[^\s<>]+)")


def person(name: str, address: str) -> str:
    return f"{name} <{address}>" if name and address and name != address else address or name


def split_person(text: str) -> tuple[str, str]:
    """The name and the address."""
    match = _PERSON.fullmatch(text)
    name, address = (match[1] or "", match[2] or match[3] or "") if match else (text, "")
    return name.strip(" \"'"), address


def person_key(text: str) -> str:
    """A person is known by the address, under whatever name."""
    name, address = split_person(text)
    return (address or name).casefold()
