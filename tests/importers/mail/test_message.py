import base64
import binascii

import pytest

from tests.importers import making
from tests.importers.promises import own_words, words

FROM = "From: ann@example.org\n"


def multipart(kind, *parts):
    inside = "".join(f"--cut\n{part}\n" for part in parts)
    return f"{FROM}Content-Type: multipart/{kind}; boundary=cut\n\n{inside}--cut--\n"


@pytest.mark.parametrize(
    ("message", "title"),
    [
        (f"{FROM}\n> Lunch?\n\nYes, at noon.\nSee you.", "Yes, at noon."),
        (f"{FROM}Subject: Re:\n\nYes, at noon.", "Yes, at noon."),
        (f"{FROM}Subject: Only a subject\n", "Only a subject"),
        (f"{FROM}Date: some day\n\n", "Message from ann@example.org"),
        (f"{FROM}Subject: =?x-odd?q?Lunch?=\nContent-Type: text/plain; charset=x-odd\n\n", "Lunch"),
        (f"{FROM}Subject: =?utf-8?q?Caf=C3?=\n =?utf-8?q?=A9?= au\n lait\n\n", "Café au lait"),
    ],
)
def test_incomplete_mail_has_a_useful_title(read_one, message, title):
    document = read_one("1.eml", message)
    assert (document.title, document.date) == (title, None)


@pytest.mark.parametrize(
    ("label", "encoding"),
    [("iso-8859-1", "cp1252"), ("iso-8859-1", "utf-8"), ("utf-8", "cp1252"), ("x-odd", "utf-8")],
)
def test_a_wrong_or_unknown_charset_does_no_harm(read_one, label, encoding):
    text = "Schöne Grüße aus Köln für 15 €"
    message = f"{FROM}Subject: {text}\nContent-Type: text/plain; charset={label}\n\n{text}"
    document = read_one("1.eml", message.encode(encoding))
    assert document.title == document.text == text


def test_mail_that_an_editor_saved_as_utf16_is_read(read_one):
    document = read_one("1.eml", making.eml("Café", ["Grüße"]).decode().encode("utf-16"))
    assert (document.title, document.text) == ("Café", "Grüße\n")


@pytest.mark.parametrize(
    "subject", ["Re: [roofers] Tiles", "[roofers] AW: Fwd: Tiles", "Re[2]: Tiles (fwd)"]
)
def test_prefixes_and_list_tags_stay_in_the_title_but_not_the_heading(read_one, subject):
    document = read_one("1.eml", f"{FROM}Subject: {subject}\n\nText")
    assert (document.title, document.heading) == (subject, "Tiles")


def test_headers_give_the_people_the_thread_and_the_list(read_one):
    headers = (
        'From: bo@example.org (Bo Chen)\nTo: "Lee, Ann" <ann@example.org>,\n cy@example.org\n'
        "Message-ID: <3@x>\nReferences: <1@x>\n <2@x>\nIn-Reply-To: <2@x>\nList-Id: Roofs <roofs.x>"
    )
    document = read_one("1.eml", f"{headers}\n\nText")
    mail = document.mail
    assert document.authors == ("Bo Chen <bo@example.org>",)
    assert mail.recipients == ("Lee, Ann <ann@example.org>", "cy@example.org")
    assert (mail.message_id, mail.references, mail.is_reply) == ("3@x", ("1@x", "2@x"), True)
    assert (mail.mailing_list, mail.bulk) == ("roofs.x", False)


@pytest.mark.parametrize(
    ("headers", "name"),
    [
        ("Subject: [Roofs] Slate", "roofs"),
        ("Subject: Re: [Roofs-users] Slate", "roofs-users"),
        ("Subject: [PATCH] Slate", None),
        ("To: bo@example.org\nSubject: [External] Slate", None),
    ],
)
def test_the_archive_of_a_list_is_known_by_its_tag(read_one, headers, name):
    assert read_one("1.eml", f"{FROM}{headers}\n\nText").mail.mailing_list == name


@pytest.mark.parametrize(
    "headers",
    ["From: no-reply@example.org", "From: Shop <orders@x.org>", f"{FROM}List-Unsubscribe: <x>"],
)
def test_mail_from_a_machine_is_bulk(read_one, headers):
    assert read_one("1.eml", f"{headers}\nSubject: Offer\n\nText").mail.bulk


@pytest.mark.parametrize("kind", ["text/x-usenet-faq", "text/enriched", "setext/plain"])
def test_an_odd_kind_of_text_is_the_body_and_no_attachment(read_one, kind):
    document = read_one("1.eml", f"{FROM}Content-Type: {kind}\n\nQuestions and answers")
    assert (document.text, document.attachments) == ("Questions and answers", ())


def test_one_of_the_alternatives_is_read(read_one):
    page = "Content-Type: text/html\n\n<p>The <b>whole</b> story of the roof and its tiles</p>"
    same = read_one(
        "1.eml", multipart("alternative", "\nThe *whole* story of the roof and its tiles", page)
    )
    stub = read_one("2.eml", multipart("alternative", "\nSee the HTML", page))
    assert same.text == "The *whole* story of the roof and its tiles"
    assert stub.text == "The whole story of the roof and its tiles"


def test_a_quote_in_html_is_a_searchable_aside(read_one):
    body = "<div>Yes.</div><div>On 4 March, Bo wrote:</div><blockquote><p>Lunch?</p></blockquote>"
    document = read_one("1.eml", f"{FROM}Content-Type: text/html\n\n{body}")
    assert own_words(document) == "Yes."
    assert "Lunch?" in document.text


def test_logos_and_signatures_are_neither_documents_nor_failures(read_one):
    logo = base64.b64encode(b"\x89PNG\r\n\x1a\n").decode()
    parts = [
        f"Content-Type: {kind}\nContent-Transfer-Encoding: base64\n\n{logo}"
        for kind in ("image/png", "application/pgp-signature", "application/x; name=logo.png")
    ]
    [named] = read_one("1.eml", multipart("mixed", "\nText", *parts)).attachments
    assert (named.part, named.reason) == ("logo.png", "picture")


def test_attachments_of_one_name_are_told_apart(read_one):
    parts = [
        f"Content-Disposition: attachment; filename*=utf-8''..%2Fcaf%C3%A9.txt\n\n{text}"
        for text in ("First", "Second")
    ]
    attached = read_one("1.eml", multipart("mixed", "\nText", *parts)).attachments
    assert {one.part: one.text for one in attached} == {
        "café.txt": "First",
        "café.txt (2)": "Second",
    }


def test_a_winmail_dat_gives_its_message_the_body_and_files_inside(read_one):
    wrapped = making.winmail(
        "Plan", ["The real text"], {"plan.docx": making.docx("Plan", ["Roof"])}
    )
    document = read_one("1.eml", making.eml("Plan", [""], {"winmail.dat": wrapped}))
    assert words(document.text) == "The real text"
    assert [(one.part, one.text) for one in document.attachments] == [("plan.docx", "Roof")]


def test_a_damaged_winmail_dat_costs_only_itself(read_one):
    cut = making.winmail("A long subject", ["Text"])[:-10]
    document = read_one("1.eml", making.eml("Plan", ["Own text"], {"winmail.dat": cut}))
    [skip] = document.attachments
    assert (words(document.text), skip.part) == ("Own text", "winmail.dat")
    assert "damaged" in skip.reason


def test_a_memo_that_starts_like_mail_is_plain_text(read_one):
    assert (
        read_one("memo.txt", "From: The board\nTo: All staff\nSubject: Pay\n\nUp.").format == "txt"
    )


def test_angle_brackets_in_a_name_are_not_its_address(read_one):
    document = read_one("1.eml", 'From: "Ana <3 cats>" <ana@example.org>\n\nText')
    assert document.authors == ("Ana <3 cats> <ana@example.org>",)


@pytest.mark.parametrize("line", ["Venue: the boathouse", "Date: the first Monday in May"])
def test_no_line_of_a_memo_with_an_address_is_lost(read_one, line):
    assert line in read_one("memo.txt", f"{FROM}To: Crew\n{line}\n\nBring oars.").text


def test_the_html_is_the_message_when_the_plain_part_is_only_small_print(read_one):
    notice = "\n" + "Open the web copy of this letter to see it as it was meant. " * 20
    page = "Content-Type: text/html\n\n<p>Ferry to Stornoway, cabin nine</p>"
    document = read_one("1.eml", multipart("alternative", notice, page))
    assert own_words(document) == "Ferry to Stornoway, cabin nine"
    assert "web copy" in document.text


def test_a_line_that_only_the_html_has_is_searchable(read_one):
    letter = "Thank you for booking with us, and have a good and calm crossing."
    page = f"Content-Type: text/html\n\n<p>{letter}</p><p>Code QX7</p>"
    document = read_one("1.eml", multipart("alternative", f"\n{letter}", page))
    assert (own_words(document), words(document.text)) == (letter, f"{letter} Code QX7")


def test_a_chinese_line_is_new_even_if_its_letters_are_not(read_one):
    letter = "明天上午在海边的会议室开会，请大家准时参加"
    page = f"Content-Type: text/html\n\n<p>{letter}</p><p>上海</p>"
    document = read_one("1.eml", multipart("alternative", f"\n{letter[:5]}\n{letter[5:]}", page))
    assert document.text == f"{letter[:5]}\n{letter[5:]}\n\n上海"


def test_markup_in_a_plain_part_is_not_text(read_one):
    page = "<div style='color:teal'>Cr&egrave;me for two</div>"
    both = multipart("alternative", f"\nHello {page}", f"Content-Type: text/html\n\n{page}")
    assert words(read_one("1.eml", f"{FROM}\n{page}").text) == "Crème for two"
    assert words(read_one("2.eml", both).text) == "Hello Crème for two"


def test_a_question_about_markup_keeps_it(read_one):
    assert "<b></p>" in read_one("1.eml", f"{FROM}\nWhy is <b></p> wrong?").text


@pytest.mark.parametrize("plain", ["", "You are invited."])
def test_an_invitation_is_searchable_in_its_message(read_one, plain):
    event = "BEGIN:VEVENT\nLOCATION:Old ropery\nATTENDEE;CN=Cy Roy:mailto:cy@x.org\nEND:VEVENT"
    calendar = f"Content-Type: text/calendar\n\nBEGIN:VCALENDAR\n{event}\nEND:VCALENDAR"
    document = read_one("1.eml", multipart("alternative", f"\n{plain}", calendar))
    assert words(document.text) == f"{plain} Old ropery Cy Roy cy@x.org".strip()


def test_a_visiting_card_is_searchable_in_its_message(read_one):
    card = "Content-Type: text/vcard\n\nBEGIN:VCARD\nFN:Cy Roy\nPHOTO:QUJD\n REVG\nEND:VCARD"
    document = read_one("1.eml", multipart("mixed", "\nText", card))
    assert (own_words(document), words(document.text)) == ("Text", "Text FN:Cy Roy")


def test_uuencoded_files_are_attachments(read_one):
    block = f"begin 600 list.txt\n{binascii.b2a_uu(b'Nails and tar').decode()}`\nend\n"
    head = "Content-Disposition: attachment; filename=list.txt\nContent-Transfer-Encoding: uuencode"
    for message in (f"{FROM}\nText\n{block}", multipart("mixed", "\nText", f"{head}\n\n{block}")):
        document = read_one("1.eml", message)
        assert words(document.text) == "Text"
        assert [(one.part, one.text) for one in document.attachments] == [
            ("list.txt", "Nails and tar")
        ]


def smime(content_type, content):
    """In the form that a streaming signer writes: open lengths, and the content in two chunks."""

    def nested(tag, *inside):
        return bytes([tag, 0x80]) + b"".join(inside) + b"\0\0"

    pkcs7 = bytes.fromhex("06092a864886f70d0107")
    chunks = (bytes([4, len(chunk)]) + chunk for chunk in (content[:9], content[9:]))
    wrapped = nested(0x30, pkcs7 + b"\1", nested(0xA0, nested(0x24, *chunks)))
    signed = nested(0x30, b"\2\1\1", b"\x31\0", wrapped, b"\x31\0")
    body = base64.encodebytes(nested(0x30, pkcs7 + bytes([content_type]), nested(0xA0, signed)))
    head = "Content-Type: application/pkcs7-mime\nContent-Transfer-Encoding: base64"
    return f"{FROM}{head}\n\n{body.decode()}"


def test_a_message_inside_its_signature_is_read(read_one):
    document = read_one("1.eml", smime(2, b"Content-Type: text/html\r\n\r\n<p>Deed of sale</p>"))
    assert (words(document.text), document.attachments) == ("Deed of sale", ())


@pytest.mark.parametrize(
    "message",
    [
        smime(3, b"Not for everyone"),
        multipart("encrypted", "Content-Type: application/pgp-encrypted\n\nVersion: 1", "\nhQEM"),
        f"{FROM}\n-----BEGIN PGP MESSAGE-----\n\nhQEM\n-----END PGP MESSAGE-----\n",
    ],
    ids=["S/MIME", "PGP/MIME", "inline PGP"],
)
def test_an_encrypted_body_is_listed_as_skipped(read_one, message):
    [skip] = read_one("1.eml", message).attachments
    assert "encrypted" in skip.reason


@pytest.mark.parametrize(
    "rest",
    [
        '; boundary="next\n part"\n\n',
        '; boundary="next pa\n\trt"\n\n',
        '; boundary*0="next "; boundary*1="part"\n\n',
        "\n\n",
        '; boundary="next part"\n',
        '; boundary="next part"\nThis message is in MIME format.\n',
    ],
)
@pytest.mark.parametrize("gap", ["\n\n", "\n"])
def test_parts_are_found_below_a_badly_written_head(read_one, rest, gap):
    part = f"Content-Type: text/plain\nContent-Transfer-Encoding: base64{gap}T2FrIGJlYW1z"
    message = f"{FROM}Content-Type: multipart/mixed{rest}--next part\n{part}\n--next part--\n"
    assert read_one("1.eml", message).text == "Oak beams"


@pytest.mark.parametrize(
    "message",
    [
        f"{FROM}Subject: Roof\nDear Bo,\nCost: nine pounds\n\nAnn",
        f"{FROM}X-Note: badly\nfolded\nSubject: Roof\n\nDear Bo,\nCost: nine pounds\n\nAnn",
        "Subject: Roof\n" + multipart("mixed", "\nDear Bo,", "Cost: nine pounds\n\nAnn"),
    ],
)
def test_text_is_not_taken_for_fields_nor_fields_for_text(read_one, message):
    document = read_one("1.eml", message)
    assert (document.title, words(document.text)) == ("Roof", "Dear Bo, Cost: nine pounds Ann")


def test_the_frames_of_a_saved_page_are_read(read_one):
    pages = (f"Content-Type: text/html\n\n<p>{text}</p>" for text in ("Tide table", "High at six"))
    assert words(read_one("a.mht", multipart("related", *pages)).text) == "Tide table High at six"
