"""Reads pictures of text with Tesseract."""

import contextlib
import os
import re
from collections.abc import Iterable

from docgrove.importers import limits, programs
from docgrove.importers.document import AWAITS_OCR, Options
from docgrove.importers.source import Unreadable

_NOT_INSTALLED = "no text: this is a scan. To read it by OCR, install Tesseract and sync again"
# Each language makes Tesseract slower, and some systems install over a hundred.
_MOST_LANGUAGES = 5
# By the script that Tesseract detects: its names for languages, each with its ISO 639-1 code.
_SCRIPTS = {
    "Latin": "eng:en deu:de fra:fr spa:es ita:it por:pt nld:nl pol:pl tur:tr swe:sv dan:da nor:no"
    " fin:fi ces:cs slk:sk slv:sl hrv:hr hun:hu ron:ro cat:ca eus:eu glg:gl est:et lav:lv"
    " lit:lt isl:is gle:ga sqi:sq vie:vi ind:id msa:ms fil:tl afr:af swa:sw lat:la",
    "Cyrillic": "rus:ru ukr:uk bul:bg srp:sr bel:be mkd:mk kaz:kk",
    "Arabic": "ara:ar fas:fa urd:ur",
    "Devanagari": "hin:hi mar:mr nep:ne",
    "Han": "chi_sim:zh chi_tra:zh jpn:ja",
    "Japanese": "jpn:ja",
    "Korean": "kor:ko",
    "Hangul": "kor:ko",
    "Greek": "ell:el",
    "Hebrew": "heb:he",
    "Thai": "tha:th",
    "Bengali": "ben:bn",
    "Tamil": "tam:ta",
    "Telugu": "tel:te",
    "Kannada": "kan:kn",
    "Malayalam": "mal:ml",
    "Armenian": "hye:hy",
}
_CODES = dict(re.findall(r"(\w+):(\w+)", " ".join(_SCRIPTS.values())))


def read(pictures: Iterable[bytes], options: Options) -> list[str]:
    """Each must really be a picture: Tesseract takes anything else for a list of files to open."""
    if programs.find("tesseract") is None:
        raise Unreadable(_NOT_INSTALLED)
    if not options.ocr:
        raise Unreadable(AWAITS_OCR)
    installed = _tesseract(b"", "--list-langs").splitlines()[1:]
    # Mode 1 turns a page that was scanned sideways or upside down.
    mode = "1" if "osd" in installed else "3"
    return [
        _recognise(picture, "--psm", mode, "-l", "+".join(_languages(picture, installed)))
        for picture in pictures
    ]


def word_boxes(picture: bytes) -> list[tuple[str, tuple[int, ...]]]:
    """Each word with its left, top, width and height in pixels. None without Tesseract."""
    if programs.find("tesseract") is None:
        return []
    languages = _languages(picture, _tesseract(b"", "--list-langs").splitlines()[1:])
    table = _recognise(picture, "-l", "+".join(languages), "-c", "tessedit_create_tsv=1")
    rows = (line.split("\t") for line in table.splitlines()[1:])
    return [(row[11], tuple(map(int, row[6:10]))) for row in rows if row[11:] and row[11].strip()]


def _languages(picture: bytes, installed: list[str]) -> list[str]:
    """All if they are few. Otherwise those that a trial finds on the page, and the user's own."""
    import stopwordsiso

    names = [name for name in installed if name not in ("equ", "osd", "snum")]
    setting = " ".join(os.environ.get(name, "") for name in ("LC_ALL", "LANGUAGE", "LANG"))
    spoken = re.findall(r"\b[a-z]{2}(?![a-z])", f"{setting} en")
    own = [name for one in spoken for name, code in _CODES.items() if code == one and name in names]
    if len(names) <= _MOST_LANGUAGES:
        return list(dict.fromkeys(own + names))
    script = "Latin"
    with contextlib.suppress(Unreadable):  # It fails on a page of few letters.
        script = _recognise(picture, "--psm", "0").partition("Script: ")[2].partition("\n")[0]
    found = [name for name in re.findall(r"(\w+):", _SCRIPTS.get(script, "")) if name in names]
    if len(found) > 2:
        words = set(_recognise(picture, "-l", found[0]).lower().split())
        found.sort(key=lambda name: -len(words & stopwordsiso.stopwords(_CODES[name])))
    return list(dict.fromkeys(found[:2] + own))[:_MOST_LANGUAGES] or names[:_MOST_LANGUAGES]


def _recognise(picture: bytes, *switches: str) -> str:
    return _tesseract(picture, "stdin", "stdout", "--dpi", "300", *switches)


def _tesseract(given: bytes, *arguments: str) -> str:
    command = [str(programs.find("tesseract")), *arguments]
    return programs.run(command, given, limits.SECONDS_PER_SCANNED_PAGE).decode(errors="replace")
