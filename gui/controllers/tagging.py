"""Tags and saved searches, by which a document can be in several places."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter

from docgrove.engine.library.library import Library
from docgrove.engine.records import Entry, counted
from docgrove.gui.controllers.controller import Controller
from docgrove.gui.dialogs.frame import Chooser, NameDialog
from docgrove.gui.panes.shortcuts import Shortcut
from docgrove.gui.wording import quoted


class Tagger(Controller):
    def choose_tag(self, ids: list[int]) -> None:
        title = f"Tag {counted(len(ids), 'document')}"
        dialog = NameDialog(self._parent, title, "Tag", "", lambda name: self.tag(ids, name))
        known = QCompleter([name for name, _ in self._browser.snapshot.status.tags], dialog)
        known.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        dialog.name.setCompleter(known)
        dialog.open()

    def tag(self, ids: list[int], name: str) -> None:
        done = f"Tagged {counted(len(ids), 'document')} {quoted(name.strip())}"
        self._edit(lambda library: library.tag(name, ids), done)

    def choose_tag_to_remove(self, ids: list[int]) -> None:
        def remove(name: str) -> None:
            done = f"Took the tag {quoted(name)} off"
            self._edit(lambda library: library.tag(name, ids, remove=True), done)

        def choose(entries: Sequence[Entry]) -> None:
            names = sorted({name for entry in entries for name in entry.tags}, key=str.casefold)
            if len(names) > 1:
                options = [(name, name) for name in names]
                Chooser(self._parent, "Take a tag off", "Take off", options, remove).open()
            elif names:
                remove(names[0])
            else:
                self._status.say("There is no tag to take off")

        self._operations.ask("tags", lambda library: library.entries(ids), choose)

    def save_search(self, query: str) -> None:
        def save(name: str) -> None:
            done = f"Saved the search {quoted(name.strip())}"
            self._edit(lambda library: library.save_search(name, query), done)

        NameDialog(self._parent, "Save this search", "Save", query, save).open()

    def delete(self, shortcut: Shortcut) -> None:
        def delete(library: Library) -> None:
            if shortcut.is_tag:
                library.tag(shortcut.name, library.matching(shortcut.query), remove=True)
            else:
                library.save_search(shortcut.name, None)

        kind = "tag" if shortcut.is_tag else "saved search"
        self._edit(delete, f"Deleted the {kind} {quoted(shortcut.name)}")

    def _edit(self, edit: Callable[[Library], object], sentence: str) -> None:
        self._operations.edit(edit, lambda _: self._say_with_undo(sentence))
