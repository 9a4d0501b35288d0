import os
import subprocess
import sys

import pytest

from docgrove.engine.runtime.errors import Cancelled
from docgrove.engine.runtime.progress import Progress
from tests.dovecot import letter

KILLED_WHILE_FILING = """
import os, sys
from pathlib import Path
from docgrove.engine.library.library import Library
from docgrove.engine.runtime.progress import Progress

library, root = Library(Path(sys.argv[1])), Path(sys.argv[2])
kill = Progress(lambda step: step.stage == "Filing" and os.kill(os.getpid(), 9))
library.file(library.plan_filing([root], root, everything=True), kill)
"""


def write_maildir(folder, messages=()):
    for part in ("cur", "new", "tmp"):
        (folder / part).mkdir(parents=True)
    for name, content in dict(messages).items():
        (folder / name).write_bytes(content)
        os.utime(folder / name, (1e9, 1e9))


def messages_in(root):
    return {path.relative_to(root).as_posix() for path in root.rglob("17*")}


def ids(library):
    return {entry.title: entry.id for entry in library.entries(library.tree().members())}


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "mail"
    inbox = {"cur/171.a,U=5!2,FS": letter("baking", 90), "new/172.a": letter("astronomy", 90)}
    write_maildir(root, inbox)
    for name, subject, first in (
        (".K&APw-che", "baking", 0),
        (".Sky.Stars", "astronomy", 0),
        (".Sent", "baking", 9),
    ):
        numbers = range(first, first + 4)
        write_maildir(root / name, {f"cur/18{n}.a!2,S": letter(subject, n) for n in numbers})
    return root


@pytest.fixture
def library(open_library, root):
    library = open_library()
    library.add(root)
    return library


def test_the_top_of_a_maildir_is_an_inbox_that_files_into_its_folders(library, root):
    library.mark_inbox(root)
    assert library.incoming().waiting == 2
    assert [len(one.folders) for one in library.suggest_anywhere()] == [2, 2]
    assert "Küche" in [group.label for group in library.folders().tree.walk()]
    before = ids(library)
    library.file(library.plan_filing([root], root, everything=True))
    assert messages_in(root) == {".K&APw-che/cur/171.a!2,FS", ".Sky.Stars/new/172.a"}
    assert library.sync().added == 0 and ids(library) == before


def test_undo_finds_a_message_that_was_read_and_synced_meanwhile(library, root):
    library.file(library.plan_filing([root], root, everything=True))
    (root / ".Sky.Stars/new/172.a").rename(root / ".Sky.Stars/cur/172.a,U=9!2,RS")
    library.undo()
    assert messages_in(root) == {"cur/171.a!2,FS", "cur/172.a!2,RS"}
    library.redo()
    assert messages_in(root) == {".K&APw-che/cur/171.a!2,FS", ".Sky.Stars/cur/172.a!2,RS"}


def test_a_filing_that_was_stopped_is_undone(library, root):
    def stop(step):
        if step.stage == "Filing":
            raise Cancelled

    with pytest.raises(Cancelled):
        library.file(library.plan_filing([root], root, everything=True), Progress(stop))
    assert len({path.partition("/")[0] for path in messages_in(root)} & {"cur", "new"}) == 1
    library.undo()
    assert messages_in(root) == {"cur/171.a!2,FS", "new/172.a"}


def test_a_killed_filing_is_undone_though_the_mail_was_flagged_since(library, root):
    before = ids(library)
    call = [sys.executable, "-c", KILLED_WHILE_FILING, library.folder, root]
    assert abs(subprocess.run(call).returncode) == 9
    (moved,) = (root / path for path in messages_in(root) if path.startswith("."))
    moved.rename(moved.parent.with_name("cur") / f"{moved.name.partition('!')[0]}!2,R")
    library.sync()
    assert ids(library) == before
    library.undo()
    assert [path.partition("/")[0] in ("cur", "new") for path in messages_in(root)] == [True] * 2
    assert sum(path.endswith("!2,R") for path in messages_in(root)) == 1


def test_a_new_folder_follows_the_layout_of_its_maildir(library, root, tmp_path):
    write_maildir(tmp_path / "plain" / "INBOX", {"cur/173.a!2,": letter("football", 0)})
    library.add(tmp_path / "plain")
    known = ids(library)
    targets = {"baking 90": root / "Café" / "v1.2", "football 0": tmp_path / "plain" / "Club"}
    library.file(library.plan_moves({known[title]: str(to) for title, to in targets.items()}))
    assert (root / ".Caf&AOk-.v1_2/cur/171.a!2,FS").exists()
    assert sorted(os.listdir(tmp_path / "plain" / "Club")) == ["cur", "new", "tmp"]
    assert messages_in(tmp_path / "plain") == {"Club/cur/173.a!2,"}


def test_a_message_does_not_go_among_documents(library, tmp_path):
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers" / "a.txt").write_text("A note.")
    plan = library.plan_moves({ids(library)["baking 90"]: str(tmp_path / "papers")})
    assert not plan.moves and "not a Maildir" in plan.skipped[0].reason


def test_dovecot_sees_a_filed_message_with_its_flags_and_keywords(open_library, account):
    account.deliver(
        {
            "INBOX": [(letter("baking", 0), "\\Seen", "$Forwarded", "Urgent")],
            "Work": [(letter("baking", 1), "Urgent", "Later")],
        }
    )
    before, root = account.contents(), account.server.folder / "mail" / account.user
    library = open_library()
    library.add(root)
    library.file(library.plan_moves({ids(library)["baking 0"]: str(root / ".Work")}))
    assert account.contents() == {"Work": sorted(before["INBOX"] + before["Work"])}
    library.undo()
    assert account.contents() == before
