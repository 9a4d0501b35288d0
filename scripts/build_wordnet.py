"""Builds resources/wordnet.npz, the compact table that engine/ontology/wordnet.py reads.

    python scripts/build_wordnet.py /usr/share/wordnet

The folder holds WordNet 3.0's database files: Debian's `wordnet-base`, or the unpacked
corpora/wordnet of conda-forge's `nltk_data`.
"""

import io
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

import nltk
import numpy as np
from nltk.corpus.reader.wordnet import WordNetCorpusReader

RESOURCES = Path(__file__).parents[1] / "resources"
PARTS_OF_SPEECH = "nvar"
LEXICOGRAPHER_FILES = 45


class Reader(WordNetCorpusReader):
    """NLTK's reader, without the two files that Debian leaves out."""

    def open(self, file: str) -> Any:
        if file == "lexnames":
            return io.StringIO("".join(f"{n} {n} 0\n" for n in range(LEXICOGRAPHER_FILES)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        return None


def open_wordnet(folder: Path) -> Reader:
    # NLTK reads only from folders on its data path.
    nltk.data.path.append(str(folder))
    with warnings.catch_warnings(action="ignore"):
        return Reader(str(folder), None)


def build(folder: Path) -> dict[str, Any]:
    reader = open_wordnet(folder)
    # In order of name, which is how NLTK breaks ties between common hypernyms.
    nouns = sorted(reader.all_synsets("n"))
    lemmas = lemmas_by_word(reader)
    words = sorted(lemmas)
    senses = [lemmas[word]["n"] for word in words]
    links = {
        "senses": [[lemma.synset() for lemma in each] for each in senses],
        "hypernyms": [noun.hypernyms() + noun.instance_hypernyms() for noun in nouns],
    }
    number = {noun: index for index, noun in enumerate(nouns)}
    table = {
        "words": packed(words),
        "names": packed("\t".join(map(spaced, noun.lemma_names())) for noun in nouns),
        "irregular": packed(irregular_forms(folder)),
        "uses": np.array([uses(lemmas[word]) for word in words], dtype=np.uint16),
        "sense_uses": np.array([lemma.count() for each in senses for lemma in each], np.uint16),
        "kinds": np.array([int(noun.lexname()) for noun in nouns], dtype=np.uint8),
        "instances": np.array([bool(noun.instance_hypernyms()) for noun in nouns]),
    }
    for name, rows in links.items():
        if name != "senses":
            rows = [sorted(set(row)) for row in rows]
        table[f"{name}_sizes"] = np.array([len(row) for row in rows], dtype=np.uint8)
        table[name] = np.array([number[noun] for row in rows for noun in row], dtype=np.int32)
    return table


def lemmas_by_word(reader: Reader) -> dict[str, dict[str, list[Any]]]:
    """Every noun, and the single words of other parts of speech. Commonest sense first."""
    found: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for part in PARTS_OF_SPEECH:
        for name in reader.all_lemma_names(part):
            if part == "n" or name.isalpha():
                by_synset = {lemma.synset(): lemma for lemma in reader.lemmas(name, part)}
                found[spaced(name)][part] += by_synset.values()
    return found


def uses(lemmas: dict[str, list[Any]]) -> list[int]:
    """How often the word is each part of speech in the tagged corpus, plus one a sense."""
    return [sum(lemma.count() + 1 for lemma in lemmas[part]) for part in PARTS_OF_SPEECH]


def irregular_forms(folder: Path) -> Iterator[str]:
    for part, name in enumerate(["noun", "verb", "adj", "adv"]):
        for line in (folder / f"{name}.exc").read_text(encoding="utf-8").splitlines():
            form, base = map(spaced, line.split()[:2])
            yield f"{part}{form}\t{base}"


def licence(folder: Path) -> str:
    with (folder / "data.noun").open(encoding="utf-8") as file:
        numbered: Sequence[str] = list(takewhile(lambda line: line.startswith("  "), file))
    return "".join(" ".join(line.split()[1:]) + "\n" for line in numbered)


def spaced(name: str) -> str:
    return name.replace("_", " ")


def packed(lines: Iterable[str]) -> Any:
    return np.frombuffer("\n".join(lines).encode(), dtype=np.uint8)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    source = Path(sys.argv[1]).resolve()
    np.savez_compressed(RESOURCES / "wordnet.npz", **build(source))
    (RESOURCES / "wordnet-LICENSE.txt").write_text(licence(source), encoding="utf-8")
