"""A library follows a simple model, whatever is done to its files between two syncs."""

import os
import random
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from tests.writing import SUBJECTS, home_of, mailbox, message, prose, write_library

PRINT_FILES = """
import os, sys
for folder, _, names in os.walk(sys.argv[1]):
    for name in names:
        if not name.endswith("-shm"):
            sys.stdout.buffer.write(open(os.path.join(folder, name), "rb").read())
"""

choices = st.integers(0, 99)
names = st.sampled_from(["scan.txt", "1.txt", "2.txt", "3.txt"])


@dataclass(eq=False)
class Folder:
    name: str
    away: bool = False
    removed: bool = False


@dataclass(eq=False)
class Note:
    """One text, known by its mark wherever it goes."""

    mark: str
    body: str
    last_word: str
    folder: Folder
    name: str
    id: int | None = None
    removed: bool = False
    pinned: bool = False
    rejected: bool = False

    @property
    def text(self):
        return f"{self.mark} {self.body} {self.last_word}"

    @property
    def shown(self):
        return not (self.removed or self.folder.removed or self.folder.away)


class Household(RuleBasedStateMachine):
    def __init__(self, root, open_library):
        super().__init__()
        self.root, self.source, self.numbers = root, root / "drive", count()
        write_library(self.source / "others", each=5)
        self.folders = [Folder("a"), Folder("b"), Folder("c")]
        self.notes, self.erased = [], []
        for folder in self.folders:
            self.where(folder).mkdir()
            for name in ("1.txt", "2.txt"):
                self.create(folder, name)
        self.library = open_library(root / "library")
        self.library.add([self.source])
        self.named = self.library.tree().groups[0]
        self.library.rename(self.named.id, "Named")
        self.group = self.library.teach("Mine", keywords=["invoice"]).groups[0].id
        self.sync()

    def word(self):
        return f"zq{next(self.numbers):03}".translate(str.maketrans("0123456789", "bcdfghjkmn"))

    def where(self, folder):
        return (self.root if folder.away else self.source) / folder.name

    def path(self, note):
        return self.where(note.folder) / note.name

    def write(self, note):
        if note.name.endswith(".zip"):
            with zipfile.ZipFile(self.path(note), "w") as archive:
                archive.writestr("note.txt", note.text)
        else:
            self.path(note).write_text(note.text)
        os.utime(self.path(note), (1.7e9, 1.7e9))

    def create(self, folder, name):
        mark = self.word()
        subject = list(SUBJECTS)[len(self.notes) % len(SUBJECTS)]
        self.notes.append(Note(mark, prose(subject, mark, words=300), self.word(), folder, name))
        self.write(self.notes[-1])

    def discard(self, note):
        self.path(note).unlink()
        self.notes.remove(note)
        self.erased += [note.mark, note.last_word]

    def vacate(self, folder, name):
        for note in [n for n in self.notes if (n.folder, n.name) == (folder, name)]:
            self.discard(note)

    def some_notes(self, choice, wanted=lambda note: True):
        """One that is at hand, if there is any."""
        fit = [n for n in self.notes if not (n.folder.away or n.folder.removed) and wanted(n)]
        return [fit[choice % len(fit)]] if fit else []

    @rule(folder=choices, name=names)
    def save_another_text(self, folder, name):
        folder = self.folders[folder % 3]
        if not folder.away:
            name = f"{self.word()}.txt" if folder.removed else name
            self.vacate(folder, name)
            self.create(folder, name)

    @rule(note=choices)
    def edit_and_keep_size_and_time(self, note):
        for one in self.some_notes(note):
            self.erased.append(one.last_word)
            one.last_word = self.word()
            self.write(one)

    @rule(note=choices)
    def delete(self, note):
        for one in self.some_notes(note):
            self.discard(one)

    @rule(note=choices, other=choices)
    def swap(self, note, other):
        for one, two in zip(self.some_notes(note), self.some_notes(other), strict=True):
            (one.folder, one.name), (two.folder, two.name) = [
                (n.folder, n.name) for n in (two, one)
            ]
            self.write(one)
            self.write(two)

    @rule(note=choices, folder=choices, suffix=st.sampled_from([".txt", ".zip"]))
    def move_or_archive(self, note, folder, suffix):
        folder = self.folders[folder % 3]
        for one in self.some_notes(note, lambda _: not (folder.away or folder.removed)):
            self.path(one).unlink()
            one.folder, one.name = folder, f"moved {next(self.numbers)}{suffix}"
            self.write(one)

    @rule(folder=choices, away=st.booleans())
    def rename_a_folder_or_take_it_away(self, folder, away):
        self.sync()
        folder = self.folders[folder % 3]
        before = self.where(folder)
        folder.name, folder.away = f"folder {next(self.numbers)}", away
        before.rename(self.where(folder))
        self.sync()

    @rule()
    def unplug_for_a_while(self):
        self.sync()
        self.source.rename(self.root / "unplugged")
        self.source.mkdir()
        self.sync()
        self.source.rmdir()
        (self.root / "unplugged").rename(self.source)

    @rule(note=choices, inside=st.booleans())
    def move_into_the_group_or_reject(self, note, inside):
        self.sync()
        for one in self.some_notes(note, lambda note: note.shown):
            self.library.move([one.id], self.group)
            if not inside:
                self.library.reject([one.id], self.group)
            one.pinned, one.rejected = inside, not inside

    @rule(note=choices)
    def remove(self, note):
        self.sync()
        for one in self.some_notes(note, lambda note: note.shown):
            self.library.remove(ids=[one.id])
            one.removed, one.id, one.pinned, one.rejected = True, None, False, False

    @rule(folder=choices)
    def remove_a_folder_or_add_it_by_name(self, folder):
        self.sync()
        folder = self.folders[folder % 3]
        inside = [note for note in self.notes if note.folder is folder]
        if folder.removed and not folder.away:
            self.library.add([self.where(folder)])
            folder.removed = False
        elif any(note.shown for note in inside):
            self.library.remove([self.where(folder)])
            folder.removed = True
            for note in inside:
                note.id, note.pinned, note.rejected = None, False, False

    @rule(note=choices)
    def add_by_name(self, note):
        sources = {source.path for source in self.library.status().sources}
        for one in self.some_notes(note, lambda n: n.removed and str(self.path(n)) not in sources):
            self.library.add([self.path(one)])
            one.removed = False

    @rule()
    def add_the_source_again_and_regroup(self):
        self.library.add([self.source])
        self.library.regroup()
        self.sync()

    @rule()
    def sync(self):
        library = self.library
        library.sync()
        tree = library.tree()
        entries = [e for e in library.entries(tree.members()) if "others" not in Path(e.path).parts]
        found = {library.text(entry.id).strip(): entry for entry in entries}
        shown = [note for note in self.notes if note.shown]
        assert len(entries) == len(shown)
        (group,) = (group for group in tree.walk() if group.label == "Mine")
        # The named group is empty, and so not shown, only if the taught one took all that it had.
        if set(self.named.members()) & set(tree.members()) - set(group.members()):
            assert [one.id for one in tree.walk() if one.label == "Named"] == [self.named.id]
        for note in shown:
            entry = found[note.text]
            assert entry.path == str(self.path(note))
            assert entry.id == (note.id or entry.id)
            note.id = entry.id
            assert not note.pinned or home_of(tree, note.id) == group.id
            assert not note.rejected or note.id not in group.members()
        # Closing the database's file in this process would drop SQLite's locks on it.
        stored = subprocess.check_output([sys.executable, "-Sc", PRINT_FILES, library.folder])
        hidden = [note.mark for note in self.notes if not note.shown]
        assert not [word for word in [*self.erased, *hidden] if word.encode() in stored]

    def teardown(self):
        self.sync()


@dataclass(eq=False)
class Letter:
    """One message, with its flags in each folder that holds it."""

    number: int
    flags: dict
    id: int | None = None
    removed: bool = False
    pinned: bool = False


class PostOffice(RuleBasedStateMachine):
    """Every second message shares its Message-ID with another, and every third has a file."""

    FOLDERS = ("Inbox", "Archive", "Work", "Lists")
    MAILDIRS = FOLDERS[2:]

    def __init__(self, root, open_library):
        super().__init__()
        self.source = write_library(root / "mail", each=4)
        self.letters = []
        for name in self.MAILDIRS:
            (self.source / name / "cur").mkdir(parents=True)
        for number in range(6):
            self.receive(number)
            self.copy(number, number + 1 + number // 4)
        self.library = open_library(root / "library")
        self.library.add([self.source])
        self.group = self.library.teach("Mine", keywords=["invoice"]).groups[0].id
        self.sync()

    def text(self, letter, folder, more=""):
        number = letter.number
        body = prose(list(SUBJECTS)[number % 3], number)
        more += f"Received: by {folder}"
        if number % 3 == 0:
            more += "\nContent-Type: multipart/mixed; boundary=b"
            attached = f"Content-Disposition: attachment; filename=a.txt\n\nFile of {number}"
            body = f"--b\n\n{body}\n--b\n{attached}\n--b--\n"
        return message(f"Letter {number}", body, f"m{number // 2}", more=more)

    def store(self, folder):
        held = [(one, one.flags[folder]) for one in self.letters if folder in one.flags]
        if folder in self.MAILDIRS:
            cur = self.source / folder / "cur"
            wanted = {cur / f"{one.number}!2,{flags}": one for one, flags in held}
            for path in {*cur.iterdir()} - wanted.keys():
                path.unlink()
            for path in wanted.keys() - {*cur.iterdir()}:
                path.write_text(self.text(wanted[path], folder))
        else:
            status = "X-Mozilla-Status: 000{}\n".format
            texts = [self.text(one, folder, status(("S" in f) + 4 * ("F" in f))) for one, f in held]
            (self.source / folder).write_text(mailbox(texts))

    def pick(self, choice):
        return self.letters[choice % len(self.letters)]

    @rule(folder=choices)
    def receive(self, folder):
        self.letters.append(Letter(len(self.letters), {}))
        self.copy(-1, folder)

    @rule(letter=choices, folder=choices)
    def copy(self, letter, folder):
        self.pick(letter).flags[self.FOLDERS[folder % 4]] = ""
        self.store(self.FOLDERS[folder % 4])

    @rule(letter=choices, seed=choices, flags=st.sampled_from(["", "S", "FS"]))
    def flag(self, letter, seed, flags):
        folder = random.Random(seed).choice(list(self.pick(letter).flags))
        self.pick(letter).flags[folder] = flags
        self.store(folder)

    @rule(letter=choices, seed=choices)
    def lose_or_move(self, letter, seed):
        flags = self.pick(letter).flags
        folder = random.Random(seed).choice(list(flags))
        del flags[folder]
        self.store(folder)
        if not flags:
            self.copy(letter, self.FOLDERS.index(folder) + 1)

    @rule(letter=choices, keep=st.booleans())
    def pin_or_remove(self, letter, keep):
        self.sync()
        if not (one := self.pick(letter)).removed:
            if keep:
                self.library.move([one.id], self.group)
            else:
                self.library.remove(ids=[one.id])
            one.pinned, one.removed = keep, not keep

    @rule()
    def sync(self):
        library = self.library
        library.sync()
        tree = library.tree()
        entries = library.entries(tree.members())
        found = {entry.title: entry for entry in entries if entry.format == "email"}
        shown = [one for one in self.letters if not one.removed]
        with_file = [one for one in shown if one.number % 3 == 0]
        assert len(entries) == 12 + len(shown) + len(with_file)
        for one in shown:
            entry = found[f"Letter {one.number}"]
            assert entry.id == (one.id or entry.id)
            one.id = entry.id
            assert sorted(entry.folders) == sorted(one.flags)
            assert set(entry.flags) == set("".join(one.flags.values()))
            assert f"Letter {one.number}".encode() in library.original(one.id)[1]
            assert not one.pinned or home_of(tree, one.id) == self.group
        for one in with_file:
            (attachment,) = library.relatives(one.id).attachments
            assert library.original(attachment)[1] == f"File of {one.number}".encode()
        unread = [one.id for one in shown if "S" not in "".join(one.flags.values())]
        assert sorted(library.matching("is:unread")) == sorted(unread)

    def teardown(self):
        self.sync()


@pytest.mark.parametrize(
    ("model", "large"), [(Household, None), (PostOffice, 1_000_000), (PostOffice, 0)]
)
def test_a_library_follows_the_model(tmp_path_factory, open_library, monkeypatch, model, large):
    if large is not None:
        monkeypatch.setattr("docgrove.engine.ingest.writer._LARGE", large)
    run_state_machine_as_test(
        lambda: model(tmp_path_factory.mktemp("household"), open_library),
        settings=settings(
            max_examples=4 if large is None else 2,
            stateful_step_count=20,
            deadline=None,
            derandomize=True,
            # Shrinking would take hundreds of libraries.
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
