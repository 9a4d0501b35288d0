"""What PDFium finds on one page: its text, its largest type, and whether it needs OCR."""

import ctypes
import itertools
import math
import re
import zlib
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfImage, PdfPage, PdfTextPage

from docgrove.importers import limits
from docgrove.importers.titles import is_logo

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
_LETTER_SPACED = re.compile(r" [^\W\d_](?: [^\W\d_]){2,}(?![^\W_])")
_LONE_LETTER = re.compile(r"(?<![\w.'’])[^\W\d_]")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_LINE = re.compile(r"[^\r\n]+")
_WORD = re.compile(r"(?<= )\S{2,}")
_LETTERS = re.compile(r"[^\W\d_]{2}")
# A journal may set its own name, or the kind of article, larger than the title.
_MASTHEAD = re.compile(
    r"arxiv:|(?:the )?(?:\w+ )?(?:journal|proceedings|transactions) o[fn]\b|www\.|https?:"
    r"|(?:(?:original|research|review) )?(?:article|paper)s?$|open access$|draft$|preprint$",
    re.IGNORECASE,
)
_PHRASE = re.compile(r"(?i:^(?:an?|the|how|why|what|towards?) )| (?:an?|the|in|for|to|with|it|on) ")
_MOST_LINES = 150
_LETTERHEAD_LENGTH = 600
_SMALLEST_TYPE = 2
# Sizes that are only estimated are told apart in steps of this ratio.
_BITMAP_SIZES = 1.2
_LONGEST_TITLE = 300
# How much of a page pictures must cover to make it a scan, by the most characters typed on it.
# Signing services, courts and fax machines stamp a scan with a few lines.
_SCAN_COVER = {0: 0.0, 40: 0.1, 500: 0.5, 1500: 0.9}
# Letters that were turned into outlines have more segments than a page's rules and boxes.
_OUTLINE_SEGMENTS = 100
_PICTURE = pdfium.FPDF_PAGEOBJ_IMAGE
_UNMAPPED = re.compile("[\x00\x01\x04-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_FIRST_CODES = re.compile("[!\"#$%&']")
_LATIN_WORD = re.compile("[a-z]{2,}")
# As they are, and then as they read when each is shifted along the alphabet.
_COMMON_LETTERS = [
    [chr(97 + (ord(c) - 97 + shift) % 26) for c in "aeinorst"] for shift in range(26)
]

_Line = tuple[str, float]


def page_text(page: PdfTextPage) -> str:
    """Each character stays where PDFium has it, so that its place and size can be looked up."""
    text = page.get_text_range()
    if not text.isascii():
        if _ARABIC.search(text):
            return _in_spoken_order(page)
        if 4 * len(_DINGBAT.findall(text)) > len(text):
            text = text.translate(_AS_MEANT)
    marked = _DIGITS_AFTER_WORD.sub(lambda digits: _raised_or_not(page, digits), text)
    return _LETTER_SPACED.sub(lambda letters: _closed_up(page, letters), marked)


def character_at(page: PdfTextPage, text: str, position: int) -> int:
    """PDFium's number for a character of the page's text, which it counts in UTF-16 units."""
    units = position + bisect_left(_astral_places(text), position)
    return max(0, pdfium.FPDFText_GetCharIndexFromTextIndex(page.raw, units))


@lru_cache(maxsize=1)
def _astral_places(text: str) -> list[int]:
    return [] if text.isascii() else [match.start() for match in _ASTRAL.finditer(text)]


def is_garbled(text: str) -> bool:
    """Whether a font's map to Unicode is missing or wrong, so that only OCR can read the page."""
    sample = text[:1000]
    if len(sample) < 40:
        return False
    if 3 * len(_UNMAPPED.findall(sample)) > len(sample):
        return True
    # A subset of a font numbers its glyphs as it meets them, so the commonest get the first codes.
    signs = _FIRST_CODES.findall(sample)
    if 6 * len(signs) > len(sample) and len(set(signs)) > 5:
        return True
    letters = "".join(set(_LATIN_WORD.findall(sample.lower())))
    if len(letters) <= 50 or 20 * len(sample.encode()) > 21 * len(sample):
        return False
    # The common letters make up over half of a text in the Latin script, and a third by chance.
    shares = (sum(map(letters.count, common)) / len(letters) for common in _COMMON_LETTERS)
    own = next(shares)
    return own < 0.36 or (own < 0.55 and max(shares) > max(0.62, own + 0.15))


def is_scan(page: PdfPage, text: str, seen: set[int]) -> bool:
    """Whether it is a picture with at most a stamp. `seen` tells backgrounds, which repeat."""
    length = len(text.strip())
    cover = next((share for most, share in _SCAN_COVER.items() if length <= most), None)
    if cover is None:
        return False
    objects = list(_objects(page.raw))
    pictures = [PdfImage(raw, page=page) for kind, raw in objects if kind == _PICTURE]
    boxes = (picture.get_bounds() for picture in pictures)
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    if not length:
        paths = (raw for kind, raw in objects if kind == pdfium.FPDF_PAGEOBJ_PATH)
        return area > 0 or sum(map(pdfium.FPDFPath_CountSegments, paths)) > _OUTLINE_SEGMENTS
    if area < cover * math.prod(page.get_size()):
        return False
    checksum = zlib.crc32(b"".join(bytes(picture.get_data()) for picture in pictures))
    if checksum in seen:
        return False
    seen.add(checksum)
    # Text that cannot be seen comes from an earlier OCR.
    texts = (raw for kind, raw in objects if kind == pdfium.FPDF_PAGEOBJ_TEXT)
    modes = map(pdfium.FPDFTextObj_GetTextRenderMode, texts)
    return pdfium.FPDF_TEXTRENDERMODE_INVISIBLE not in modes


def _objects(holder: Any, depth: int = 0) -> Iterator[tuple[int, Any]]:
    """The kind and handle of each. pypdfium2's own walk wraps them all, at five times the cost."""
    count, get = (
        (pdfium.FPDFFormObj_CountObjects, pdfium.FPDFFormObj_GetObject)
        if depth
        else (pdfium.FPDFPage_CountObjects, pdfium.FPDFPage_GetObject)
    )
    for index in range(count(holder)):
        kind = pdfium.FPDFPageObj_GetType(raw := get(holder, index))
        yield kind, raw
        if kind == pdfium.FPDF_PAGEOBJ_FORM and depth < limits.NESTING:
            yield from _objects(raw, depth + 1)


def is_vertical(page: PdfTextPage, text: str) -> bool:
    """Whether it is Chinese or Japanese in columns, which PDFium reads from the wrong side."""
    run = _HAN_OR_KANA.search(text)
    if run is None:
        return False
    first = character_at(page, text, run.start())
    (left, top), (right, bottom) = _origin(page, first), _origin(page, first + 7)
    is_upright = abs(pdfium.FPDFText_GetCharAngle(page, first)) < 0.1
    return is_upright and top - bottom > 4 * abs(right - left)


def page_heading(page: PdfTextPage, text: str) -> str:
    """The first run of lines in the largest type, if that stands out, with its subtitle."""
    matches = itertools.islice(_LINE.finditer(text), _MOST_LINES)
    lines = [_measured(page, match) for match in matches]
    sizes = sorted(size for _, size in lines if size)
    if not sizes or sizes[-1] < 1.1 * (body := sizes[(len(sizes) - 1) // 4]):
        return ""
    title, rest = _run(lines, sizes[-1])
    below = max((size for size in sizes if size < 0.96 * sizes[-1]), default=0)
    if rest and (title.endswith(":") or _is_subtitle(rest, sizes[-1], body)):
        title = f"{title.rstrip(':')}: {_run(rest, rest[0][1])[0]}"
    elif is_logo(title) and below > 1.4 * body and " " in _run(lines, below)[0]:
        title = _run(lines, below)[0]
    title = title.rstrip("*∗†‡¹: ")
    return title if len(title) <= _LONGEST_TITLE else ""


def _run(lines: list[_Line], size: float) -> tuple[str, list[_Line]]:
    """The first lines of that size in a row, and all that follow them."""

    def fits(line: _Line) -> bool:
        return 0.96 * size <= line[1] <= size / 0.96

    rest = list(itertools.dropwhile(lambda line: not fits(line), lines))
    run = [text for text, _ in itertools.takewhile(fits, rest)]
    return " ".join(run), rest[len(run) :]


def _is_subtitle(lines: list[_Line], title: float, body: float) -> bool:
    """Nearly as large as the title, and a phrase, unlike the authors' names."""
    text, size = lines[0]
    phrase, rest = _run(lines, size)
    stands_out = size > max(0.7 * title, 1.15 * body, 1.1 * rest[0][1] if rest else 0)
    return stands_out and len(phrase) < 100 and bool(_PHRASE.search(text)) and phrase[-1] != "."


def _measured(page: PdfTextPage, line: re.Match[str]) -> _Line:
    """Its text and the size of its type, which is 0 if it cannot be part of a title."""
    text = line[0].strip()
    # Measured inside the line, since its first letter may be a drop capital.
    letters = _LETTERS.search(line[0], len(line[0]) // 3) or _LETTERS.search(line[0])
    if letters is None or _MASTHEAD.match(text):
        return text, 0
    size = _size(page, line.string, line.start() + letters.start() + 1)
    if size < _SMALLEST_TYPE:
        # A bitmap font does not tell its size, but its letters are about half as wide as high.
        ends = (character_at(page, line.string, at) for at in (line.start(), line.end() - 1))
        width = math.dist(*(_origin(page, end) for end in ends))
        return text, _BITMAP_SIZES ** round(math.log(1 + 2 * width / len(text), _BITMAP_SIZES))
    if line.start() > _LETTERHEAD_LENGTH:
        return text, size
    # A heading that is set beside an address is on one line with it.
    found = text, size
    words = _WORD.finditer(line.string, line.start() + letters.end(), line.end())
    for word in reversed(list(words)):
        if (larger := _size(page, line.string, word.start() + 1)) < 1.3 * size:
            break
        found = line.string[word.start() : line.end()].strip(), larger
    return found


def _size(page: PdfTextPage, text: str, position: int) -> float:
    character, matrix = character_at(page, text, position), pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(page.raw, character, matrix)
    return pdfium.FPDFText_GetFontSize(page.raw, character) * math.hypot(matrix.c, matrix.d)


def _closed_up(page: PdfTextPage, letters: re.Match[str]) -> str:
    """PDFium takes the gaps of letter-spaced type for spaces. Only the wider ones are."""
    text, start = letters.string, letters.start()
    # The pattern begins at a space, which makes it quick, so the first letter may lie before it.
    has_first = _LONE_LETTER.search(text, max(0, start - 1), start) is not None
    places = range(start - 1 if has_first else start + 1, letters.end(), 2)
    boxes = [page.get_charbox(character_at(page, text, at), loose=True) for at in places]
    gaps = [after[0] - before[2] for before, after in itertools.pairwise(boxes)]
    # The cells of a table are further apart than a letter is high.
    if len(gaps) < 3 or not 0 <= min(gaps) < boxes[0][3] - boxes[0][1]:
        return letters[0]
    widest = min(gaps) + 0.15 * (boxes[0][3] - boxes[0][1])
    spaces = [" "] * (not has_first) + [" " if gap > widest else "\u200b" for gap in gaps]
    return "".join(space + letter for space, letter in zip(spaces, letters[0][1::2], strict=True))


def _raised_or_not(page: PdfTextPage, digits: re.Match[str]) -> str:
    """A footnote's mark is written as a superscript, so that it is no part of the word."""
    first = character_at(page, digits.string, digits.start())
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
    return "".join(chunks).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
