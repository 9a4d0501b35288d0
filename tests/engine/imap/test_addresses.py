import os
from pathlib import Path
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pathvalidate import is_valid_filename

from docgrove.engine.imap.addresses import Account, file_name, parse_url, shown
from docgrove.engine.runtime.errors import WrongCall


@pytest.mark.parametrize(
    ("typed", "account", "rest"),
    [
        ("imaps://ana@Mail.Example.org", Account("ana", "mail.example.org"), ""),
        ("imaps://ana@a.org@b.org:993/", Account("ana@a.org", "b.org"), ""),
        (
            "imaps://ana%40a.org@b.org:99/To @do/2024",
            Account("ana@a.org", "b.org", 99),
            "To @do/2024",
        ),
        ("imaps:/corp%5Cana@[::1]:99/INBOX", Account("corp\\ana", "::1", 99), "INBOX"),
    ],
)
def test_a_url_is_read_as_people_type_it(typed, account, rest):
    assert parse_url(typed) == (account, rest)
    assert parse_url(account.url) == (account, "")
    assert shown(account.mirror(Path("library"))) == account.url


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("imap://ana@example.org", "only over TLS"),
        ("imaps://ana:hunter2@example.org", "Leave the password out"),
        ("imaps://example.org", "USER@HOST"),
        ("imaps://ana@example.org:99999", "USER@HOST"),
        ("imaps://ana%0D%0Ahunter2@example.org", "USER@HOST"),
    ],
)
def test_a_wrong_url_is_refused_and_not_repeated(typed, cause):
    with pytest.raises(WrongCall, match=cause) as refusal:
        parse_url(typed)
    assert "hunter2" not in str(refusal.value)


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(["..", "CON", "nul.txt", "cur", "a/b", "50%25"])
    | st.text(min_size=1, max_size=20)
)
def test_any_folder_has_a_safe_name_that_gives_it_back(name):
    safe = file_name(name)
    assert unquote(safe) == name
    assert is_valid_filename(safe) and not safe.startswith(".") and safe != "cur"


def test_a_mirrored_message_is_shown_by_its_url():
    root = Account("ana", "example.org").mirror(Path("library"))
    path = os.path.join(root, "Büro", file_name("Q1: in/out"), "cur", "0a,V=5,U=7!2,S")
    assert shown(path) == "imaps://ana@example.org/Büro/Q1: in%2Fout/;UID=7"
    assert shown("papers/cur/0a") == "papers/cur/0a"
