"""Makes small documents and messages on a few subjects, the same for the same seed."""

import os
import random

SUBJECTS = {
    "baking": "flour yeast dough oven loaf crust knead sourdough butter bread bake starter rye "
    "pastry sugar proof crumb tin",
    "astronomy": "telescope planet orbit comet galaxy nebula star eclipse lunar solar asteroid "
    "observatory lens constellation meteor moon gravity cosmic",
    "football": "goal striker league referee penalty midfield coach stadium tackle keeper match "
    "fixture defender offside trophy season supporters pitch",
    "tax": "invoice deduction income refund allowance accountant receipt audit pension dividend "
    "expenses payroll revenue levy ledger salary filing liability",
}
_GLUE = ["the", "and", "of", "with", "for", "in", "is", "a", "that", "this"]


def prose(subject, seed, words=90):
    rng = random.Random(f"{subject} {seed}")
    vocabulary = SUBJECTS[subject].split()
    phrases = (f"{rng.choice(_GLUE)} {rng.choice(vocabulary)}" for _ in range(words // 2))
    return " ".join(phrases) + ".\n"


def write_library(folder, each=8, subjects=("baking", "astronomy", "football")):
    folder.mkdir(parents=True, exist_ok=True)
    for subject in subjects:
        for number in range(each):
            (folder / f"{subject}-{number}.txt").write_text(prose(subject, number))
    return folder


def write_old(path, text):
    """Long enough ago that nobody can still be writing it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    os.utime(path, (1_600_000_000.5,) * 2)


def write_filed(home):
    """Three folders under Papers, and a document for each of them in Downloads."""
    for name, folder in zip(
        "abc", ("Baking", "Hobbies/Astronomy", "Hobbies/Football"), strict=True
    ):
        subject = folder.rpartition("/")[2].lower()
        write_library(home / "Papers" / folder, subjects=[subject])
        write_old(home / "Downloads" / f"{name}.txt", prose(subject, 99))
    return home


def files_under(home):
    paths = (path for top in ("Papers", "Downloads") for path in (home / top).rglob("*"))
    return {path: path.read_bytes() for path in paths if path.is_file()}


def message(subject, body, id_=None, replies_to=None, day=1, sender="club@example.org", more=""):
    headers = [f"From: {sender}", f"Subject: {subject}"]
    headers += [f"Date: {day:02} Mar 2021 10:00:00 +0000"] if day else []
    headers += [f"Message-ID: <{id_}@example.org>"] if id_ else []
    headers += [f"In-Reply-To: <{replies_to}@example.org>"] if replies_to else []
    return "\n".join([*headers, *more.splitlines(), "", body])


def posts(name, subjects, count):
    """Files of messages to a mailing list, on those subjects in turn."""
    headers = f"List-Id: <{name}.example.org>\nList-Post: <mailto:{name}@example.org>"
    texts = (prose(subjects[n % len(subjects)], f"{name} {n}") for n in range(count))
    return {
        f"{name}-{n}.eml": message(text[:40], text, more=headers) for n, text in enumerate(texts)
    }


def mailbox(messages):
    return "".join(f"From club@example.org Mon Mar  1 10:00:00 2021\n{m}\n" for m in messages)


def ids_by_name(library):
    entries = library.entries(library.tree().members())
    return {entry.path.replace("\\", "/").rpartition("/")[2]: entry.id for entry in entries}


def home_of(tree, id_):
    """The group that the document is directly in, or None."""
    return next((group.id for group in tree.walk() if id_ in group.documents), None)


def top_of(tree, id_):
    return next((group for group in tree.groups if id_ in group.members()), None)
