import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from docgrove.cli.app import run
from docgrove.resources import SAMPLE_LIBRARY
from tests.writing import files_under, mailbox, message, prose, write_filed, write_library

ROOT = Path(__file__).parents[2]
DOCUMENT = {"id", "path", "part", "title", "format", "date"}
GROUP = {"id", "label", "keywords", "concept", "taught", "size", "documents", "children"}


@pytest.fixture
def call(open_library, tmp_path, capsys):
    """Runs a command, and gives its exit status, standard output and standard error."""

    def called(*arguments):
        status = run(lambda _: 0, ["--library", str(tmp_path / "library"), *map(str, arguments)])
        return status, *capsys.readouterr()

    return called


@pytest.fixture
def ask(call):
    def asked(*arguments):
        status, out, error = call(*arguments, "--json")
        assert status == 0, error
        return json.loads(out)

    return asked


def members(groups):
    for group in groups:
        assert set(group) >= GROUP
        inside = [*group["documents"], *members(group["children"])]
        assert group["size"] == len(inside)
        yield from inside


def check_tree(tree, documents):
    assert all(set(document) >= DOCUMENT for document in documents)
    ids = sorted(document["id"] for document in documents)
    assert sorted([*members(tree["groups"]), *tree["unsorted"]]) == ids


def test_the_main_job_in_json(ask, tmp_path):
    change = ask("add", SAMPLE_LIBRARY)
    assert change == {
        "added": ask("status")["documents"],
        "updated": 0,
        "removed": 0,
        "skipped": [],
        "left_out": [],
    }
    found = ask("search", "jaguar", "--cluster")
    check_tree(found, found["hits"])
    assert found["total"] == len(found["hits"]) > 10
    id_ = found["hits"][0]["id"]
    assert "jaguar" in ask("show", id_)["text"].lower()
    assert id_ not in [hit["id"] for hit in ask("similar", id_)["hits"]]
    group = ask("regroup", "--groups", 4)["groups"][3]["id"]
    for command in (
        ["tree"],
        ["tree", "--concepts"],
        ["rename", group, "Other"],
        ["move", id_, group],
        ["teach", "Bread", "--keyword", "sourdough"],
        ["sort", "--all"],
        ["undo"],
        ["redo"],
        ["breadth", "-1"],
        ["cluster", SAMPLE_LIBRARY],
        ["cluster", SAMPLE_LIBRARY, "--query", "jaguar"],
    ):
        tree = ask(*command)
        check_tree(tree, tree["documents"])
        assert len(tree["documents"]) == change["added"]
    (page,) = ask("export", tmp_path / "out", "--as", "html")["files"]
    assert Path(page).exists()


def test_output_for_people_cannot_steer_the_terminal(call, tmp_path):
    files = write_library(tmp_path / "files")
    call("add", files)
    call("teach", "Red \x1b[31m alert", "--example", 1)
    for command in ("status", "tree", "show 1", "search oven", "similar 1", "methods", "copies"):
        status, out, _ = call(*command.split())
        assert (status, "\x1b" in out, bool(out.strip())) == (0, False, True)


def test_evaluate_scores_each_method_against_the_subfolders(ask, tmp_path):
    for subject in ("baking", "tax"):
        write_library(tmp_path / "classes" / subject, subjects=[subject])
    rows = ask("evaluate", tmp_path / "classes", "--method", "auto", "--method", "kmeans")
    assert [(row["method"], row["nmi"]) for row in rows] == [("auto", 1), ("kmeans", 1)]
    assert set(rows[0]) >= {"ari", "accuracy", "entropy", "f_score", "seconds"}


def test_evaluate_labels_subfolders_without_reading_their_names(ask, tmp_path):
    for folder, subject in {"Holidays": "baking", "Music": "astronomy"}.items():
        write_library(tmp_path / "classes" / folder, subjects=[subject])
    assert ask("evaluate", tmp_path / "classes", "--labels") == [
        {"folder": "Holidays", "label": "Baking"},
        {"folder": "Music", "label": "Astronomy"},
    ]


def test_a_folder_names_its_group_and_rename_suggests_what_else_could(ask, tmp_path):
    for folder, subject in {"Sunday loaves": "baking", "2024": "astronomy"}.items():
        write_library(tmp_path / "files" / folder, subjects=[subject])
    ask("add", tmp_path / "files")
    groups = {group["label"]: group["id"] for group in ask("tree")["groups"]}
    assert groups.keys() == {"Sunday loaves", "Astronomy"}
    names = ask("rename", groups["Sunday loaves"])["names"]
    assert (len(names), names[0]) == (5, "Baking")


@pytest.mark.parametrize("texts", [[], ["alone"], ["same"] * 3, ["...", "!!!"], ["one", "two"]])
def test_the_smallest_libraries_get_a_tree(ask, tmp_path, texts):
    (tmp_path / "files").mkdir()
    for number, text in enumerate(texts):
        (tmp_path / "files" / f"{number}.txt").write_text(text)
    ask("add", tmp_path / "files")
    for command in (["tree"], ["regroup", "--groups", 5], ["cluster", tmp_path / "files"]):
        tree = ask(*command)
        check_tree(tree, tree["documents"])
    assert ask("search", "absent", "--cluster")["groups"] == []


@pytest.mark.parametrize(
    ("command", "status", "named"),
    [
        ("add nowhere", 1, "nowhere"),
        ("show 7", 1, "7"),
        ("undo", 1, "undo"),
        ("show seven", 2, "integer"),
        ("frobnicate", 2, "frobnicate"),
        ("regroup --groups 0", 2, "groups"),
        ("regroup --method magic", 2, "magic"),
        ("regroup --set colour=red", 2, "colour"),
        ("regroup --set min_df", 2, "min_df"),
        ("search oven --bogus", 2, "bogus"),
        ("export out --as poster", 2, "poster"),
    ],
)
def test_a_failure_names_its_cause_on_standard_error_only(call, command, status, named):
    result = call(*command.split(), "--json")
    assert result[:2] == (status, "")
    assert named in result[2]


def test_the_real_program_speaks_utf8_and_needs_no_home_folder(tmp_path):
    (tmp_path / "café.txt").write_text(f"Crème brûlée\n\n{prose('baking', 1)}", encoding="utf-8")
    (tmp_path / "home").mkdir()
    home, library = str(tmp_path / "home"), str(tmp_path / "library")
    settings = {
        **os.environ,
        "HOME": home,
        "PYTHONIOENCODING": "ascii",
        "DOCGROVE_LIBRARY": library,
    }
    for arguments in (["add", tmp_path / "café.txt"], ["search", "creme"]):
        command = [sys.executable, ROOT / "main.py", *arguments, "--json"]
        done = subprocess.run(command, env=settings, capture_output=True, check=True)
        assert done.stderr == b""
    assert json.loads(done.stdout.decode())["hits"][0]["title"] == "Crème brûlée"
    assert list((tmp_path / "home").iterdir()) == []


# Presses Ctrl-C when a worker exists but has not yet been told what to do. The sleeping thread
# stands for a maths library's: the system may hand the signal to any thread.
INTERRUPTED = """
import os, signal, sys, threading, time
from multiprocessing import util
from docgrove import main

spawn, workers_to_go = util.spawnv_passfds, int(sys.argv.pop())

def spawn_then_interrupt(path, arguments, handles):
    global workers_to_go
    process = spawn(path, arguments, handles)
    workers_to_go -= "--multiprocessing-fork" in arguments
    if workers_to_go == 0:
        os.killpg(0, signal.SIGINT)
        time.sleep(0.1)
    return process

util.spawnv_passfds = spawn_then_interrupt
threading.Thread(target=time.sleep, args=[600], daemon=True).start()
signal.signal(signal.SIGINT, signal.default_int_handler)
main.main()
"""


@pytest.mark.skipif(os.name != "posix", reason="Ctrl-C is sent here as a POSIX signal")
@pytest.mark.parametrize("worker", ["1", "2"])
def test_ctrl_c_prints_no_traceback_while_workers_start(tmp_path, worker):
    arguments = ["--library", tmp_path / "library", "add", write_library(tmp_path / "files")]
    command = [sys.executable, "-c", INTERRUPTED, *arguments, worker]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, start_new_session=True)
    assert (done.returncode, done.stderr.strip()) == (1, b"Aborted!")


def test_patterns_outlast_another_add_and_what_they_leave_out_is_listed(ask, call, tmp_path):
    files = write_library(tmp_path / "files")
    ask("add", files, "--leave-out", "baking-0*")
    ask("add", files, "--spam-and-trash", "--leave-out", files / "baking-1.txt")
    assert ask("status")["left_out"] == [
        {"path": str(files / name), "part": None, "rule": "your pattern"}
        for name in ("baking-0.txt", "baking-1.txt")
    ]
    assert ask("add", files, "--reset")["added"] == 2
    (tmp_path / "live.env").write_text("TOKEN=plum\n")
    assert "live.env: secret" in call("add", tmp_path / "live.env")[1]


def test_filing_from_the_suggestion_to_the_undo(ask, call, tmp_path):
    inbox, papers = write_filed(tmp_path) / "Downloads", tmp_path / "Papers"
    (inbox / "odd.txt").write_text(prose("tax", 1))
    start = files_under(tmp_path)
    first, *_, odd = ask("suggest", inbox, "--into", papers)["suggestions"]
    assert (first["sure"], first["part"], odd["sure"]) == (True, None, False)
    assert first["folders"][0]["folder"] == str(papers / "Baking")
    assert "Baking" in call("suggest", inbox, "--into", papers)[1]
    assert ask("inbox", inbox) == {"inboxes": [str(inbox)]}
    folders = ask("folders")
    check_tree(folders, folders["documents"])

    plan = ask("file", inbox, "--into", papers)
    move = {"id": first["id"], "from": first["path"], "to": str(papers / "Baking" / "a.txt")}
    assert (plan["moves"][0], len(plan["moves"]), len(plan["skipped"])) == (move, 3, 1)
    assert len(ask("file", inbox, "--into", papers, "--all")["moves"]) == 4
    assert files_under(tmp_path) == start
    assert ask("file", inbox, "--into", papers, "--apply")["moves"] == plan["moves"]
    ask("file", "--id", odd["id"], "--to", papers / "Money", "--apply")
    assert not any(inbox.iterdir())
    assert ask("undo")["skipped"] == ask("undo")["skipped"] == []
    assert files_under(tmp_path) == start
    assert call("file", inbox)[0] == 2


def test_named_files_are_filed_whether_or_not_they_were_read(ask, call, tmp_path):
    pile, into = write_library(tmp_path / "pile", each=1), tmp_path / "chosen"
    (pile / "cat.jpg").write_bytes(b"a picture")
    ask("add", pile)
    done = ask("file", pile / "baking-0.txt", pile / "cat.jpg", pile, "--to", into, "--apply")
    assert [move["id"] is None for move in done["moves"]] == [False, True]
    assert [skip["reason"] for skip in done["skipped"]] == ["It is not a file."]
    assert call("file", pile / "dog.jpg", "--to", into)[0] == 1
    ask("undo")
    assert (len(list(pile.iterdir())), into.exists()) == (4, False)


def test_topics_become_folders(ask, tmp_path):
    pile, into = write_library(tmp_path / "pile"), tmp_path / "sorted"
    assert len(ask("file", pile, "--into", into, "--by", "topics", "--apply")["moves"]) == 24
    subjects = [{path.name.split("-")[0] for path in top.rglob("*.txt")} for top in into.iterdir()]
    assert sorted(map(len, subjects)) == [1, 1, 1]
    assert ask("sync")["removed"] == 0
    ask("undo")
    assert (len(list(pile.iterdir())), into.exists()) == (24, False)


def test_nested_groups_rules_tags_and_saved_searches(ask, call, tmp_path):
    ask("add", write_library(tmp_path / "files"))
    tree = ask("teach", "Hobbies", "--keyword", "telescope")
    parent = tree["groups"][0]["id"]
    tree = ask("teach", "Loaves", "--parent", parent, "--rule", "name:baking")
    (loaves,) = tree["groups"][0]["children"]
    assert (loaves["size"], loaves["rules"]) == (8, ["name:baking"])
    assert [(each["to"], len(each["documents"])) for each in tree["moved"]] == [("Loaves", 8)]
    assert len(ask("nest", loaves["id"], 0)["groups"][0]["children"]) == 0
    assert "Also moved: 8 from “Loaves”" in call("rule", loaves["id"], "name:baking", "--remove")[1]

    first, second = loaves["documents"][:2]
    tagged = ask("tag", "Try", "--id", first, second)["documents"]
    assert [(each["id"], each["tags"]) for each in tagged] == [(first, ["Try"]), (second, ["Try"])]
    assert [hit["tags"] for hit in ask("search", "tag:try")["hits"]] == [["Try"]] * 2
    assert ask("save-search", "Stars", "name:astronomy") == {
        "tags": [{"name": "Try", "size": 2}],
        "searches": [{"name": "Stars", "query": "name:astronomy"}],
    }
    for name, size in (("Try", 2), ("Stars", 8)):
        ask("export", tmp_path / name, "--as", "folders", "--only", name)
        assert len(list((tmp_path / name / name).iterdir())) == size


def test_each_mail_folder_shows_all_that_it_holds(call, tmp_path):
    (tmp_path / "Mail").mkdir()
    mail = [message(f"Tax {n}", prose("tax", n), f"tax{n}") for n in range(3)]
    (tmp_path / "Mail" / "Inbox").write_text(mailbox(mail))
    (tmp_path / "Mail" / "Archive").write_text(mailbox(mail[:2]))
    call("add", tmp_path / "Mail")
    assert call("folders")[1].splitlines() == ["Mail (3)", "  Archive (2)", "  Inbox (3)"]
