import pytest

from docgrove.gui.wording import period, person, within

KEY = "message-7f2c3d863f6e6e94fb36"


@pytest.mark.parametrize(
    ("part", "shown"),
    [
        (KEY, "Inbox"),
        (f"{KEY}/bill.pdf", "Inbox › bill.pdf"),
        (f"Mail/2024.mbox/{KEY}", "Inbox › Mail/2024.mbox"),
        ("message-to-ana.txt", "Inbox › message-to-ana.txt"),
    ],
)
def test_a_message_is_placed_without_its_key(part, shown):
    assert within("Inbox", part) == shown


def test_a_name_may_hold_angle_brackets():
    assert person("Ana <3 Ben <ana@example.org>") == "Ana <3 Ben"
    assert person("Ana <3 Ben") == "Ana <3 Ben"
    assert person("<ana@example.org>") == "ana@example.org"


def test_a_period_is_said_in_few_words():
    assert period("2002-10-06", "2002-11-03") == "6 Oct – 3 Nov 2002"
    assert period("2002-10-06", "2003-11-03") == "6 Oct 2002 – 3 Nov 2003"
    assert period("2002-01-01", "2002-12-31") == "2002"
    assert period("2002-10-06", None) == "Since 6 Oct 2002"
