import pytest

from docgrove.importers.document import outside
from docgrove.importers.mail.asides import asides
from tests.importers.promises import words

OWN = "The roof needs new tiles before the winter."
NOTES_HEADERS = (
    "Ann Lee@SALES\n05/16/2000 08:33 AM\nTo: Bo Chen/HOU@HOU, Cy \nRoy/HOU@HOU\ncc:\nSubject: Roof"
)


def own(text, reply=True, forward=False):
    return words(outside(text, asides(text, reply, forward)))


@pytest.mark.parametrize(
    "text",
    [
        "On Mon, 4 Mar 2024, Ann wrote:\n> Any news?\n>> Older\n\n{}",
        "{}\n\nAm 4.3.2024 schrieb Ann:\n> Neues?",
        "In article <1@example.org>,\nann@example.org (Ann) writes:\n: Any news?\n: At all?\n\n{}",
        "  AL> Any news?\n\n{}",
        "{}\n\n-----Original Message-----\nFrom: Ann\nSent: Monday\n\nIs there any news of it?",
        "{}\n\nVon: Ann\nGesendet: Montag\nAn: Bo\nBetreff: Dach\n\nGibt es Neues?",
        "-----Original Message-----\nFrom: Ann\nSent: Monday\nTo: Bo\nSubject: Roof\n\n{}",
        "{}\n-- \nBo Chen\nWe build what you dream of",
        "{}\n\nKind regards,\nBo Chen\nHead of Roofing",
        "{}\n\nBo Chen\nRoofing Ltd\n555-0100",
        "{}\n\nSent from my telephone",
        "{}\n-- \nBo\n\n_______________\nRoofers mailing list\nhttps://example.org/listinfo/roofers",
        "{}\n\nTo unsubscribe from this group, write to:\nleave@example.org",
        "{}\n\nhttps://example.org/mailman/listinfo/roofers\n",
        "{}\n\nThis message is private. If you are not the intended\nrecipient, delete it.",
        "{}\n\nRegards,\nBo\n\nYou are receiving this because you joined.\n\n <<plan.doc>>",
        "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA1\n\n{}\n"
        "-----BEGIN PGP SIGNATURE-----\n\niQEz\n-----END PGP SIGNATURE-----",
        f"---- Forwarded by Bo Chen/HOU on 08/08/2000 09:55 \nAM ----\n\n{NOTES_HEADERS}\n\n{{}}",
    ],
)
def test_only_the_writers_own_words_are_left(text):
    assert own(text.format(OWN)) == OWN


@pytest.mark.parametrize(
    "text",
    [
        f"{OWN}\n\nThanks\n\nI also think that we should paint the door.",
        f"{OWN}\n\nHow do I unsubscribe from the roofers' paper?",
        f"{OWN}\n\n-----\n\nAnd then there is the matter of the door.",
        f"{OWN}\n\nPrices:\n| tile | 3 |\n| slate | 5 |",
        "> Nothing but a quote, which is then the message.",
        "-- \nNothing but a signature",
    ],
)
def test_what_only_looks_like_an_aside_stays(text):
    assert own(text) == words(text)


def test_a_message_pasted_into_a_new_one_is_its_point():
    pasted = f"Look:\n\nFrom: Ann\nDate: Monday\nSubject: Roof\n\n{OWN}"
    assert own(pasted, reply=False) == f"Look: {OWN}"


def test_what_is_forwarded_is_the_message():
    assert OWN in own(f"Look:\n\n> {OWN}", forward=True)
