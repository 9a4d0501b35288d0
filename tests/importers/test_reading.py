import os
import socket
import sys

import pytest

from docgrove.importers import limits, reading
from docgrove.importers.clutter import RULES
from docgrove.importers.document import Options, Skip
from tests.importers import making
from tests.importers.promises import everything, needs

NOISE = bytes(range(256)) * 8


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("film.mp4", NOISE, "unsupported"),
        ("sheet.xlsx", making.zipped({"[Content_Types].xml": "<a/>"}), "unsupported"),
        ("sheet.xls", making.compound_file({"Workbook": NOISE}), "damaged"),
        ("noise.pdf", NOISE, "damaged"),
        ("cut.pdf", b"%PDF-1.4\n1 0 obj", "damaged"),
        ("cut.docx", making.docx("Title", ["Text"])[:150], "damaged"),
        ("cut.doc", making.doc("Title", ["Text"])[:600], "damaged"),
        ("noise.eml", NOISE, "damaged"),
        ("blank.txt", b" \n\n", "no text"),
        ("blank.pdf", making.pdf_of([b""]), "no text"),
        ("locked.doc", making.doc("Title", ["Text"], flags=0x100), "password"),
        ("locked.docx", making.compound_file({"EncryptedPackage": NOISE}), "password"),
        ("locked.odt", making.odt("Title", ["Text"], "<encryption-data/>"), "password"),
        ("locked.asc", b"-----BEGIN PGP MESSAGE-----\n\nhQEMA\n", "password"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_gives_its_cause(reason, name, content, cause):
    assert cause in reason(name, content)


@pytest.mark.parametrize("mistake", [TypeError, KeyError, ValueError])
@pytest.mark.parametrize("step", ["formats.html.prose", "webpage.is_frame"])
def test_an_error_of_ours_is_logged_and_not_called_damage(
    reason, monkeypatch, caplog, step, mistake
):
    def faulty(*arguments, **options):
        raise mistake("a slip")

    monkeypatch.setattr(f"docgrove.importers.{step}", faulty)
    assert reason("a.html", "<p>Text") == "unsupported: Docgrove failed on it (see the log)"
    assert "a slip" in caplog.text and "a.html" in caplog.text


def test_a_file_that_is_gone_gives_a_reason(tmp_path):
    [skip] = reading.read(str(tmp_path / "gone.txt"), Options())
    assert "cannot be opened" in skip.reason


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes here")
def test_a_pipe_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe.txt")
    [skip] = reading.read(str(tmp_path / "pipe.txt"), Options())
    assert "unsupported" in skip.reason


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_still_makes_a_title(read_one):
    assert read_one(os.fsdecode(b"caf\xe9.txt"), "1 2 3").title == "caf\ufffd"


def test_a_title_made_from_the_name_is_no_heading(read_one):
    document = read_one("Letter to Ann.txt", "Dear Ann,\n\nIt rains.")
    assert (document.title, document.heading) == ("Letter to Ann", "")


def test_one_bad_member_leaves_the_others_read(read):
    members = {"a.txt": "First", "bad.pdf": NOISE, "in/b.zip": making.zipped({"c.txt": "Last"})}
    results = read("all.zip", making.zipped(members))
    assert [(one.part, isinstance(one, Skip)) for one in results] == [
        ("a.txt", False),
        ("bad.pdf", True),
        ("in/b.zip/c.txt", False),
    ]


def test_an_archive_leaves_out_what_a_folder_would(read):
    message = making.eml("Hello", ["Text"])
    unwanted = ["__MACOSX/._a.txt", ".git/HEAD", "~$a.docx", "page_files/site.css", "logo.png"]
    members = dict.fromkeys([*unwanted, "mail/.Trash/cur/1", "mail/.Sent/cur/2"], message)
    *left_out, sent = read("all.tar", making.tarred(members))
    assert (sent.part, sent.title) == ("mail/.Sent/cur/2", "Hello")
    listed = ["__MACOSX", ".git", *unwanted[2:], "mail/.Trash"]
    assert [one.part for one in left_out if one.reason in RULES] == listed


def test_the_original_of_a_part_comes_back_byte_for_byte(read, tmp_path):
    report = making.docx("Report", ["Text"])
    message = making.eml("Sent", ["Here"], {"report.docx": report})
    [found] = read("all.zip", making.zipped({"Inbox": making.mailbox([message])}))
    path = str(tmp_path / "all.zip")
    assert reading.original(path, found.part)[1] == message
    assert reading.original(path, found.attachments[0].part) == ("report.docx", report)
    with pytest.raises(LookupError):
        reading.original(path, "another")


class TestLimits:
    def test_archives_nested_too_deep(self, read):
        content = b"Text"
        for _ in range(limits.NESTING + 1):
            content = making.zipped({"inner": content})
        [skip] = read("deep.zip", content)
        assert "limit" in skip.reason

    def test_messages_nested_too_deep_keep_the_outer_ones(self, read):
        message = b"Subject: Inmost\n\nText"
        for _ in range(limits.NESTING + 5):
            message = b"Subject: Outer\nContent-Type: message/rfc822\n\n" + message
        *documents, skip = everything(read("deep.eml", message))
        assert len(documents) == limits.NESTING
        assert "limit" in skip.reason

    @pytest.mark.parametrize(
        ("name", "content"),
        [
            ("deep.rtf", b"{\\rtf1" + b"{" * (limits.RTF_NESTING + 1)),
            ("deep.xml", b"<a>" * 5000 + b"Text"),
            (
                "deep.eml",
                b"Subject: Deep\n"
                + b"".join(
                    b"Content-Type: multipart/mixed; boundary=%dx\n\n--%dx\n" % (n, n)
                    for n in range(limits.MIME_NESTING + 1)
                ),
            ),
            (
                "laughs.xml",
                b'<!DOCTYPE a [<!ENTITY e0 "ha">%s]><a>&e12;</a>'
                % b"".join(b'<!ENTITY e%d "%s">' % (n + 1, b"&e%d;" % n * 10) for n in range(12)),
            ),
        ],
        ids=["rtf", "xml", "mime", "entities"],
    )
    def test_markup_nested_too_deep(self, reason, name, content):
        assert "limit" in reason(name, content)

    @pytest.mark.parametrize("pack", [making.zipped, making.tarred, making.gzipped])
    def test_a_member_that_is_too_large(self, reason, monkeypatch, pack):
        monkeypatch.setattr(limits, "DOCUMENT_BYTES", limits.MB)
        text = b"word " * limits.MB
        packed = pack(text if pack is making.gzipped else {"large.txt": text})
        assert "limit of 1 MB for a packed file" in reason("packed", packed)

    def test_many_members_that_are_too_much_together(self, read, monkeypatch):
        monkeypatch.setattr(limits, "unpacked_bytes", lambda size: 2500)
        *documents, skip = read(
            "many.zip", making.zipped({f"{n}": "word " * 200 for n in range(9)})
        )
        assert (len(documents), skip.part) == (2, None)
        assert "limit" in skip.reason

    @pytest.mark.parametrize("kind", ["txt", "html", "xml", "md", "docx", "epub", "pdf", "doc"])
    def test_too_much_text(self, reason, monkeypatch, kind):
        monkeypatch.setattr(limits, "TEXT_BYTES", 2000)
        assert "limit" in reason(f"long.{kind}", making.MAKERS[kind]("Title", ["word " * 500]))

    @needs("ghostscript")
    def test_postscript_that_never_ends(self, reason, monkeypatch):
        monkeypatch.setattr(limits, "SECONDS_PER_POSTSCRIPT", 0.3)
        monkeypatch.setattr("signal.alarm", lambda seconds: None)
        assert "time limit" in reason("loop.ps", "%!PS\n{} loop")


class TestWhatADocumentNames:
    @pytest.fixture
    def secret(self, tmp_path):
        (tmp_path / "secret.txt").write_text("Confidential")
        return tmp_path / "secret.txt"

    def test_a_file_is_not_read(self, read, secret):
        entity = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
        word = f"{entity}<w:document {making.WORD}><w:p><w:t>Open &e;</w:t></w:p></w:document>"
        files = {
            "a.xml": f"{entity}<a>Open &e;</a>",
            "a.docx": making.zipped({"word/document.xml": word}),
            "a.html": f'<p>Open</p><iframe src="{secret.as_uri()}"></iframe>',
        }
        for name, content in files.items():
            [document] = read(name, content)
            assert document.text.strip() == "Open"

    @needs("ghostscript")
    def test_postscript_can_neither_read_nor_write_a_file(self, reason, secret):
        start = f"%!PS\n/Helvetica 9 selectfont 9 9 moveto ({secret.as_posix()})"
        assert "damaged" in reason("a.ps", f"{start} (r) file 12 string readstring pop show")
        assert "damaged" in reason("b.ps", f"{start} (w) file (Gone) writestring")
        assert secret.read_text() == "Confidential"

    def test_an_address_is_not_fetched(self, read_one):
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.setblocking(False)
            address = f"http://127.0.0.1:{server.getsockname()[1]}/a"
            read_one("a.xml", f'<!DOCTYPE a SYSTEM "{address}"><a>Text</a>')
            read_one("a.html", f'<link rel="stylesheet" href="{address}"><img src="{address}">Text')
            read_one("a.md", f"Text ![picture]({address})")
            with pytest.raises(BlockingIOError):
                server.accept()
