import struct

import pytest

from docgrove.importers.characters import decode
from docgrove.importers.source import Unreadable


@pytest.mark.parametrize("label", [None, "", "UTF-8", "iso-8859-1", "x-odd", "base64"])
def test_a_stray_byte_in_utf8_costs_no_other_letter(label):
    text = "Le café où Zoë a dîné, près de l’église. "
    assert decode(text.encode() + b"\xa9 Club", label) == f"{text}© Club"


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("koi8-r", "koi8-r", "Да"),
        ("ISO-8859-2", "iso8859-2", "Łódź"),
        ("iso-8859-8-i", "iso8859-8", "שלום"),
        ("windows-874", "cp874", "ไทย"),
        ("gb2312", "gbk", "朱镕基"),
        ("x-sjis", "cp932", "①髙橋"),
        ("utf-16", "utf-16", "Zoë"),
        ("iso-2022-jp", "iso2022_jp_ext", "ｶﾀｶﾅの件"),
        ("us-ascii", "iso2022_jp", "会議の件"),
    ],
)
def test_a_label_is_trusted_however_short_the_text(label, codec, text):
    assert decode(text.encode(codec), label) == text


def test_a_bad_byte_does_not_unseat_the_label():
    assert decode("会议通知".encode("gbk") + b" \xff", "gbk") == "会议通知 \ufffd"


@pytest.mark.parametrize("label", ["iso-2022-jp", ""])
def test_japanese_mail_may_use_the_characters_that_windows_adds(label):
    assert decode(b'\x1b$B-"|b66$N7o\x1b(B', label) == "②髙橋の件"


@pytest.mark.parametrize("order", ["<", ">"])
def test_a_table_of_small_numbers_is_not_utf16_text(order):
    numbers = [n * 37 % 120 if n % 5 else n * 3 for n in range(400)]
    with pytest.raises(Unreadable):
        decode(struct.pack(f"{order}400H", *numbers))
    text = "Minutes\tof the meeting\n\nZoë was in the chair.\n" * 4
    assert decode(text.encode("utf-16-le" if order == "<" else "utf-16-be")) == text
