from docgrove.engine.records import Recipe
from tests.importers import making
from tests.writing import prose


def test_attachments_are_no_part_of_a_score(open_library, tmp_path):
    for subject, other in (("baking", "football"), ("football", "baking")):
        (tmp_path / "mail" / subject).mkdir(parents=True)
        for number in range(8):
            attached = {"a.txt": prose(other, number + 10).encode()}
            message = making.eml(f"Note {subject} {number}", [prose(subject, number)], attached)
            (tmp_path / "mail" / subject / f"{number}.eml").write_bytes(message)
    (scores,) = open_library().evaluate(tmp_path / "mail", [Recipe(groups=2)])
    assert scores.accuracy == 1
