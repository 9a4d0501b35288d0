import datetime
import random
import tarfile

import pytest

from benchmarks.paperwork import score
from tests.importers import making

SENDER = "Harbour Water\n"


@pytest.mark.parametrize(
    "written",
    [
        *("2021-03-09", "2021/3/9", "09.03.2021", "09.03.21", "9. 3. 2021", "09-Mar-21"),
        *("9th March 2021", "March 9, 2021", "Mar. 9th 2021", "9. März 2021", "9 mars 2021"),
        *("9 de marzo de 2021", "9 marzo 2021", "9 de março de 2021", "9 maart 2021", "09MAR2021"),
        *(
            "9 marca 2021",
            "9/3-2021",
            "9 MAR '21",
            "令和3年3月9日",
            "9 марта 2021",
            "2021年3月9日",
            "2021년 3월 9일",
            "2021-03-09T10:00",
        ),
    ],
)
def test_each_spelling_gives_the_same_day(read_one, written):
    document = read_one("a.txt", f"{SENDER}{written}\n")
    assert (document.date, document.date_from) == ("2021-03-09", "text")


@pytest.mark.parametrize(
    "text",
    [
        "Due date: 2021-04-01\nInvoice date: 2021-03-09",
        "Date of birth: 1980-02-01\nDate: 2021-03-09",
        "Order date 2021-02-01 Date 2021-03-09",
        "Period 01.02.2021 - 28.02.2021\nKiel, 09.03.2021",
        "Invoice date  Due date\n2021-03-09  2021-04-01",
        "Order date Invoice date Due date\n2021-02-01 2021-03-09 2021-04-01",
        "Ihre Nachricht vom   Zeichen   Datum\n01.02.2021   AB   09.03.2021",
        "Last name: Lee  Date 9 March 2021",
        "February 10, 2021 through March 9, 2021",
        "Due\n2021-04-01\nNo. 7 of 2021-03-09",
        "Auftrag vom 01.02.2021\n" + "Posten\n" * 900 + "Wien, am 9. März 2021",
        "This agreement between the parties named below is dated as of March 9, 2021 and says",
    ],
)
def test_the_day_of_issue_beats_the_other_dates(read_one, text):
    assert read_one("a.txt", SENDER + text).date == "2021-03-09"


@pytest.mark.parametrize(
    ("rest", "day"),
    [
        ("Pay by 28/04/2021", "2021-04-03"),
        ("Pay by 04/28/2021, with VAT", "2021-03-04"),
        ("Merci de votre commande", "2021-04-03"),
        ("Thank you. Salem, OR 97301", "2021-03-04"),
        ("Thank you for the £20", "2021-04-03"),
        ("Please pay the rest by 1 May 2021", "2021-04-03"),
    ],
)
def test_day_and_month_are_settled_by_the_rest_of_the_document(read_one, rest, day):
    assert read_one("a.txt", f"{SENDER}03/04/2021\n{rest}").date == day


@pytest.mark.parametrize(
    "text",
    [
        "Tel. 01.02.03.04.05",
        "Release 1.2.10",
        "31.02.2021",
        "See example.org/blog/2021/03/09/tides",
        "The bridge was opened to traffic on 9 March 1991 and has stood ever since.",
    ],
)
def test_other_numbers_and_the_dates_of_events_are_not_taken(read_one, text):
    assert read_one("a.txt", SENDER + text).date is None


@pytest.mark.parametrize(
    "name",
    ["2021-03-01 bill", "Scan_20210301_101500", "bill_2021_03_01", "1 March 2021", "pay 2021-03"],
)
def test_the_name_beats_the_day_that_the_file_was_made(read_one, name):
    document = read_one(f"{name}.pdf", making.pdf("Water bill", ["Please pay."]))
    assert (document.date, document.date_from) == ("2021-03-01", "name")


def test_the_printed_date_beats_the_day_of_scanning(read_one):
    assert read_one("scan 2023-01-05.txt", "Date: 9 March 2021").date == "2021-03-09"


def test_a_ledgers_rows_do_not_date_it(read_one):
    assert read_one("a.csv", "Date,Amount\n2021-03-09,12\n").date is None


def test_an_attachment_takes_its_messages_date_unless_it_has_its_own(read_one):
    files = {"terms.txt": b"Back by noon.", "bill.txt": b"Date: 2020-01-02"}
    attached = read_one("a.eml", making.eml("Hire", ["Here"], files)).attachments
    assert [one.date[:10] for one in attached] == [making.DAY, "2020-01-02"]


@pytest.mark.parametrize("header", ["", "Date: 2024/03/05\n", "Date: Di, 5 Mrz 2024 09:15 +0100\n"])
def test_a_message_is_dated_by_an_odd_header_or_by_its_separator(read_one, header):
    separator = making.SEPARATOR.replace(b"2024", b"2025") if header else making.SEPARATOR
    message = f"From: a@example.org\nSubject: Poles\n{header}\nIn the loft.\n"
    assert read_one("Out.mbox", separator + message.encode()).date[:10] == making.DAY


def test_any_day_is_read_back(read_one):
    rng = random.Random(0)
    for _ in range(60):
        day = datetime.date(1970, 1, 1) + datetime.timedelta(rng.randrange(20_000))
        spelling = rng.choice(["%Y-%m-%d", "%d.%m.%Y", "%d %B %Y", "%b %d, %Y", "%d.%m.%y"])
        assert read_one("a.txt", f"Date: {day:{spelling}}").date == day.isoformat()


def test_real_paperwork_gets_its_dates_titles_and_cells(shared, tmp_path):
    with tarfile.open(shared / "paperwork" / "paperwork.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    scores = score(next(tmp_path.rglob("expected.jsonl")).parent)
    for kind, floor in {"dates": 0.95, "titles": 0.95, "sheets": 1}.items():
        total, right, baseline = scores[kind]
        assert right >= max(floor * total, baseline), kind
