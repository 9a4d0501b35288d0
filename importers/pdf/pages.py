"""The text of each page. PDFium is quick; pdfminer.six lays out vertical text."""

import ctypes
import itertools
import logging
import re
from io import IOBase
from typing import BinaryIO, cast

import pypdfium2.raw as pdfium
from pypdfium2 import PdfTextPage

_ARABIC = re.compile("[\u0600-\u06ff]+")
# PDFium has these in order already if the font gives each as one character.
_ARABIC_LIGATURE = re.compile("\u0644[\u0622\u0623\u0625\u0627]|\u0627?\u0644\u0644\u0647")
_HAN_OR_KANA = re.compile("[\u3040-\u30ff\u4e00-\u9fff]{8}")
_DIGITS_AFTER_WORD = re.compile(r"[0-9](?<=[^\W\d_]{3}[0-9])[0-9]{0,2}\b")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# TeX's bitmap fonts name their glyphs as Zapf Dingbats does, and are taken for it.
_DINGBAT = re.compile("[\u2700-\u27bf]")
_AS_DINGBATS = (
    "✦✧★✩✪✫✬✭✮✯✰✱✲✳✴✵✶✷✸✹✺✻✼✽✾✿❀❁❂❃❄❅❆❇❈❉❊❋●❍■❏❑▲▼◆❖P◗❘❙❚❯❱❲❳❨❩❬❭❪❫❴❵"
    "❛❜❝❞❡❢❣❤✐❥❦❧♠♥♦♣qrst✉✈✇①②③④⑤⑥⑦✏✑✕✖✛✜✢✣✤"
)
_AS_MEANT = str.maketrans(_AS_DINGBATS, "".join(map(chr, range(33, 127))) + "“”–—ﬀﬁﬂﬃﬄ")


def page_text(page: PdfTextPage) -> str:
    text = page.get_text_range()
    if not text.isascii():
        if _ARABIC.search(text):
            return _in_spoken_order(page)
        if 4 * len(_DINGBAT.findall(text)) > len(text):
            text = text.translate(_AS_MEANT)
    return _DIGITS_AFTER_WORD.sub(lambda digits: _raised_or_not(page, digits), text)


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
    settings = LAParams(detect_vertical=True)
    pages = extract_pages(cast(IOBase, file), page_numbers=numbers, laparams=settings)
    return [
        "".join(box.get_text() for box in page if isinstance(box, LTTextContainer))
        for page in pages
    ]


def character_at(page: PdfTextPage, position: int) -> int:
    """PDFium's number for the character at a position in the page's text."""
    return max(0, pdfium.FPDFText_GetCharIndexFromTextIndex(page, position))


def _raised_or_not(page: PdfTextPage, digits: re.Match[str]) -> str:
    """A footnote's mark is written as a superscript, so that it is no part of the word."""
    first = character_at(page, digits.start())
    is_raised = _origin(page, first)[1] > _origin(page, first - 1)[1] + 1
    is_upright = abs(pdfium.FPDFText_GetCharAngle(page, first)) < 0.1
    return digits[0].translate(_RAISED) if is_raised and is_upright else digits[0]


def _origin(page: PdfTextPage, character: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetCharOrigin(page, character, x, y)
    return x.value, y.value


def _in_spoken_order(page: PdfTextPage) -> str:
    """PDFium turns Arabic round letter by letter, even the letters of one glyph, such as لا."""
    chunks = []
    for _, glyph in itertools.groupby(range(page.count_chars()), lambda n: _origin(page, n)):
        letters = "".join(chr(pdfium.FPDFText_GetUnicode(page, n)) for n in glyph)
        is_right = _ARABIC_LIGATURE.fullmatch(letters)
        chunks.append(letters if is_right else _ARABIC.sub(lambda run: run[0][::-1], letters))
    return "".join(chunks)
