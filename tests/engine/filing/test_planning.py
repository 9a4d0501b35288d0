import pytest

from docgrove.engine.filing.planning import by_topics
from docgrove.engine.records import Group, Source, Tree
from docgrove.engine.runtime.errors import DocgroveError
from tests.writing import files_under, ids_by_name, mailbox, message, prose, write_old


def plan_all(library, home):
    return library.plan_filing([home / "Downloads"], home / "Papers", everything=True)


def test_a_taken_name_is_numbered_and_an_identical_file_stays(library, home):
    write_old(home / "Papers/Baking/A.TXT", prose("baking", 50))
    write_old(home / "Downloads/more/a.txt", prose("baking", 51))
    write_old(home / "Downloads/baking-0.txt", prose("baking", 0))
    plan = plan_all(library, home)
    assert {"a (2).txt", "a (3).txt"} == {m.target[-9:] for m in plan.moves if "Baking" in m.target}
    assert [skip.path for skip in plan.skipped] == [str(home / "Downloads/baking-0.txt")]


def test_projects_mailboxes_and_files_in_use_stay(library, home):
    staying = ["clone/docs/x.txt", "tool/x.txt", "open.txt"]
    for number, name in enumerate(staying):
        write_old(home / "Downloads" / name, prose("baking", 60 + number))
    for sign in ("clone/.git/HEAD", "tool/package.json", ".~lock.open.txt#"):
        write_old(home / "Downloads" / sign, "{}")
    write_old(home / "Downloads/club.mbox", mailbox([message("Rye", prose("baking", 70))]))
    plan = plan_all(library, home)
    assert [move.source[-5:] for move in plan.moves] == ["a.txt", "b.txt", "c.txt"]
    skipped = {skip.path for skip in plan.skipped}
    assert skipped >= {str(home / "Downloads" / name) for name in (*staying, "club.mbox")}


def test_a_saved_page_takes_its_folder_along(library, home):
    write_old(home / "Downloads/Rye.html", f"<p>{prose('baking', 80)}</p>")
    write_old(home / "Downloads/Rye_files/style.css", "p {}")
    start = files_under(home)
    library.file(plan_all(library, home))
    assert (home / "Papers/Baking/Rye_files/style.css").exists()
    assert not any((home / "Downloads").iterdir())
    library.undo()
    assert files_under(home) == start


def test_topics_get_safe_folders_and_use_those_that_are_there(tmp_path):
    (tmp_path / "tax").mkdir()
    inner = Group(3, "CON", documents=(3,))
    tree = Tree(
        (Group(1, "../up.", documents=(1,), children=(inner,)), Group(2, "Tax", (), None, (2,)))
    )
    folders = by_topics(tree, {1, 2, 3}, str(tmp_path), everything=False)
    names = {1: "_up", 2: "tax", 3: "_up/CON_"}
    assert folders == {id_: str(tmp_path / name) for id_, name in names.items()}


@pytest.mark.parametrize("place", ["Downloads/b.txt", "Downloads/b.txt/inner", "library/index"])
def test_a_file_or_the_library_is_no_folder_to_file_into(library, home, place):
    with pytest.raises(DocgroveError, match="filed"):
        library.plan_moves({ids_by_name(library)["a.txt"]: str(home / place)})


def test_a_mailbox_in_the_inbox_holds_up_nothing_else(library, home):
    for name, seed in (("Downloads/new.mbox", 1), ("Papers/Mail/old.mbox", 2)):
        write_old(home / name, mailbox([message(f"Bill {seed}", prose("tax", seed))]))
    assert len(plan_all(library, home).moves) == 3
    library.mark_inbox(home / "Downloads")
    assert len(library.suggest_anywhere()) == library.incoming().waiting == 3


def test_of_a_message_in_two_folders_only_the_waiting_copy_moves(library, home):
    mail = message("Rye", prose("baking", 70), "rye")
    write_old(home / "Papers/Baking/rye.eml", mail)
    library.sync()
    write_old(home / "Downloads/saved.eml", mail)
    (skip,) = plan_all(library, home).skipped
    assert (skip.path, "already" in skip.reason) == (str(home / "Downloads/saved.eml"), True)
    library.mark_inbox(home / "Downloads")
    id_ = library.suggest_anywhere()[-1].id
    library.file(library.plan_moves({id_: str(home / "Papers/Club")}))
    assert sorted(path.name for path in (home / "Papers").rglob("*.eml")) == [
        "rye.eml",
        "saved.eml",
    ]
    folders = library.folders()
    assert (folders.tree.members().count(id_), [*folders.also.values()]) == (1, [(id_,)])


def test_what_was_taken_in_from_a_saved_pages_folder_goes_with_the_page(library, home):
    write_old(home / "Downloads/Rye.html", f"<p>{prose('baking', 80)}</p>")
    write_old(home / "Downloads/Rye_files/frame.html", f"<p>{prose('football', 81)}</p>")
    library.add([home / "Downloads/Rye_files"])
    plan = plan_all(library, home)
    before = ids_by_name(library)
    assert not library.file(plan).skipped
    for folder in ("Papers/Baking", "Downloads"):
        (frame,) = library.entries([before["frame.html"]])
        assert frame.path == str(home / folder / "Rye_files/frame.html")
        assert library.sync().added == 0 and ids_by_name(library) == before
        assert not library.status().offline
        if folder != "Downloads":
            library.undo()


def test_no_document_is_filed_to_where_it_would_be_left_out(library, home):
    write_old(home / "Papers/Removed/x.txt", prose("baking", 90))
    write_old(home / "Papers/.taken in/y.txt", prose("baking", 91))
    library.add([Source(str(home / "Papers"), ("Private",)), home / "Papers/.taken in"])
    library.remove([home / "Papers/Removed"])
    id_ = ids_by_name(library)["a.txt"]
    rules = {"Private/2024": "your pattern", "Removed/New": "removed by you", ".old": "hidden"}
    for folder, rule in rules.items():
        plan = library.plan_moves({id_: str(home / "Papers" / folder)})
        assert not plan.moves
        assert rule in plan.skipped[0].reason
    assert library.plan_moves({id_: str(home / "Papers/.taken in")}).moves
