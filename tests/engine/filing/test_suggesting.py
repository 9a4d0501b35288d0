import shutil
from pathlib import Path

import pytest

from docgrove.engine.filing.suggesting import suggest
from tests.writing import ids_by_name, prose, write_old

RIGHT = {"a.txt": "Baking", "b.txt": "Astronomy", "c.txt": "Football"}


def best(suggestions):
    return {Path(one.path).name: Path(one.folders[0].folder).name for one in suggestions}


def offered(suggestions):
    return {Path(each.folder).name for one in suggestions for each in one.folders}


def test_folders_at_any_depth_are_suggested_though_nothing_was_added(open_library, home):
    suggestions = open_library().suggest([home / "Downloads"], home / "Papers")
    assert best(suggestions) == RIGHT
    assert all(one.sure and len(one.folders) == 3 and one.folders[0].words for one in suggestions)


@pytest.mark.parametrize("inbox", ["Papers/Inbox", "Papers"])
def test_an_inbox_may_lie_among_the_folders_or_hold_them(open_library, home, inbox):
    shutil.copytree(home / "Downloads", home / inbox, dirs_exist_ok=True)
    suggestions = open_library().suggest([home / inbox], home / "Papers")
    assert (best(suggestions), offered(suggestions)) == (RIGHT, set(RIGHT.values()))


def test_nothing_is_learnt_from_a_marked_inbox_or_a_project(library, home):
    for number in range(9):
        write_old(home / f"Papers/Scans/{number}.txt", prose("baking", 20 + number))
        write_old(home / f"Papers/Code/{number}.txt", prose("baking", 30 + number))
    (home / "Papers/Code/.git").mkdir()
    library.mark_inbox(home / "Papers/Scans")
    assert offered(library.suggest([home / "Downloads"], home / "Papers")) == set(RIGHT.values())
    assert set(best(library.suggest_anywhere()).values()) == {"Baking"}


def test_a_run_that_fits_nowhere_is_never_sure_and_is_offered_a_folder(library, home):
    for number in range(4):
        write_old(home / f"Downloads/t{number}.txt", prose("tax", number))
    suggestions = library.suggest([home / "Downloads"], home / "Papers")
    known, strays = suggestions[:3], suggestions[3:]
    assert not any(one.sure or one.fits for one in strays)
    (new,) = {one.new_folder for one in strays}
    assert Path(new).parent == home / "Papers" and not any(one.new_folder for one in known)


def test_it_learns_from_a_filing(library, home):
    for number in range(6):
        write_old(home / f"Downloads/t{number}.txt", prose("tax", number))
    library.mark_inbox(home / "Downloads")
    library.sync()
    assert "Money" not in offered(library.suggest_anywhere())
    ids = ids_by_name(library)
    money = {ids[f"t{number}.txt"]: str(home / "Papers/Money") for number in range(5)}
    library.file(library.plan_moves(money))
    assert best(library.suggest_anywhere())["t5.txt"] == "Money"


def test_a_document_in_the_wrong_folder_is_pointed_out(library, home):
    library.mark_inbox(home / "Downloads")
    assert library.misfiled() == []
    write_old(home / "Papers/Baking/stray.txt", prose("football", 40))
    library.sync()
    assert best(library.misfiled()) == {"stray.txt": "Football"}
    library.confirm_folders([ids_by_name(library)["stray.txt"]])
    assert library.misfiled() == []
    library.undo()
    assert best(library.misfiled()) == {"stray.txt": "Football"}


def test_a_second_download_of_a_filed_document_is_known(library, home):
    filed = home / "Papers/Baking/baking-0.txt"
    shutil.copy2(filed, home / "Downloads/again.txt")
    shutil.copy2(home / "Downloads/a.txt", home / "Downloads/a (1).txt")
    suggestions = library.suggest([home / "Downloads"], home / "Papers")
    known = {Path(one.path).name: one.filed_as for one in suggestions if one.filed_as}
    assert known == {"again.txt": str(filed)}
    filed.unlink()
    assert not library.plan_discarding(suggestions).moves


def test_the_downloads_folder_is_never_suggested_even_if_unmarked(library, home, monkeypatch):
    monkeypatch.setattr("platformdirs.user_downloads_dir", lambda: str(home / "Downloads"))
    wanted = [ids_by_name(library)["baking-0.txt"]]
    assert offered(suggest(library._store, (), wanted, None)) == set(RIGHT.values())


def test_a_new_folder_goes_beside_those_that_its_documents_resemble(library, home):
    for number in range(5):
        text = prose("astronomy", number, 30) + prose("football", number, 30)
        write_old(home / f"Downloads/t{number}.txt", text + prose("tax", number, 50))
    suggestions = library.suggest([home / "Downloads"], home / "Papers")
    parents = {Path(one.new_folder).parent for one in suggestions if one.new_folder}
    assert parents == {home / "Papers/Hobbies"}


def test_unrelated_articles_with_the_same_small_print_are_no_run(open_library, home, corpus):
    articles = sorted(corpus("wikipedia-schools").rglob("*.txt"))
    for article in articles[:: len(articles) // 4][:4]:
        shutil.copyfile(article, home / "Downloads" / article.name)
    for note in sorted((corpus("til") / "git").iterdir())[:30]:
        write_old(home / "Papers/Git" / note.name, note.read_text(encoding="utf-8"))
    suggestions = open_library().suggest([home / "Downloads"], home / "Papers")
    assert {one.new_folder for one in suggestions} == {None}


def test_a_renamed_inbox_stays_one_and_a_deleted_one_passes_to_no_other(library, home):
    (inbox := home / "Papers/Scans").mkdir()
    library.mark_inbox(inbox)
    inbox = inbox.rename(home / "Papers/To do")
    library.sync()
    assert library.incoming().inboxes == (str(inbox),)
    inbox.rmdir()
    (home / "Papers/Garden").mkdir()
    library.sync()
    assert library.incoming().inboxes == (str(inbox),)
