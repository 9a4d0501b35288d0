"""One suite for all formats."""

import random
import unicodedata
from dataclasses import replace

import pytest

from docgrove.importers import reading
from docgrove.importers.document import Options
from tests.importers import making
from tests.importers.promises import check_promises, damaged, needs, words

TITLE = "Café budget for Zürich"
PARAGRAPHS = ["The naïve plan costs more, says São Paulo.", "Stone & glass for the old façade."]
MAIL = {"eml", "emlx", "mbox", "msg", "dat"}
KINDS = [
    pytest.param(kind, marks=[needs("ghostscript")] * (kind == "ps")) for kind in making.MAKERS
]
TYPED = ["txt", "md", "html", "xml"]

each_format = pytest.mark.parametrize("kind", KINDS)


def made(kind):
    return making.MAKERS[kind](TITLE, PARAGRAPHS)


def seen(document):
    return document.title, document.text, document.authors, document.date, document.asides


@each_format
def test_gives_the_title_and_the_text_in_order_without_markup(read_one, kind):
    document = read_one(f"file.{kind}", made(kind))
    check_promises([document])
    assert document.title == document.heading == TITLE
    assert document.format == ("email" if kind in MAIL else kind)
    body = words(document.text)
    for field in (TITLE, making.AUTHOR, making.DAY):
        body = body.replace(field, "")
    assert words(body) == " ".join(PARAGRAPHS)


@pytest.mark.parametrize(
    "kind", sorted(set(making.MAKERS) - {"txt", "doc", "ppt", "ps", "ics", "dat"})
)
def test_gives_the_author_and_the_date(read_one, kind):
    document = read_one(f"file.{kind}", made(kind))
    assert [author.partition(" <")[0] for author in document.authors] == [making.AUTHOR]
    assert document.date.startswith(making.DAY)


@each_format
def test_a_name_in_capitals_makes_no_difference(read_one, kind):
    assert read_one(f"ONE.{kind.upper()}", made(kind)) == read_one(f"two.{kind}", made(kind))


@pytest.mark.parametrize("kind", ["rtf", "html", "docx", "mhtml", "pdf", "odt", "xml", "msg"])
def test_a_doc_that_is_really_something_else_is_read_as_that(read_one, kind):
    assert read_one("file.doc", made(kind)) == read_one(f"file.{kind}", made(kind))


@each_format
@pytest.mark.parametrize("packing", ["zip", "tar", "tar.gz", "gz"])
def test_reads_the_same_inside_an_archive(read_one, kind, packing):
    name = f"file.{kind}"
    content = made(kind)
    if packing != "gz":
        content = (making.zipped if packing == "zip" else making.tarred)({name: content})
    packed = read_one(f"{name}.{packing}", making.gzipped(content) if "gz" in packing else content)
    assert seen(packed) == seen(read_one(name, made(kind)))
    assert packed.part.startswith(name)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind.values != ("dat",)])
def test_reads_the_same_as_an_attachment(read_one, kind):
    name = f"file.{kind}"
    [attached] = read_one("mail.eml", making.eml("Sent", ["Here"], {name: made(kind)})).attachments
    alone, message = read_one(name, made(kind)), read_one("sent.eml", made("eml"))
    authors = alone.authors if alone.mail else message.authors + alone.authors
    sent = replace(alone, date=alone.date or message.date, authors=authors)
    assert seen(attached) == seen(sent)


@each_format
def test_a_damaged_file_gives_documents_or_reasons(read, kind):
    rng, content = random.Random(kind), made(kind)
    for _ in range(3 if kind == "ps" else 40):
        check_promises(read(f"file.{kind}", damaged(content, rng)))


@each_format
def test_an_empty_file_is_no_document(read, kind):
    results = read(f"file.{kind}", b"")
    check_promises(results)
    assert all(hasattr(result, "reason") for result in results)


@each_format
def test_the_file_is_left_as_it_was(read, tmp_path, kind):
    path = tmp_path / f"file.{kind}"
    path.write_bytes(content := made(kind))
    before = path.stat().st_mtime_ns
    assert list(reading.read(str(path), Options()))
    assert (path.read_bytes(), path.stat().st_mtime_ns) == (content, before)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("kind", TYPED)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_another_encoding_makes_no_difference_whatever_is_declared(read_one, kind, encoding):
    saved = made(kind).decode().encode(encoding)
    assert seen(read_one(f"a.{kind}", saved)) == seen(read_one(f"b.{kind}", made(kind)))


@pytest.mark.parametrize("kind", [*TYPED, "eml", "mbox"])
@pytest.mark.parametrize(
    "habit",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("plan costs", "plan\xa0co\xadsts"),
        lambda text: text.replace("plan", "\x1b[32mplan\x1b[0m"),
        lambda text: f"\ufeff{text}",
    ],
    ids=["crlf", "cr", "decomposed", "unseen marks", "terminal colours", "byte order mark"],
)
def test_an_editors_habits_make_no_difference(read_one, kind, habit):
    saved = habit(made(kind).decode())
    assert seen(read_one(f"a.{kind}", saved)) == seen(read_one(f"b.{kind}", made(kind)))
