"""Any number of distinct documents, with real phrases and a vocabulary that keeps growing.

Each is a draw of lines from a few neighbouring posts of one newsgroup. Some words are then
replaced by invented ones with a Zipf distribution, so that new words never stop coming.
"""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.harness import corpus, files_of

_SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")]
_WORDS_A_LINE = 11
# With these, distinct words grow a little faster than the square root of all words (Heaps' law).
_INVENTED_SHARE, _ZIPF, _COMMONEST_LEFT_OUT = 0.04, 1.6, 8000
_FILES_A_FOLDER = 1000


def texts(count: int, words: int, seed: int = 0) -> Iterator[str]:
    """About `words` words each."""
    return (text for *_, text in texts_by_group(count, words, seed))


def texts_by_group(count: int, words: int, seed: int = 0) -> Iterator[tuple[int, float, str]]:
    """Each with its newsgroup, and how far through that its lines begin."""
    rng, pools = np.random.default_rng(seed), _lines_by_group()
    for _ in range(count):
        pool = pools[group := int(rng.integers(len(pools)))]
        lines = max(round(words / _WORDS_A_LINE * rng.uniform(0.3, 1.7)), 1)
        picks = (start := int(rng.integers(len(pool)))) + rng.integers(40 * lines, size=lines)
        text = [word for pick in (picks % len(pool)).tolist() for word in pool[pick]]
        places = np.flatnonzero(rng.random(len(text)) < _INVENTED_SHARE).tolist()
        ranks = _COMMONEST_LEFT_OUT * (1 + rng.pareto(_ZIPF - 1, len(places)))
        for place, rank in zip(places, ranks.tolist(), strict=True):
            text[place] = _invented(int(rank))
        yield group, start / len(pool), " ".join(text)


def write_files(folder: Path, count: int, words: int, seed: int = 0) -> Path:
    for number, text in enumerate(texts(count, words, seed)):
        inner = folder / str(number // _FILES_A_FOLDER)
        inner.mkdir(parents=True, exist_ok=True)
        (inner / f"{seed}-{number}.txt").write_text(text, encoding="utf-8")
    return folder


def write_mailbox(path: Path, count: int, words: int) -> Path:
    """Every third message answers the one before it."""
    with path.open("w", encoding="utf-8", newline="\n") as mailbox:
        for number, text in enumerate(texts(count, words)):
            day = np.datetime64("2005-01-01") + number * 7000 // count
            head = [
                "From writer@example.org Sat Jan  1 10:00:00 2005",
                f"From: {_invented(number % 997 + 5000)}@example.org",
                f"Date: {day.item():%d %b %Y} 10:00:00 +0000",
                f"Subject: {' '.join(text.split()[:6])}",
                f"Message-ID: <{number}@example.org>",
                *([f"In-Reply-To: <{number - 1}@example.org>"] if number % 3 == 2 else []),
            ]
            body = text.replace("\n ", "\n").replace("From ", "from ")
            mailbox.write("\n".join([*head, "", body, "", ""]))
    return path


def _lines_by_group() -> list[list[list[str]]]:
    pools: dict[Path, list[list[str]]] = {}
    for path in files_of(corpus("20news")):
        body = path.read_bytes().decode("ascii", "ignore").partition("\n\n")[2]
        lines = (x.split() for x in body.splitlines() if x[:1].isalpha() and x.isprintable())
        whole = ([*line[:-1], f"{line[-1]}\n"] for line in lines if len(line) > 6)
        pools.setdefault(path.parent, []).extend(whole)
    return list(pools.values())


def _invented(rank: int) -> str:
    word = ""
    while rank:
        rank, digit = divmod(rank, len(_SYLLABLES))
        word += _SYLLABLES[digit]
    return word
