import random
import unicodedata

import pytest

from docgrove.engine.text.corpus import Zone, unpack
from docgrove.engine.text.tokens import tokenise
from docgrove.engine.text.words import WORD
from docgrove.importers.document import Document

PIECES = ["cat", "C++", "C#", "Müller", "Mu\u0308ller", "図書館", "ﬁne", "42", *"_-+#.,(“’"]
GAPS = ["", " ", " ", "\n", "\n\n", "\t", "\u00a0", "\u3000"]


def own_tokens(*texts):
    documents = [Document(title="Title", text=text, format="txt") for text in texts]
    tokens = tokenise(documents, [""] * len(texts))
    for start, end in zip(tokens.offsets, tokens.offsets[1:], strict=False):
        words, zones = unpack(tokens.packed[start:end])
        yield [tokens.words[word] for word in words[zones == Zone.OWN]]


@pytest.mark.parametrize("seed", range(5))
def test_the_words_are_those_of_a_plain_scan(seed):
    rng = random.Random(seed)
    texts = [
        "".join(rng.choice(PIECES) + rng.choice(GAPS) for _ in range(rng.randrange(30)))
        for _ in range(40)
    ]
    for text, tokens in zip(texts, own_tokens(*texts), strict=True):
        scanned = [unicodedata.normalize("NFKC", word) for word in WORD.findall(text)]
        assert [token for token in tokens if token] == scanned


def test_punctuation_and_paragraphs_part_phrases_but_line_ends_do_not():
    (tokens,) = own_tokens("ice\nhockey... (on)\n\ntonight\tlive")
    assert tokens == ["ice", "hockey", "", "on", "", "tonight", "", "live", ""]


def test_addresses_are_not_among_the_writers_words():
    (tokens,) = own_tokens("Ask ana.b@example.org or see https://example.org/cats today")
    assert [token for token in tokens if token] == ["Ask", "or", "see", "today"]
