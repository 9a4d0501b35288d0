import base64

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
    same = read_one("1.eml", multipart("alternative", "\nThe *whole* story of the roof", page))
    stub = read_one("2.eml", multipart("alternative", "\nSee the HTML", page))
    assert same.text == "The *whole* story of the roof"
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
    assert read_one("1.eml", multipart("mixed", "\nText", *parts)).attachments == ()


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
