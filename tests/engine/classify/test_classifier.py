import numpy as np
import pytest

from docgrove.engine.classify.classifier import SURE, Classifier
from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.text.corpus import Zone, quota
from tests.writing import message, prose


def texts(kind, count, name=None):
    return {f"{name or kind}-{n}": prose(kind, f"{name}{n}") for n in range(count)}


@pytest.fixture
def guess(pile):
    """Classes map a name such as "Home/Tax" to its files. Gives each new file's best class."""

    def run(classes, new):
        read = pile({**new, **{n: t for files in classes.values() for n, t in files.items()}})
        stems = [{name.split(".")[0] for name in files} for files in (*classes.values(), new)]
        label = {read.ids[stem]: at for at, own in enumerate(stems) for stem in own}
        known = load_corpus(read.store, [i for i in label if label[i] < len(classes)], list(Zone))
        asked = load_corpus(read.store, [read.ids[stem] for stem in stems[-1]], list(Zone))
        y = np.array([label[id_] for id_ in known.ids.tolist()], dtype=int)
        found = Classifier(known, y, [name.split("/") for name in classes]).predict(asked)
        assert found.probabilities.sum(axis=1) == pytest.approx(1, abs=1e-4)
        best = found.probabilities[:, :-1].argmax(axis=1).tolist()
        return {
            read.names[id_]: (
                list(classes)[best[row]],
                found.probabilities[row, best[row]] >= SURE,
                next(found.reasons(row, [best[row]], 3)),
            )
            for row, id_ in enumerate(asked.ids.tolist())
        }

    return run


@pytest.mark.parametrize("kinds", [["baking"], ["baking", "tax"], ["baking", "tax", "astronomy"]])
def test_among_however_few_classes_a_member_is_sure_and_a_stranger_is_not(guess, kinds):
    classes = {f"Folder {n}": texts(kind, 8) for n, kind in enumerate(kinds)}
    found = guess(classes, {"x": prose("baking", 50), "y": prose("football", 50), "z": "1 2 3"})
    assert found["x"][:2] == ("Folder 0", True)
    assert found["x"][2] and all(word in prose("baking", 50) for word in found["x"][2])
    assert not (found["y"][1] or found["z"][1])


def test_an_empty_class_is_known_by_its_name(guess):
    classes = {"Kitchen": texts("baking", 5), "Music/Violins": {}, "Music/Pianos": {}}
    assert (
        guess(classes, {"x": "Restringing a violin\n\nThe violin needs it."})["x"][0]
        == "Music/Violins"
    )
    assert guess({"Violins": {}, "Pianos": {}}, {"x": "A piano"})["x"][0] == "Pianos"


def test_file_names_tell_like_texts_apart(guess):
    classes = {"A": texts("tax", 5, "payslip"), "B": texts("tax", 5, "pension")}
    found = guess(classes, {"payslip-9": prose("tax", 70), "pension-9": prose("tax", 71)})
    assert (found["payslip-9"][0], found["pension-9"][0]) == ("A", "B")


def test_senders_tell_like_messages_apart(guess):
    def mail(sender, numbers):
        return {
            f"{n}.eml": message(f"No. {n}", prose("tax", n), f"m{n}", sender=sender)
            for n in numbers
        }

    ana, bo = "Ana Ruiz <ana@bank.example>", "Bo Lind <bo@club.example>"
    found = guess(
        {"A": mail(ana, range(5)), "B": mail(bo, range(5, 10))}, mail(ana, [20]) | mail(bo, [21])
    )
    assert (found["20"][0], found["21"][0]) == ("A", "B")


def test_doubt_between_two_subfolders_does_not_leave_their_parent(guess):
    classes = {f"Food/{year}": texts("baking", 4, f"y{year}") for year in range(4)}
    best, sure, _ = guess({**classes, "Tax": texts("tax", 8)}, {"x": prose("baking", 50)})["x"]
    assert best.startswith("Food/") and not sure


def test_a_year_chooses_among_folders_of_years(guess):
    def bills(year, numbers):
        return {f"{n}": f"Statement for {year}\n\n{prose('tax', n)}" for n in numbers}

    classes = {"Tax/2023": bills(2023, range(4)), "Tax/2024": bills(2024, range(4, 8))}
    found = guess(
        {**classes, "Food": texts("baking", 4)}, bills(2023, [20, 21]) | bills(2024, [22, 23])
    )
    assert [found[f"{n}"][0] for n in range(20, 24)] == ["Tax/2023"] * 2 + ["Tax/2024"] * 2


def test_a_reason_is_no_extension_and_no_stop_word_of_the_documents_own_language(guess):
    spanish = "La receta de la paella es de mi abuela, y el arroz es para los que vienen a la casa."
    classes = {"A": {f"paella{n}.txt": f"{spanish} {n}" for n in "ab"}, "B": texts("tax", 8)}
    reasons = guess(classes, {"nueva.txt": spanish})["nueva"][2]
    assert reasons and set(reasons) <= {"receta", "paella", "abuela", "arroz", "casa", "vienen"}


def test_small_classes_give_all_their_examples_and_the_large_share_the_rest():
    assert quota([5, 900, 5, 400], 110) == 50
    assert quota([5, 5], 100) >= 5
    assert quota([3] * 50, 10) == 1


def test_a_document_gets_the_same_odds_alone_as_among_many(pile):
    kinds = ("baking", "tax", "astronomy")
    read = pile({name: text for kind in kinds for name, text in texts(kind, 4).items()})
    known = load_corpus(read.store, None, list(Zone))
    y = np.array([kinds.index(read.names[id_].split("-")[0]) for id_ in known.ids.tolist()])
    classifier = Classifier(known, y, [[kind] for kind in kinds])
    alone = classifier.predict(known.take(np.arange(1))).log_odds
    assert alone == pytest.approx(classifier.predict(known).log_odds[:1], abs=1e-3)
