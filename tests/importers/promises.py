"""What holds for every result of every reader, and ways to damage a file."""

import io
import re
import unicodedata
import zipfile

import pytest

from docgrove.importers import programs
from docgrove.importers.clutter import RULES
from docgrove.importers.document import Skip, outside
from tests.importers.making import zipped

_CAUSE = re.compile("password|no text|unsupported|damaged|limit")
_UNCLEAN = re.compile("[\0\r\xad\ud800-\udfff]")


def needs(program):
    return pytest.mark.skipif(not programs.find(program), reason=f"{program} is not installed")


def words(text):
    return " ".join(text.split())


def own_words(document):
    return words(outside(document.text, document.asides))


def everything(results):
    for result in results:
        yield result
        yield from everything(getattr(result, "attachments", ()))


def check_promises(results):
    parts = []
    for result in everything(results):
        if isinstance(result, Skip):
            assert result.reason in RULES or _CAUSE.search(result.reason), result.reason
            assert "Docgrove failed" not in result.reason, "bad input is taken for our error"
            continue
        parts.append(result.part)
        assert result.title and result.digest
        for line in (result.title, result.heading, result.abstract, *result.authors):
            assert "\n" not in line and not _UNCLEAN.search(line), ascii(line)
        assert not _UNCLEAN.search(result.text)
        assert unicodedata.is_normalized("NFC", result.text), "not NFC"
        edges = [0, *(edge for span in result.asides for edge in span), len(result.text)]
        assert edges == sorted(edges), "asides out of order"
        if mail := result.mail:
            facts = (mail.message_id, mail.mailing_list, *mail.recipients, *mail.labels)
            assert not _UNCLEAN.search("".join(filter(None, facts))), ascii(mail)
    assert len(parts) == len(set(parts)), "parts with one name"


def damaged(content, rng):
    """With a few random changes. A zip's are mostly inside a part, since a checksum guards it."""
    if content.startswith(b"PK") and rng.random() < 0.8:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        name = rng.choice(sorted(parts))
        return zipped(parts | {name: _changed(parts[name], rng)})
    return _changed(content, rng)


def _changed(content, rng):
    data = bytearray(content)
    for _ in range(rng.choice((1, 1, 2, 5, 20))):
        at, length = rng.randrange(len(data) + 1), rng.choice((1, 1, 2, 4, 9, 40))
        match rng.randrange(12):
            case 0:
                del data[at:]
            case 1 | 2:
                del data[at : at + length]
            case 3:
                data[at:at] = data[at : at + length] * rng.choice((2, 50, 5000))
            case 4 | 5:
                data[at:at] = rng.choice(
                    (b"\0", b"\r", b"\n", b"\xcc\x81", b"\xc2\xad", b"<", b"=")
                )
            case 6 | 7:
                data[at : at + length] = bytes([rng.choice((0, 0x7F, 0xFF))]) * length
            case _:
                data[at : at + length] = rng.randbytes(length)
    return bytes(data)
