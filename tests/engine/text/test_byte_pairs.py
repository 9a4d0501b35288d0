import random
from itertools import pairwise

import numpy as np

from docgrove.engine.text.byte_pairs import BytePairEncoding

MERGES = [("b", "b"), ("a", "b"), ("▁", "a"), ("bb", "a"), ("ab", "ab"), ("a", "a"), ("▁", "ab")]
PIECES = [*range(256), "▁", "a", "b", *map("".join, MERGES)]


def one_merge_at_a_time(text):
    marked = text and "▁" + text.replace(" ", "▁")
    pieces = [piece for each in marked for piece in (each if each in PIECES else each.encode())]
    while found := [(MERGES.index(p), at) for at, p in enumerate(pairwise(pieces)) if p in MERGES]:
        _, at = min(found)
        pieces[at : at + 2] = [pieces[at] + pieces[at + 1]]
    return pieces


def test_merging_all_texts_at_once_agrees_with_the_plain_algorithm():
    encoding = BytePairEncoding(
        np.array([(ord(character), PIECES.index(character)) for character in "▁ab"]),
        np.arange(256),
        np.array([[PIECES.index(piece) for piece in (a, b, a + b)] for a, b in MERGES]).T,
    )
    chance = random.Random(0)
    texts = ["".join(chance.choices("aaabbb é", k=chance.randrange(14))) for _ in range(500)]
    rows, pieces = encoding.encode(texts)
    for row, text in enumerate(texts):
        assert [PIECES[piece] for piece in pieces[rows == row]] == one_merge_at_a_time(text)
