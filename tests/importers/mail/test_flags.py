import os
import struct

import pytest

from docgrove.importers.mail.folders import folder_name
from tests.importers import making

NOTE = making.eml("Note", ["Hello", "From here on."], Message_ID="<1@x>", To="bo@example.org")


@pytest.mark.parametrize(
    ("headers", "flags"),
    [
        ("", ""),
        ("X-Mozilla-Status: 0000\nStatus: RO\n", ""),
        ("X-Mozilla-Status: 1013\n", "PRS"),
        ("X-Mozilla-Status: 0004\n", "F"),
        ("Status: O\n", ""),
        ("Status: RO\nX-Status: AF\n", "FRS"),
        ("X-Evolution: 0000002a-0018\n", "FS"),
        ("X-Gmail-Labels: Inbox,Unread,Starred\n", "F"),
        ("X-Gmail-Labels: Sent\n", "S"),
    ],
)
def test_flags_in_a_mailbox(read_one, headers, flags):
    assert read_one("Inbox", making.mailbox([headers.encode() + NOTE])).mail.flags == flags


@pytest.mark.parametrize(
    ("name", "flags"),
    [("cur/1!2,FSa", "FS"), ("cur/1;2,", ""), ("new/1", ""), ("cur/1.eml", "S"), ("a.eml", "S")],
)
def test_a_maildir_name_overrules_the_headers(read_one, name, flags):
    assert read_one(name, b"Status: RO\n" + NOTE).mail.flags == flags


def test_a_message_saved_as_a_file_is_neither_read_nor_unread(read_one):
    assert read_one("a.eml", NOTE).mail.flags is None


def test_flags_of_apple_mail_and_outlook(read_one):
    flagged = b"<key>flags</key>\n\t<integer>8590195728</integer>"
    assert read_one("1.emlx", making.emlx("A", ["B"]).replace(b"unseen", flagged)).mail.flags == "F"
    item = making.outlook_item("A", ["B"])
    for number, value in ((0xE07, 0x11), (0x1090, 2)):
        item["__properties_version1.0"] += struct.pack("<HH4xQ", 3, number, value)
    assert read_one("a.msg", making.compound_file(item)).mail.flags == "FS"


def test_copies_share_a_key_whatever_mail_programs_did_to_them(read_one):
    added = b"Received: by mx; Wed, 06 Mar 2024 10:00:00 +0100\nX-Spam-Score: 1\nBcc: c@x\n"
    copies = {
        "a.eml": NOTE,
        "b.eml": (added + NOTE).replace(b"\n", b"\r\n"),
        "c.eml": NOTE.replace(b"\nFrom here", b"\n>From here"),
    }
    assert len({read_one(*copy).mail.key for copy in copies.items()} - {None}) == 1


def test_other_messages_with_that_id_have_other_keys(read_one):
    changes = [(b"Hello", b"Hallo"), (b"05 Mar", b"06 Mar"), (b"bo@", b"al@"), (b"Note", b"Memo")]
    messages = [NOTE, *(NOTE.replace(*change) for change in changes)]
    messages += [making.eml("A", ["B"], {"a.bin": bytes([n])}, Message_ID="<1@x>") for n in (1, 2)]
    assert len({read_one("a.eml", message).mail.key for message in messages}) == len(messages)


def test_an_attachment_has_the_sender_of_its_own_message(read_one):
    inner = making.eml("Old", ["Text"], {"b.txt": b"Beans"}).replace(b"zoe@", b"old@")
    message = read_one("a.eml", making.eml("New", ["Text"], {"a.txt": b"Peas", "old.eml": inner}))
    note, forwarded = message.attachments
    assert (note.authors, note.date) == (message.authors, message.date)
    assert forwarded.attachments[0].authors == forwarded.authors != message.authors


@pytest.mark.parametrize(
    ("path", "part", "name"),
    [
        ("/Local Folders/Work.sbd/2020.sbd/Tax", "message-1", "Work/2020/Tax"),
        ("/export/Work.mbox/mbox", "message-1", "Work"),
        ("/Maildir/.Work.B&APw-ro/cur/1", None, "Work/Büro"),
        ("/Maildir/new/1", None, "Inbox"),
        ("/V10/Work.mbox/Tax.mbox/0A/Data/Messages/1.emlx", None, "Work/Tax"),
        ("/saved/a.eml", None, "saved"),
    ],
)
def test_folders_are_named_as_mail_programs_show_them(path, part, name):
    assert folder_name(path.replace("/", os.sep), part) == name
