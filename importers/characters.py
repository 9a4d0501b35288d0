"""From bytes to clean text."""

import codecs
import locale
import re
import unicodedata

from docgrove.importers.source import HEAD_BYTES, UNSUPPORTED, Unreadable

_PLAIN_ASCII = bytes([*b"\t\n", *range(32, 127)])
_MOST_UNPRINTABLE = 0.05
# What a terminal or DOS leaves in a text, which would get a short one taken for binary.
_TERMINAL_CODES = r"\x1b\[[0-9;]{0,20}[mK]"
_LEFT_BY_TERMINALS = re.compile(rf"{_TERMINAL_CODES}|\x1a(?<=\n\x1a)\Z".encode())
_UNWANTED = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\xa0\xad\u200b\u2028\u2029\u2060\ud800-\udfff\ufb00-\ufb06"
    "\ufeff\ufffe\uffff]"
)
_REPLACEMENTS = {
    **dict.fromkeys("\r\x0b\x0c\x85\u2028\u2029", "\n"),
    **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    "\xa0": " ",
}
# What a label may have around a name that Python knows: "x-gbk", "utf-8*en".
_DECORATION = re.compile(r"^x-|-i$|\*.*")
# Programs name a character set, and then use the larger one that Windows has.
_SUPERSETS = {
    "big5": "cp950",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "iso2022_jp": "iso2022_jp_ext",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "shift_jis": "cp932",
    "tis-620": "cp874",
}
_CODE_PAGES = {
    1200: "utf-16-le",
    10000: "mac-roman",
    20866: "koi8-r",
    21866: "koi8-u",
    50220: "iso2022-jp",
    51932: "euc-jp",
    51949: "cp949",
    54936: "gb18030",
    65001: "utf-8",
}
_LANGUAGES = {
    874: "th_",
    932: "ja_",
    950: "zh_TW zh_HK zh_MO",
    936: "zh_",
    949: "ko_",
    1250: "cs_ hr_ hu_ pl_ ro_ sk_ sl_ sq_",
    1251: "be_ bg_ kk_ mk_ ru_ sr_ uk_",
    1253: "el_",
    1254: "tr_",
    1255: "he_",
    1256: "ar_ fa_ ur_",
    1257: "et_ lt_ lv_",
    1258: "vi_",
}


def decode(data: bytes, declared: str | None = None) -> str:
    """The clean text of a file in any encoding, or of a part whose label is `declared`."""
    encoding = _encoding(data, _codec(declared)) if declared is not None else _detected(data)
    if encoding is None and declared is None:
        raise Unreadable(UNSUPPORTED)
    return clean(data.decode(encoding or "cp1252", "docgrove.stray"))


def _encoding(data: bytes, declared: str) -> str | None:
    """A label is trusted, but for those that programs put on any text by default."""
    if b"\x1b$B" in data and not declared.startswith("iso2022") and data.isascii():
        return "iso2022_jp_ext"
    if not declared.startswith(("ascii", "utf-8", "iso8859", "cp125")):
        return declared
    if data.isascii() or _is_utf8(data):
        return "utf-8"
    return _detected(data) if declared in ("ascii", "utf-8") else declared


def _detected(data: bytes) -> str | None:
    import chardet

    data = _LEFT_BY_TERMINALS.sub(b"", data)
    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    if encoding and encoding.lower().startswith(("utf-16-", "utf-32-")):
        # Any binary file with many zeros can be decoded so, but gives control characters.
        text = "".join(data[:HEAD_BYTES].decode(encoding, "ignore").rstrip("\0").split())
        if sum(not sign.isprintable() for sign in text[1:]) > _MOST_UNPRINTABLE * len(text):
            return None
    # One stray byte is enough for chardet to rule UTF-8 out.
    return "utf-8" if encoding and b"\0" not in data and _is_utf8(data) else encoding


def _is_utf8(data: bytes) -> bool:
    """Whether most of what is not ASCII is UTF-8, as it never is in an older encoding."""
    valid = data.decode(errors="ignore")
    stray = len(data) - len(valid.encode())
    return len(valid) - len(valid.encode("ascii", "ignore")) >= max(stray, 1)


def _codec(label: str) -> str:
    label = label.lower().replace("windows-31j", "cp932").replace("windows-", "cp")
    try:
        name = codecs.lookup(_DECORATION.sub("", label)).name
        "".encode(name)  # Not every codec is one for text.
    except (LookupError, ValueError):
        return "ascii"
    return _SUPERSETS.get(name, name)


def _stray(error: UnicodeError) -> tuple[str, int]:
    """Reads what Windows adds: a footer's "©" in UTF-8, or "①" in Japanese mail."""
    assert isinstance(error, UnicodeDecodeError)
    data, start = error.object, error.start
    if error.encoding.startswith(("iso2022_jp", "euc_jp")) and start + 1 < len(data):
        row, cell = (data[start] & 127) - 33, (data[start + 1] & 127) - 33
        if 0 <= row < 94 and 0 <= cell < 94:
            # The same place in Shift JIS, where a lead byte stands for two rows.
            lead, trail = row // 2 + (0x81 if row < 62 else 0xC1), cell + row % 2 * 94
            pair = bytes([lead, trail + (0x40 if trail < 63 else 0x41)])
            return pair.decode("cp932", "replace"), start + 2
    is_utf8 = error.encoding == "utf-8"
    return data[start : error.end].decode("cp1252", "replace") if is_utf8 else "\ufffd", error.end


codecs.register_error("docgrove.stray", _stray)


def clean(text: str) -> str:
    """NFC with "\\n" line ends, and without ligatures or characters that cannot be seen."""
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    # Most text is clean already, and this finds that out several times faster than the pattern.
    unusual = text.encode(errors="surrogatepass").translate(None, _PLAIN_ASCII)
    if unusual and _UNWANTED.search(unusual.decode(errors="surrogatepass")):
        if "\x1b" in text:
            text = re.sub(_TERMINAL_CODES, "", text)
        text = _UNWANTED.sub(lambda match: _REPLACEMENTS.get(match[0], ""), text)
    return unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if line.isascii() and line.isprintable() else clean(line)


def code_page(number: int) -> str:
    """The codec for one of Windows's code pages."""
    if 28591 <= number <= 28606:
        name = f"iso8859-{number - 28590}"
    else:
        name = _CODE_PAGES.get(number, f"cp{number}")
    try:
        return codecs.lookup(name).name
    except LookupError:
        return "cp1252"


def language_code_page(language: int) -> str:
    """The codec that Windows uses by default for a language identifier."""
    name = locale.windows_locale.get(language, "")
    pages = (page for page, names in _LANGUAGES.items() if name.startswith(tuple(names.split())))
    return code_page(next(pages, 1252))
