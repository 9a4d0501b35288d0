import random
import sys
from dataclasses import replace

import pytest

from docgrove.importers import reading
from docgrove.importers.document import Options, Skip
from docgrove.importers.mail import mbox
from tests.importers import making


def numbered(count):
    return [making.eml(f"Note {n}", [f"Text {n}"], Message_ID=f"<{n}@x>") for n in range(count)]


def titles(results):
    return [result.title for result in results]


@pytest.mark.parametrize("name", ["Inbox", "All mail.mbox", "archive.txt", "Project 2.0"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_a_mailbox_is_known_by_its_content(read, name, line_end):
    saved = making.mailbox(numbered(3)).replace(b"\n", line_end)
    assert titles(read(name, saved)) == ["Note 0", "Note 1", "Note 2"]


@pytest.mark.parametrize("name", ["1.eml", "00001.7c53336b", "saved.txt", "cur/1"])
def test_one_message_that_kept_its_from_line_is_a_whole_file(read_one, name):
    assert read_one(name, making.mbox("Note", ["Text"])).part is None


@pytest.mark.parametrize(
    ("stored", "written"),
    [
        ("From here on it rains.", "From here on it rains."),
        ("From 9:00 to 10:00 we meet.", "From 9:00 to 10:00 we meet."),
        (">From here on it rains.", "From here on it rains."),
        (">>From here on it rains.", ">From here on it rains."),
    ],
)
def test_a_body_line_that_starts_with_from_stays_in_its_message(read_one, stored, written):
    document = read_one("Inbox", making.mbox("Note", ["Before", stored, "After"]))
    assert document.text == f"Before\n\n{written}\n\nAfter\n"


def test_one_damaged_message_is_skipped_alone(read):
    first, last = numbered(2)
    results = read("Inbox", making.mailbox([first, bytes(range(9)) * 50 + b"\n", last]))
    assert [isinstance(result, Skip) for result in results] == [False, True, False]


def test_gmail_labels_are_kept_and_spam_and_trash_left_out(read):
    labels = ['Inbox,Opened,"Tax, 2020",=?UTF-8?Q?B=C3=BCro?=', "Spam", "Trash,Work"]
    messages = [
        f"X-Gmail-Labels: {value}\n".encode() + message
        for value, message in zip(labels, numbered(3), strict=True)
    ]
    kept, *others = read("Takeout.mbox", making.mailbox(messages))
    assert [one.reason for one in others] == ["spam or trash"] * 2
    assert kept.mail.labels == ("Inbox", "Tax, 2020", "Büro")
    assert len(read("Takeout.mbox", making.mailbox(messages), spam_and_trash=True)) == 3


@pytest.mark.parametrize("name", ["Trash", "Junk", "Papierkorb", "cur/1!2,ST"])
def test_deleted_mail_is_read_only_on_request(read, name):
    assert [one.reason for one in read(name, making.mbox("Note", ["Text"]))] == ["spam or trash"]
    assert titles(read(name, making.mbox("Note", ["Text"]), spam_and_trash=True)) == ["Note"]


def test_a_message_keeps_its_name_when_flagged_and_compacted(read):
    first, second = numbered(2)
    before = read("Inbox", making.mailbox([first, b"X-Mozilla-Status: 0000\n" + second]))
    flagged = [b"X-Mozilla-Status: 0009\n" + first, b"X-Mozilla-Status: 0001\n" + second]
    seen = replace(before[1], mail=replace(before[1].mail, flags="S"))
    assert read("Inbox", making.mailbox(flagged)) == [seen]
    assert read("Inbox", making.mailbox(flagged[1:])) == [seen]


@pytest.mark.parametrize("seed", range(5))
def test_pieces_read_as_the_whole_does_wherever_the_blocks_end(read, tmp_path, monkeypatch, seed):
    whole = read("Inbox", making.mailbox(numbered(20)))
    monkeypatch.setattr(mbox, "_BLOCK", random.Random(seed).randrange(20, 900))
    path = str(tmp_path / "Inbox")
    pieces = list(reading.pieces(path))
    assert [one for piece in pieces for one in reading.read(path, Options(), piece)] == whole
    assert list(reading.pieces(path, pieces[12].offset)) == pieces[12:]


def test_a_piece_that_has_moved_is_not_taken_for_another(read, tmp_path):
    read("Inbox", making.mailbox(numbered(3)))
    first, *_ = reading.pieces(str(tmp_path / "Inbox"))
    read("Inbox", making.mailbox(numbered(3)[1:]))
    [skip] = reading.read(str(tmp_path / "Inbox"), Options(), first)
    assert "changed" in skip.reason


def test_an_outlook_message_gives_its_files_and_attached_messages(read_one):
    file = {"__substg1.0_3707001F": "a.txt".encode("utf-16-le"), "__substg1.0_37010102": b"Figures"}
    item = making.outlook_item("Outer", ["Text"]) | {
        "__attach_version1.0_#00000000": file,
        "__attach_version1.0_#00000001": {
            "__substg1.0_3701000D": making.outlook_item("Inner", ["Earlier"], header=24)
        },
    }
    attached = read_one("a.msg", making.compound_file(item)).attachments
    assert [(one.format, one.text) for one in attached] == [
        ("txt", "Figures"),
        ("email", "Earlier"),
    ]


def test_an_outlook_message_with_only_an_rtf_body_is_read(read_one):
    from compressed_rtf import compress

    body = {"__substg1.0_10090102": compress(making.rtf("", ["Grüße"]))}
    item = making.outlook_item("Note", []) | body
    assert read_one("a.msg", making.compound_file(item)).text == "Grüße"


def test_an_outlook_data_file_names_the_extra_that_it_needs(reason, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypff", None)
    assert "docgrove[pst]" in reason("a.pst", b"!BDN" + bytes(600))


def test_a_damaged_outlook_data_file_is_skipped(reason):
    pytest.importorskip("pypff")
    assert "damaged" in reason("a.pst", b"!BDN" + bytes(600))


def test_an_item_attached_inside_a_data_file_is_listed_as_skipped(read_one):
    from docgrove.importers.mail import pst
    from docgrove.importers.mail.outlook import Attachment, Item, rfc822

    embedded = {0x3705: (0x3, b"\x05\0\0\0"), 0x3701: (0xD, bytes(8))}
    subject = {0x37: (0x1F, "Forwarded".encode("utf-16-le"))}
    mail = rfc822(Item(subject, [], [Attachment(embedded, pst._content(embedded))]))
    [skip] = read_one("a.eml", mail).attachments
    assert skip.reason == "unsupported: only its mail program can get at this part of the message"


def test_an_object_embedded_in_an_outlook_message_is_listed_as_skipped(read_one):
    name = {"__substg1.0_3707001F": "Chart".encode("utf-16-le")}
    embedded = {"__attach_version1.0_#00000000": name | {"__substg1.0_3701000D": {"Book": b"1"}}}
    item = making.outlook_item("Outer", ["Text"]) | embedded
    [skip] = read_one("a.msg", making.compound_file(item)).attachments
    assert (skip.part, skip.reason.partition(":")[0]) == ("Chart", "unsupported")


@pytest.mark.parametrize(
    "lines",
    [
        "From noon on, or 12:15 at the latest\nMenu: soup",
        "From 8:00 to 9:30\nSubject: algebra",
        "From Mon 4 Mar 2024 10:30 on we are away\nContact: Bo",
        "From bo@example.org\nPhone: 555-0100",
    ],
)
def test_a_typed_from_line_starts_no_message_and_no_mailbox(read_one, lines):
    assert lines in read_one("Inbox", making.mbox("Note", ["Before", lines, "After"])).text
    assert lines in read_one("plan.txt", f"{lines}\n\nAfter").text


@pytest.mark.parametrize(
    "line",
    [
        "From ann at example.org  Mon Mar  4 10:00:00 2024",
        "From 17@xxx Mon Mar 04 10:00:00 +0000 2024",
        "From ann Mon Mar  4 10:00 CET 2024",
        "From ann@example.org Mon, 4 Mar 2024 10:00:00 +0100",
        "From ann 2024-03-04 10:00:00",
        "From - Mo Mär 04 10:00:00 2024",
        "From ",
    ],
)
def test_each_programs_separator_starts_a_message(read, line):
    saved = b"".join(f"{line}\n".encode() + message + b"\n" for message in numbered(2))
    assert titles(read("Inbox", saved)) == ["Note 0", "Note 1"]


@pytest.mark.parametrize(
    ("mark", "is_deleted"),
    [
        ("X-Status: AD", True),
        ("X-Mozilla-Status2: 10280000", True),
        ("X-Evolution: 0000002a-0012", True),
        ("X-IMAP: 1700000000 0000000042", True),
        ("X-Status: Delivered", False),
        ("X-Mozilla-Status2: 10800000", False),
        ("X-Evolution: 0000002a-0010", False),
        ("X-IMAPbase: 1700000000 0000000042", False),
    ],
)
def test_a_message_that_is_marked_as_deleted_is_not_read(read, mark, is_deleted):
    first, second = numbered(2)
    found = titles(read("Inbox", making.mailbox([f"{mark}\n".encode() + first, second])))
    assert found == (["Note 1"] if is_deleted else ["Note 0", "Note 1"])


def test_apple_mails_attachments_are_fetched_from_beside_the_message(read_one, tmp_path):
    def stub(name):
        return (
            f"Content-Disposition: attachment; filename={name}\nX-Apple-Content-Length: 9\n"
            "Content-Transfer-Encoding: base64\n\n"
        )

    inner = f"Content-Type: multipart/mixed; boundary=j\n\n--j\n{stub('b.txt')}\n--j--"
    parts = "".join(f"--k\n{part}\n" for part in ("\nText", stub("a.txt"), inner, stub("c.txt")))
    message = f"From: a@example.org\nContent-Type: multipart/mixed; boundary=k\n\n{parts}--k--\n"
    for place, text in [("2/a.txt", "Slates"), ("3.1/b.txt", "Gutters")]:
        (tmp_path / "Attachments/7" / place).parent.mkdir(parents=True)
        (tmp_path / "Attachments/7" / place).write_text(text)
    *fetched, absent = read_one("Messages/7.partial.emlx", f"{len(message)}\n{message}").attachments
    assert [(one.part, one.text) for one in fetched] == [("a.txt", "Slates"), ("b.txt", "Gutters")]
    assert (type(absent), absent.part) == (Skip, "c.txt")
