"""Makes a group of the user's own, and sorts the library into such groups."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from docgrove.engine.library.library import Library
from docgrove.engine.records import Group, Tree, counted
from docgrove.engine.settings import SORT_METHODS
from docgrove.gui.dialogs.files import FolderField
from docgrove.gui.dialogs.frame import Dialog, choice, form
from docgrove.gui.operations import Operations
from docgrove.gui.widgets import Line, column, framed, label
from docgrove.gui.wording import telling_title

_EXAMPLES_NAMED = 3


@dataclass(frozen=True)
class Lesson:
    name: str = ""
    examples: Sequence[int] = ()
    keywords: Sequence[str] = ()
    folder: str | None = None
    label: str | None = None
    parent: int | None = None
    rule: str | None = None

    def group_in(self, tree: Tree) -> Group:
        """The group that it was taught to."""
        above = tree.find(self.parent or 0)
        groups = above.children if above else (*tree.groups, *tree.walk())
        return next(g for g in groups if g.taught and g.label.casefold() == self.name.casefold())


class TeachDialog(Dialog):
    def __init__(
        self, parent: QWidget, operations: Operations, given: Lesson, parents: Mapping[str, int]
    ) -> None:
        """`parents` are the groups, by name, that it could be put in."""
        super().__init__(parent, "A group of your own", "Make the group", width=540)
        self._given, examples = given, given.examples
        self.name = QLineEdit(given.name, placeholderText="Taxes")
        self.name.selectAll()
        self.keywords = QLineEdit(placeholderText="tax return, receipt, allowance")
        self.folder = FolderField("Folder", placeholder="One that is in the library")
        self.mail_label = choice({"None": None})
        self.rule = QLineEdit(
            given.rule or "",
            placeholderText="Takes just what a search finds, as from:ana@example.org",
        )
        self.rule.setToolTip("Exactly what it finds is in the group, now and later")
        self.inside = choice({"No other group": None, **parents})
        self.inside.setCurrentIndex(max(self.inside.findData(given.parent), 0))
        self._titles = [Line("muted") for _ in examples[:_EXAMPLES_NAMED]]
        self._form = form(
            {
                "&Name": self.name,
                "&Keywords": self.keywords,
                "&Folder": self.folder,
                "Mail &label": self.mail_label,
                "&Rule": self.rule,
                "&Inside": self.inside,
            }
        )
        self._form.setRowVisible(self.mail_label, False)
        self._form.setRowVisible(self.inside, bool(parents))
        advice = "Similar documents join it, now and as they arrive. "
        if examples:
            learnt = label(f"It learns from {counted(len(examples), 'example')}")
            card = framed(column(learnt, *self._titles, margins=(12, 8, 12, 8), spacing=2), "box")
            self.fill(label(advice + "It needs only a name.", "muted", True), card, self._form)
        else:
            advice += "Give keywords or a folder here, or drag examples on to “New group”."
            self.fill(label(advice, "muted", wrap=True), self._form)

        for line in (self.name, self.keywords, self.folder.line):
            line.textChanged.connect(self._check)
        self.mail_label.currentIndexChanged.connect(self._check)
        self.finished.connect(lambda: operations.forget("lesson"))
        operations.ask("lesson", self._look_up, lambda found: self._show(*found))
        self._check()

    def lesson(self) -> Lesson:
        """With nothing else to learn from, the name is its keyword."""
        folder, mail_label = self.folder.path, self.mail_label.currentData()
        name = self.name.text().strip() or mail_label or (folder.name if folder else "")
        name = " ".join(unicodedata.normalize("NFC", name).split())
        keywords = [word.strip() for word in re.split("[,;，、]", self.keywords.text())]
        keywords = list(filter(None, keywords))
        examples, rule = self._given.examples, self.rule.text().strip() or None
        if not (examples or keywords or folder or mail_label or rule):
            keywords = [name]
        inside = self.inside.currentData() if self.inside.count() > 1 else self._given.parent
        return Lesson(
            name, examples, keywords, str(folder) if folder else None, mail_label, inside, rule
        )

    def _check(self) -> None:
        self.proceed.setEnabled(bool(self.lesson().name))

    def _look_up(self, library: Library) -> tuple[list[str], list[str]]:
        entries = library.entries(self._given.examples[: 10 * _EXAMPLES_NAMED])
        return list(dict.fromkeys(map(telling_title, entries))), library.mail_labels()

    def _show(self, titles: list[str], mail_labels: list[str]) -> None:
        for line, title in zip(self._titles, chain(titles, repeat("")), strict=False):
            line.say(title)
        for name in mail_labels:
            self.mail_label.addItem(name, name)
        self._form.setRowVisible(self.mail_label, bool(mail_labels))


class SortDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Sort into my groups", "Sort", width=500)
        self.everything = QCheckBox("&Every document belongs in one of my groups")
        self.method = choice({method.caption: method.name for method in SORT_METHODS})
        about = label(SORT_METHODS[0].help, "small", wrap=True)
        self.method.currentIndexChanged.connect(lambda at: about.setText(SORT_METHODS[at].help))
        otherwise = label("Otherwise, those that fit none stay among the topics.", "small")
        self.fill(form({"&Method": self.method}), about, 4, self.everything, otherwise)

    def choices(self) -> tuple[bool, str]:
        return self.everything.isChecked(), self.method.currentData()
