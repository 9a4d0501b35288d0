"""Rich Text Format.

The one well-kept library, striprtf, drops footnotes, comments, headers, text boxes, embedded files
and the title, and keeps deleted text. Search would miss all of those words, so it is not used.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from docgrove.importers import limits
from docgrove.importers.characters import code_page
from docgrove.importers.document import Document
from docgrove.importers.formats.doc import embedded_object
from docgrove.importers.metadata import Metadata
from docgrove.importers.prose import link_targets, prose
from docgrove.importers.source import Evidence, Format, Member, Source, check_nesting

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}]+)", re.DOTALL
)
# Four accented letters in a row, or three characters of two bytes.
_NOT_WESTERN = re.compile(rb"[\xa1-\xff]{4}|(?:[\x81-\x9f][\x40-\xfc]){3}")
_NOT_HEX = re.compile("[^0-9a-fA-F]")
_CHARACTERS = {
    **dict.fromkeys((b"par", b"line", b"row", b"cell", b"nestcell", b"sect", b"page"), "\n"),
    **dict.fromkeys((b"\n", b"\r", b"column"), "\n"),
    **dict.fromkeys((b"~", b"emspace", b"enspace", b"qmspace"), " "),
    b"tab": "\t",
    b"_": "-",
    b"emdash": "—",
    b"endash": "–",
    b"bullet": "•",
    b"lquote": "‘",
    b"rquote": "’",
    b"ldblquote": "“",
    b"rdblquote": "”",
}
# Where the text of a group goes, by the control word that opens it.
_PLACES = {
    **dict.fromkeys(b"footnote annotation shptxt dptxbxtext".split(), "notes"),
    **dict.fromkeys(
        b"header headerf headerl headerr footer footerf footerl footerr".split(), "margins"
    ),
    **dict.fromkeys(
        b"colortbl fonttbl info listtable nonshppict pict revtbl shprslt sp"
        b" stylesheet tc upr xe".split(),
        "nowhere",
    ),
    **{word.encode(): word for word in ("title", "author", "creatim", "fldinst", "objdata", "ffl")},
}
# By \fcharset. The others follow the document's own code page.
_CODE_PAGES = {
    0: 1252,
    77: 10000,
    128: 932,
    129: 949,
    134: 936,
    136: 950,
    161: 1253,
    162: 1254,
    163: 1258,
    177: 1255,
    178: 1256,
    186: 1257,
    204: 1251,
    222: 874,
    238: 1250,
    254: 437,
    255: 850,
}


@dataclass(slots=True)
class _Group:
    place: str = "body"
    font: int = -1
    # How many characters follow each \u, for readers that do not know Unicode.
    fallback: int = 1
    is_deleted: bool = False


class Reader:
    def __init__(self, data: bytes) -> None:
        self.places = defaultdict[str, list[str]](list)
        self.created: dict[bytes, int] = {}
        self._group = _Group()
        self._outer: list[_Group] = []
        self._codec = "cp1252"
        self._default_font = 0
        self._font_codecs: dict[int, str] = {}
        # Kept until a control word comes, since one character may take two escapes.
        self._bytes = bytearray()
        self._to_skip = 0
        self._is_optional = False
        self._parse(data)

    def document(self) -> Document:
        date = "-".join(f"{self.created.get(word, 0):02}" for word in (b"yr", b"mo", b"dy"))
        return prose(
            "rtf",
            f"{self.text('body')}\n{self.text('notes')}",
            Metadata(self.text("title"), (self.text("author"),), date),
            # "ffl" holds the choices of drop-down fields.
            margins=self.text("margins") + self.text("ffl") + link_targets(self.text("fldinst")),
        )

    def _parse(self, data: bytes) -> None:
        at = 0
        while token := _TOKEN.search(data, at):
            at = token.end()
            word, number, code, symbol, brace, text = token.groups()
            if text or code or symbol in (b"\\", b"{", b"}"):
                self._add(bytes([int(code, 16)]) if code else symbol or text)
                continue
            self._flush()
            if brace:
                self._brace(brace)
            elif word == b"bin":
                at += max(0, int(number or 0))
            else:
                self._control(word or symbol, int(number or 1))
        self._flush()

    def text(self, place: str) -> str:
        # \u gives the two halves of a character beyond U+FFFF one at a time.
        halves = "".join(self.places[place]).encode("utf-16", "surrogatepass")
        return halves.decode("utf-16", "ignore")

    def _add(self, data: bytes) -> None:
        if self._group.place != "nowhere":
            data = data.translate(None, b"\r\n")
            self._bytes += data[self._to_skip :]
            self._to_skip = max(0, self._to_skip - len(data))

    def _flush(self) -> None:
        if self._bytes:
            font = self._default_font if self._group.font < 0 else self._group.font
            codec = self._font_codecs.get(font, self._codec)
            # Some writers give every font charset 0, whatever they write in it.
            is_property = self._group.place in ("title", "author")
            if codec == "cp1252" and (is_property or _NOT_WESTERN.search(self._bytes)):
                codec = self._codec
            self._write(self._bytes.decode(codec, "replace"))
            self._bytes.clear()

    def _write(self, text: str) -> None:
        if not self._group.is_deleted:
            self.places[self._group.place].append(text)

    def _brace(self, brace: bytes) -> None:
        self._to_skip = 0
        if brace == b"{":
            check_nesting(len(self._outer), limits.RTF_NESTING)
            self._outer.append(self._group)
            self._group = replace(self._group)
        elif self._outer:
            if self._group.place not in ("body", self._outer[-1].place):
                self._write("\n")
            self._group = self._outer.pop()
            if not self._outer:  # Whatever follows the last brace is padding.
                self._group.place = "nowhere"

    def _control(self, word: bytes, number: int) -> None:
        group, is_optional, self._is_optional = self._group, self._is_optional, word == b"*"
        if word in _CHARACTERS and self._to_skip and not _CHARACTERS[word].isspace():
            self._to_skip -= 1
        elif word in _CHARACTERS:
            self._write(_CHARACTERS[word])
        elif word == b"u":
            self._write(chr(number % 0x10000))
            self._to_skip = group.fallback
        elif word in _PLACES:
            group.place = _PLACES[word]
            if group.place in ("title", "author"):  # The Unicode version comes second.
                self.places[group.place].clear()
        elif word == b"ud" and len(self._outer) > 1:  # The half of an \upr that is in Unicode.
            group.place = self._outer[-2].place
        elif is_optional:
            group.place = "nowhere"
        else:
            self._setting(word, number)

    def _setting(self, word: bytes, number: int) -> None:
        group = self._group
        match word:
            case b"f":
                group.font = number
            case b"plain":
                group.font, group.is_deleted = -1, False
            case b"deleted":
                group.is_deleted = bool(number)
            case b"uc":
                group.fallback = max(0, number)
            case b"deff":
                self._default_font = number
            case b"fcharset" if number in _CODE_PAGES:
                self._font_codecs[group.font] = code_page(_CODE_PAGES[number])
            case b"ansicpg":
                self._codec = code_page(number)
            case b"cpg":
                self._font_codecs[group.font] = code_page(number)
            case b"pc" | b"pca":
                self._codec = "cp437" if word == b"pc" else "cp850"
            case b"mac":
                self._codec = "mac-roman"
            case b"yr" | b"mo" | b"dy" if group.place == "creatim":
                self.created[word] = number


def read_rtf(data: bytes) -> Document:
    return Reader(data).document()


def read(source: Source) -> Iterator[Document | Member]:
    data = source.data()
    reader = Reader(data[data.index(b"{") :])
    yield reader.document()
    for digits in filter(None, reader.text("objdata").split("\n")):
        digits = _NOT_HEX.sub("", digits)
        yield embedded_object(bytes.fromhex(digits[: len(digits) // 2 * 2]))


FORMAT = Format(Evidence.SIGNATURE, lambda source: source.opening.startswith(b"{\\rtf"), read)
