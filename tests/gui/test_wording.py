import pytest

from gui.wording import person, within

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
