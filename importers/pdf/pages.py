"""The text of each page. PDFium is quick; pdfminer.six lays out vertical text."""

import ctypes
import itertools
import logging
import re
from typing import BinaryIO

import pypdfium2.raw as pdfium
from pypdfium2 import PdfTextPage

_ARABIC = re.compile("[\u0600-\u06ff]")
_HAN_OR_KANA = re.compile("[\u3040-\u30ff\u4e00-\u9fff]{8}")
# TeX's bitmap fonts name their glyphs as Zapf Dingbats does, and are taken for it.
_DINGBAT = re.compile("[\u2700-\u27bf]")
_AS_DINGBATS = (
    "✦✧★✩✪✫✬✭✮✯✰✱✲✳✴✵✶✷✸✹✺✻✼✽✾✿❀❁❂❃❄❅❆❇❈❉❊❋●❍■❏❑▲▼◆❖P◗❘❙❚❯❱❲❳❨❩❬❭❪❫❴❵"
    "❛❜❝❞❡❢❣❤✐❥❦❧♠♥♦♣qrst✉✈✇①②③④⑤⑥⑦✏✑✕✖✛✜✢✣✤"
)
_AS_MEANT = str.maketrans(_AS_DINGBATS, "".join(map(chr, range(33, 127))) + "“”–—ﬀﬁﬂﬃﬄ")


def page_text(page: PdfTextPage) -> str:
    text = page.get_text_range()
    if _ARABIC.search(text):
        return _in_spoken_order(page)
    return text.translate(_AS_MEANT) if 4 * len(_DINGBAT.findall(text)) > len(text) else text


def is_vertical(page: PdfTextPage, text: str) -> bool:
    """Whether it is Chinese or Japanese in columns, which PDFium reads from the wrong side."""
    run = _HAN_OR_KANA.search(text)
    if run is None:
        return False
    first = character_at(page, run.start())
    (left, top), (right, bottom) = _origin(page, first), _origin(page, first + 7)
    is_upright = abs(pdfium.FPDFText_GetCharAngle(page, first)) < 0.1
    return is_upright and top - bottom > 4 * abs(right - left)


def laid_out(file: BinaryIO, numbers: list[int]) -> list[str]:
    """The text of these pages, by pdfminer.six's analysis of their layout."""
    from pdfminer.high_level import extract_pages
    from pdfminer.layout import LAParams, LTTextContainer

    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    pages = extract_pages(file, page_numbers=numbers, laparams=LAParams(detect_vertical=True))
    return [
        "".join(box.get_text() for box in page if isinstance(box, LTTextContainer))
        for page in pages
    ]


def character_at(page: PdfTextPage, position: int) -> int:
    """PDFium's number for the character at a position in the page's text."""
    return max(0, pdfium.FPDFText_GetCharIndexFromTextIndex(page, position))


def _origin(page: PdfTextPage, character: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetCharOrigin(page, character, x, y)
    return x.value, y.value


def _in_spoken_order(page: PdfTextPage) -> str:
    """PDFium turns Arabic round letter by letter, even the letters of one glyph, such as لا."""
    chunks = []
    for _, glyph in itertools.groupby(range(page.count_chars()), lambda n: _origin(page, n)):
        letters = "".join(chr(pdfium.FPDFText_GetUnicode(page, n)) for n in glyph)
        chunks.append(re.sub("[\u0600-\u06ff]+", lambda run: run[0][::-1], letters))
    return "".join(chunks)
