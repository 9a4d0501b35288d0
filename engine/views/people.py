"""Joins the spellings of one correspondent, and leaves them apart when in doubt.

Likeness alone never joins two names, since "Daniel" and "Daniela" are as alike as any slip of the
finger. It takes a shared address as well, or else names that agree word for word.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from rapidfuzz.distance import JaroWinkler

from docgrove.importers.mail.addresses import split_person

_ALIKE = 0.9
_MOST_NICKNAMES = 2
# An address that sends on behalf of whoever the name says.
_RELAY = re.compile(r"no.?reply|not.?reply|notif|invit|bounce|\svia\s", re.IGNORECASE)
_ACCENTS = re.compile("[\u0300-\u036f]")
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


Pair = tuple[Spelling, Spelling]


def join_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """Gives each spelling the name of its person. No two people get the same name."""
    spellings = [_spelling(text) for text in sorted(sorted(counts), key=lambda text: -counts[text])]
    leaders = {spelling.text: spelling.text for spelling in spellings}

    def leader(text: str) -> str:
        while leaders[text] != text:
            leaders[text] = leaders[leaders[text]]
            text = leaders[text]
        return text

    for at_address in _grouped(spellings, lambda spelling: spelling.address):
        for first, second in _same_owner(at_address):
            leaders[leader(second.text)] = leader(first.text)
    for first, second in _same_name(spellings):
        leaders[leader(second.text)] = leader(first.text)
    return _named(_grouped(spellings, lambda spelling: leader(spelling.text)))


def _grouped(
    spellings: Iterable[Spelling], key: Callable[[Spelling], Hashable]
) -> list[list[Spelling]]:
    """Less those whose key is empty."""
    groups = defaultdict(list)
    for spelling in spellings:
        if value := key(spelling):
            groups[value].append(spelling)
    return list(groups.values())


def _same_owner(spellings: list[Spelling]) -> Iterator[Pair]:
    """The spellings at one address are one person's, unless several people write from it."""
    for alike in _grouped(spellings, lambda spelling: (spelling.words or spelling.name,)):
        yield from ((alike[0], other) for other in alike[1:])
    if len(spellings) == 1 or any(_RELAY.search(spelling.text) for spelling in spellings):
        return
    named = [spelling for spelling in spellings if spelling.personal and spelling.name]
    agreeing = [other for other in named if _could_be_one(named[0].words, other.words)]
    nicknames = {spelling.words for spelling in spellings if len(spelling.words) == 1}
    shared = len(agreeing) < len(named) or len(nicknames) > _MOST_NICKNAMES
    first_named = next((spelling for spelling in spellings if spelling.name), None)
    if first_named and not first_named.personal:
        # A list or an office, which the bare address stands for too.
        yield from ((first_named, bare) for bare in spellings if not bare.name)
    joined = agreeing if shared else spellings
    yield from ((joined[0], other) for other in joined[1:])


def _could_be_one(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    """Allows for slips, swapped or extra words, initials, and "Bob" for "Robert"."""
    if max(monge_elkan(first, second), monge_elkan(second, first)) >= _ALIKE:
        return True
    short, long = sorted((first[0], second[0]), key=len)
    familiar = short[0] == long[0] or shared_run(short, long) > len(short) / 2
    return familiar and first[-1] == second[-1]


def _same_name(spellings: list[Spelling]) -> Iterator[Pair]:
    """Joins across addresses, and the authors of files, who have none."""
    whole = [spelling for spelling in spellings if _is_whole(spelling)]
    authors = [spelling for spelling in spellings if not spelling.address]
    named_authors = [author for author in authors if author.personal]
    candidates = [
        *_grouped(whole, lambda spelling: spelling.words),
        *_grouped(authors, lambda spelling: spelling.words),
        # A name may be short for another only where no other address argues against it.
        *_grouped(whole, lambda one: (one.words[0], one.words[-1], one.address.partition("@")[0])),
        *_grouped(named_authors, lambda author: (author.words[0][0], author.words[-1])),
    ]
    for alike in candidates:
        if len(alike) > 1 and _shorten_one_name({spelling.words for spelling in alike}):
            yield from ((alike[0], other) for other in alike[1:])


def _shorten_one_name(names: set[tuple[str, ...]]) -> bool:
    """True of "Ada Lovelace" and "A. K. Lovelace", until "Ada B. Lovelace" turns up."""
    for given in zip_longest(*(name[:-1] for name in names), fillvalue=""):
        fullest = max(given, key=len)
        if not set(given) <= {fullest, fullest[0], ""}:
            return False
    return True


def _named(people: list[list[Spelling]]) -> dict[str, str]:
    shown = [max(person, key=_presentable) for person in people]
    uses = Counter(spelling.name for spelling in shown)
    return {
        spelling.text: best.name if best.name and uses[best.name] == 1 else best.text
        for best, person in zip(shown, people, strict=True)
        for spelling in person
    }


def _presentable(spelling: Spelling) -> tuple[bool, ...]:
    name = spelling.name
    return bool(name), spelling.personal, _is_whole(spelling), "," not in name, not name.islower()


def _is_whole(spelling: Spelling) -> bool:
    return spelling.personal and min(len(spelling.words[0]), len(spelling.words[-1])) > 1


def _spelling(text: str) -> Spelling:
    name, address = split_person(text)
    address = address.casefold()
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
