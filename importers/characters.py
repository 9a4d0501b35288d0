"""From bytes to clean text."""

import re
import unicodedata

from importers.source import Unreadable

_CONTROLS = bytes([*range(9), *range(11, 32), 127])
_UNWANTED = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\xa0\xad\u200b\u2028\u2029\u2060\ud800-\udfff\ufb00-\ufb06"
    "\ufeff\ufffe\uffff]"
)
_REPLACEMENTS = {
    **dict.fromkeys("\r\x0b\x0c\x85\u2028\u2029", "\n"),
    **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    "\xa0": " ",
}


def decode(data: bytes) -> str:
    """The clean text of a file in any encoding."""
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise Unreadable("unsupported kind of file")
    return clean(data.decode(encoding, "replace"))


def clean(text: str) -> str:
    """NFC with "\\n" line ends, and without ligatures or characters that cannot be seen."""
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    # Most text is clean already, and this finds that out ten times faster than the pattern.
    if text.isascii() and len(text.encode().translate(None, _CONTROLS)) == len(text):
        return text
    text = _UNWANTED.sub(lambda match: _REPLACEMENTS.get(match[0], ""), text)
    return unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if line.isascii() and line.isprintable() else clean(line)
