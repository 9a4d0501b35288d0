"""Third-party files with known contents."""

import json

from docgrove.importers import reading
from docgrove.importers.document import Document, Options, Skip
from tests.importers.promises import check_promises, everything, words


def test_every_sample_gives_what_is_expected_of_it(shared):
    folder, wrong = shared / "formats", []
    for line in (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines():
        expected = json.loads(line)
        if expected["file"].endswith(".ps") and "ghostscript" not in reading.programs():
            continue
        results = list(reading.read(str(folder / expected["file"]), Options()))
        check_promises(results)
        wrong += [(expected["file"], fault) for fault in _faults(results, expected)]
    assert wrong == []


def _faults(results, expected):
    documents = [one for one in results if isinstance(one, Document)]
    inside = everything(attached for one in documents for attached in one.attachments)
    text = words(" ".join(one.text for one in documents))
    attached = words(" ".join(one.text for one in inside if isinstance(one, Document)))
    reasons = " ".join(one.reason for one in results if isinstance(one, Skip))
    yield from (phrase for phrase in expected["contains"] if phrase not in text)
    yield from (phrase for phrase in expected.get("lacks", ()) if phrase in text)
    yield from (one for one in expected.get("attachment_contains", ()) if one not in attached)
    if len(documents) != expected["documents"] or expected.get("skip", "") not in reasons:
        yield reasons or len(documents)
    elif "title" in expected and documents[0].title != expected["title"]:
        yield documents[0].title
