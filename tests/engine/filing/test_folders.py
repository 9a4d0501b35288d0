import time

from tests.writing import ids_by_name, mailbox, message, prose, write_old


def outline(groups):
    return {g.label: outline(g.children) or len(g.documents) for g in groups}


def test_the_tree_is_the_real_hierarchy_and_keeps_its_ids(library, home):
    before = library.folders()
    for name in ("Empty", ".hidden"):
        (home / "Papers" / name).mkdir()
    folders = library.folders()
    hobbies = {"Astronomy": 8, "Football": 8}
    assert outline(folders.tree.groups) == {
        "Downloads": 3,
        "Papers": {"Baking": 8, "Empty": 0, "Hobbies": hobbies},
    }
    assert before.paths.items() <= folders.paths.items()
    assert folders.writable == set(folders.paths)


def test_mailboxes_maildirs_and_labels_are_folders(open_library, tmp_path):
    def mail(number, more=""):
        return message(f"Subject {number}", prose("tax", number), f"id{number}", more=more)

    top = tmp_path / "Mail"
    labelled = [mail(1, "X-Gmail-Labels: Home,Money/Tax"), mail(2, "X-Gmail-Labels: Home")]
    write_old(top / "Takeout.mbox", mailbox(labelled))
    write_old(top / "Local/Work", mailbox([mail(3)]))
    write_old(top / "Local/Work.sbd/Old", mailbox([mail(4)]))
    for number, name in ((5, "Maildir"), (6, "Maildir/.Club.2020")):
        write_old(top / name / f"cur/160000000{number}.host:2,S".replace(":", ";"), mail(number))
        (top / name / "new").mkdir()
    library = open_library()
    library.add(top)
    folders = library.folders()
    assert outline(folders.tree.groups[0].children) == {
        "Local": {"Work": {"Old": 1}},
        "Maildir": {"Club": {"2020": 1}},
        "Takeout": {"Home": 1, "Money": {"Tax": 1}},
    }
    assert sorted(folders.tree.members()) == sorted(library.tree().members())
    named = {group.label: group for group in folders.tree.walk()}
    assert folders.also == {named["Home"].id: named["Tax"].documents}
    assert {"2020", "Work", "Tax"} & {g for g in named if named[g].id in folders.writable} == {
        "2020"
    }


def test_a_message_in_two_folders_counts_in_both_and_in_all_above_them(open_library, tmp_path):
    mail = [message(f"Subject {n}", prose("tax", n), f"id{n}") for n in range(3)]
    library = open_library()
    write_old(tmp_path / "Local/Archive", mailbox(mail))
    library.add(tmp_path / "Local")
    for number, folder in enumerate(("", ".Work.2020")):
        write_old(tmp_path / "Server" / folder / f"cur/{number}.host;2,S", mail[number])
        (tmp_path / "Server" / folder / "new").mkdir()
    library.add(tmp_path / "Server")
    library.mark_inbox(tmp_path / "Server")
    folders = library.folders()
    sizes = {g.label: g.size + len(folders.also.get(g.id, ())) for g in folders.tree.walk()}
    assert sizes == {"Local": 3, "Archive": 3, "Server": 2, "Work": 1, "2020": 1}
    assert library.incoming().waiting == 1


def test_what_came_after_the_first_import_is_recent_for_a_week(library, home, monkeypatch):
    assert library.incoming().recent == ()
    write_old(home / "Downloads/new.txt", prose("tax", 1))
    (home / "Downloads/a.txt").rename(home / "Downloads/renamed.txt")
    library.sync()
    assert library.incoming().recent == (ids_by_name(library)["new.txt"],)
    later = time.time() + 8 * 86_400
    monkeypatch.setattr("time.time", lambda: later)
    assert library.incoming().recent == ()
