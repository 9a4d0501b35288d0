import pytest

from tests.writing import ids_by_name, prose, write_old


@pytest.mark.parametrize("query", ["in:mine", 'path:"{files}/Mine" -zebra'])
def test_a_rule_and_a_saved_search_follow_a_renamed_folder(open_library, tmp_path, query):
    files = tmp_path / "files"
    for number in range(3):
        write_old(files / f"Mine/{number}.txt", prose("tax", number))
    write_old(files / "Club/Ours/other.txt", prose("football", 1))
    library = open_library()
    library.add([files])
    query = query.format(files=files)
    group = library.teach("Mine", rule=query).groups[0].id
    library.save_search("Kept", query)

    for old, new in (("Mine", "Ours"), ("Ours", "Their own")):
        write_old((files / old).rename(files / new) / f"{new}.txt", prose("baking", len(new)))
        library.sync()
        wanted = {id_ for name, id_ in ids_by_name(library).items() if name != "other.txt"}
        assert set(library.tree().find(group).members()) == wanted
        assert set(library.tagged("Kept").members()) == wanted

    (rule,) = library.tree().find(group).rules
    assert "Ours" not in rule
    assert not library.rule(group, rule, remove=True).find(group).size


def test_a_rule_keeps_the_old_name_while_another_folder_has_it(open_library, tmp_path):
    for year in (2023, 2024):
        write_old(tmp_path / f"files/{year}/Tax/bill.txt", prose("tax", year))
    library = open_library()
    library.add([tmp_path / "files"])
    group = library.teach("Tax", rule="in:tax").groups[0].id
    (tmp_path / "files/2023/Tax").rename(tmp_path / "files/2023/Paid")
    library.sync()
    assert library.tree().find(group).size == 2


def test_a_rule_stays_with_a_folder_that_was_only_emptied(open_library, tmp_path):
    write_old(tmp_path / "files/New/bill.txt", prose("tax", 1))
    library = open_library()
    library.add([tmp_path / "files"])
    group = library.teach("To do", rule="in:New").groups[0].id
    (tmp_path / "files/New").rename(tmp_path / "files/Done")
    (tmp_path / "files/New").mkdir()
    library.sync()
    assert library.tree().find(group).rules == ("in:New",)
