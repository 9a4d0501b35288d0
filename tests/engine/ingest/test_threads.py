import pytest

from tests.writing import ids_by_name


def mail(subject, people, month="Jan", day=1, references="", body="Noted."):
    writer, *recipients = (f"{name.title()} <{name}@example.org>" for name in people.split())
    return (
        f"From: {writer}\nTo: {', '.join(recipients)}\nSubject: {subject}\n"
        f"Date: {day} {month} 2022 09:00:00 +0000\n"
        f"References: {' '.join(f'<{name}@x>' for name in references)}\n\n{body}"
    )


@pytest.fixture
def threads(open_library, tmp_path):
    """Calls the messages a, b, c and so on, and gives the names in each thread."""

    def of(*messages):
        (tmp_path / "mail").mkdir()
        for name, message in zip("abcdef", messages, strict=False):
            (tmp_path / "mail" / name).write_text(f"Message-ID: <{name}@x>\n{message} {name * 3}")
        library, found = open_library(), {}
        library.add([tmp_path / "mail"])
        for name, id_ in sorted(ids_by_name(library).items()):
            key = library.entries([id_])[0].thread or name
            found[key] = found.get(key, "") + name
        return sorted(found.values())

    return of


def test_strangers_who_write_to_one_person_under_one_subject_are_no_thread(threads):
    assert threads(
        mail("Your quote", "me roofer", day=1),
        mail("Your quote", "me plumber", day=2),
        mail("Re: Your quote", "roofer me", day=3),
        mail("Re: Your quote", "plumber me partner", day=4),
        mail("Re: Your quote", "glazier me", day=5),
    ) == ["ac", "bd", "e"]


def test_strangers_on_one_list_answer_each_other(threads):
    messages = mail("Slates", "ann roofs"), mail("Re: Slates", "bo roofs", day=2)
    assert threads(*(f"List-Id: <roofs.x>\n{one}" for one in messages)) == ["ab"]


def test_a_new_subject_sent_with_reply_starts_a_thread_that_its_answers_join(threads):
    assert threads(
        mail("Garden party", "ann bo"),
        mail("Re: Garden party", "bo ann", day=2, references="a"),
        mail("Lost keys", "ann bo", day=20, references="ab"),
        mail("Re: Lost keys", "bo ann", day=21, references="abc"),
        mail("Re: Tax return", "ann bo", month="Jun", references="abcd"),
    ) == ["ab", "cd", "e"]


def test_a_thread_outlasts_a_silence_or_a_change_of_subject(threads):
    assert threads(
        mail("Garden party", "ann bo"),
        mail("Chairs", "bo ann", day=20, references="a", body="> Who brings what?\nI have six."),
        mail("Re: Chairs", "ann bo", month="Jun", references="ab"),
        mail("Folding chairs", "bo ann", month="Jun", day=20, references="abc"),
    ) == ["abcd"]
