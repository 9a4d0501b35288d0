"""Takes a correspondent's spelling apart, and measures how alike two names are."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from rapidfuzz.distance import JaroWinkler

_ACCENTS = re.compile("[\u0300-\u036f]")
_ADDRESS = re.compile(r"<([^<>]*)>$|^([^\s<>]+@[^\s<>]+)$")
_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\svia\s.*|[^\s@]*@\S*")
_DOTTED_NAME = re.compile(r"[^\W\d_]+(?:[._]+[^\W\d_]+){1,2}")
_WORD = re.compile(r"[^\s.,;_'\"’“”-]+")
# Mail programs that cannot write "Müller" write "Mueller".
_SPELT_UMLAUT = re.compile("(?<=[aou])e")
_HONOURS = frozenset({"dr", "prof", "professor", "phd", "sir"})
# "Mr Curie" and "Mrs Curie" are two people, so these go only from before a whole name.
_COURTESIES = frozenset({"mr", "mrs", "ms", "miss", "mme", "herr", "frau"})
_ROLES = re.compile(
    "accounts?|admin(istrator)?|alerts?|billing|care|customers?|daemon|delivery|department|desk|"
    "do|help|info|list|mail(er)?|manager|news(letter)?|not?|notifications?|office|orders?|reply|"
    "sales|secretary|services?|staff|(sub)?system|support|team|tech(nical)?|the|unknown|user"
)


@dataclass(frozen=True, slots=True)
class Spelling:
    """One way in which a correspondent is written."""

    text: str
    name: str
    address: str
    # The name without case, accents or titles, given names first.
    words: tuple[str, ...]
    # Whether the words could tell one person from all others, as "Ada" and "Help Desk" cannot.
    personal: bool


def parse(text: str) -> Spelling:
    """Reads "Name <address>", either half of which may be missing."""
    found = _ADDRESS.search(text)
    address = (found[1] or found[2] or "").casefold() if found else ""
    name = (text[: found.start()] if found else text).strip(" \"'")
    if name.casefold() == address:
        name = ""
    mailbox = address.partition("@")[0]
    words = _words(name or (mailbox if _DOTTED_NAME.fullmatch(mailbox) else ""))
    personal = len(words) > 1 and not all(map(_ROLES.fullmatch, words))
    return Spelling(text, name, address, words, personal)


def plain_letters(text: str) -> str:
    """In lower case and without accents."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()


def monge_elkan(first: Sequence[str], second: Sequence[str]) -> float:
    """The mean, over the words of `first`, of each one's best Jaro-Winkler match in `second`."""
    best = (max(JaroWinkler.similarity(word, other) for other in second) for word in first)
    return sum(best) / len(first)


def shared_run(first: str, second: str) -> int:
    """The length of the longest common substring."""
    return SequenceMatcher(None, first, second, autojunk=False).find_longest_match().size


def _words(name: str) -> tuple[str, ...]:
    parts = [
        [word for word in _WORD.findall(part) if word not in _HONOURS]
        for part in _REMARK.sub(" ", plain_letters(name)).split(",")
    ]
    words = [word for part in [*parts[1:], parts[0]] for word in part]
    if len(words) > 2 and words[0] in _COURTESIES:
        del words[0]
    return tuple(word if _ROLES.fullmatch(word) else _SPELT_UMLAUT.sub("", word) for word in words)
