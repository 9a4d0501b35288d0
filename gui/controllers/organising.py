"""Changing the tree: teaching, edits, regrouping and the user's ontology."""

from collections.abc import Callable, Sequence
from pathlib import Path

from docgrove.engine.library.library import Library
from docgrove.engine.records import Group, Recipe, Skipped, Tree
from docgrove.engine.runtime.progress import Progress
from docgrove.gui.controllers.controller import Controller
from docgrove.gui.dialogs.files import choose_file
from docgrove.gui.dialogs.filing import StayedDialog
from docgrove.gui.dialogs.frame import Chooser, NameDialog
from docgrove.gui.dialogs.regroup import RegroupDialog
from docgrove.gui.dialogs.review import ReviewDialog
from docgrove.gui.dialogs.teach import Lesson, SortDialog, TeachDialog
from docgrove.gui.scope import Shelf
from docgrove.gui.wording import counted, quoted

_ONTOLOGY_FILES = (
    "Ontologies (*.ttl *.rdf *.xml *.owl *.nt *.n3 *.jsonld *.txt *.md);;All files (*)"
)


class Organiser(Controller):
    # Teaching

    def teach(self, examples: list[int], name: str = "") -> None:
        dialog = TeachDialog(self._parent, self._operations, examples, name)
        dialog.accepted.connect(lambda: self._teach(dialog.lesson()))
        dialog.open()

    def teach_more(self, group: Group) -> None:
        self.teach([], group.label)

    def keep_as_group(self) -> None:
        """Teaches from a lasso, a concept or a topic of a search."""
        scope = self._browser.scope
        self.teach(list(scope.documents() or ()), scope.group.label if scope.group else "")

    def review(self, group: Group) -> None:
        def answer(document: int, belongs: bool) -> None:
            if belongs:
                done = f"Kept 1 document in {quoted(group.label)}"
                self._edit(lambda library: library.move([document], group.id), done)
            else:
                self._reject([document], group)

        dialog = ReviewDialog(self._parent, self._operations, group)
        dialog.answered.connect(answer)
        dialog.open()

    def reject(self, ids: list[int]) -> None:
        if group := self._browser.scope.library_group:
            self._reject(ids, group)

    def delete_group(self, group: Group) -> None:
        done = f"Deleted {quoted(group.label)}. Its documents are back among the topics"
        self._edit(lambda library: library.delete_group(group.id), done)

    def sort(self) -> None:
        dialog = SortDialog(self._parent)

        def run() -> None:
            everything, method = dialog.choices()
            self._operations.work(
                "Sorting into your groups",
                lambda library, progress: library.sort(everything, method, progress),
                lambda tree: self._status.say("Sorted into your groups"),
                is_edit=True,
            )

        dialog.accepted.connect(run)
        dialog.open()

    # Edits

    def rename(self, group: Group) -> None:
        def rename(name: str) -> None:
            self._edit(lambda library: library.rename(group.id, name), f"Renamed to {quoted(name)}")

        NameDialog(self._parent, "Rename the group", "Rename", group.label, rename).open()

    def choose_move(self, ids: list[int]) -> None:
        title = f"Move {counted(len(ids), 'document')} to"
        places = [*self._browser.snapshot.outline.names(), (Shelf.UNSORTED.value, None)]
        Chooser(self._parent, title, "Move", places, lambda to: self.move(ids, to)).open()

    def move(self, ids: list[int], group_id: int | None) -> None:
        done = f"Moved {counted(len(ids), 'document')} to {self._name(group_id)}"
        self._edit(lambda library: library.move(ids, group_id), done)

    def choose_merge(self, group: Group) -> None:
        title = f"Merge {quoted(group.label)} into"
        own = {each.id for each in group.walk()}
        others = [place for place in self._browser.snapshot.outline.names() if place[1] not in own]
        Chooser(self._parent, title, "Merge", others, lambda to: self.merge(group.id, to)).open()

    def merge(self, group_id: int, into: int) -> None:
        done = f"Merged {self._name(group_id)} into {self._name(into)}"
        self._edit(lambda library: library.merge([group_id], into), done, then_show=into)

    def split(self, group: Group) -> None:
        self._operations.work(
            "Finding subgroups",
            lambda library, progress: library.split(group.id, progress),
            lambda tree: self._offer_undo(f"Split {quoted(group.label)}"),
            is_edit=True,
        )

    def undo(self) -> None:
        self._step(True, lambda kind: self._status.say(f"Undone: {kind}", ("Redo", self.redo)))

    def redo(self) -> None:
        self._step(False, lambda kind: self._offer_undo(f"Redone: {kind}"))

    def _step(self, undo: bool, say: Callable[[str | None], object]) -> None:
        def step(library: Library, progress: Progress) -> tuple[str | None, Sequence[Skipped]]:
            status = library.status()
            return status.undo if undo else status.redo, library.step(undo, progress)

        def tell(kind: str | None, stayed: Sequence[Skipped]) -> None:
            say(kind)
            if stayed:
                StayedDialog(self._parent, stayed, back=undo).open()

        caption = "Undoing" if undo else "Redoing"
        self._operations.work(caption, step, lambda done: tell(*done), is_edit=True)

    # The automatic tree

    def set_breadth(self, notch: int) -> None:
        """While the slider is dragged, only its latest place counts."""
        self._operations.ask(
            "breadth",
            lambda library: library.set_breadth(notch),
            lambda tree: self._browser.refresh(),
        )

    def regroup(self, group: Group | None = None) -> None:
        def run(recipe: Recipe, group_id: int | None) -> None:
            self._operations.work(
                "Finding groups",
                lambda library, progress: library.regroup(recipe, group_id, progress),
                lambda tree: self._status.say("Regrouped, with your edits kept"),
            )

        selected = group or self._browser.scope.library_group
        offered = selected if selected and not selected.taught else None
        last = self._browser.snapshot.status.recipe
        dialog = RegroupDialog(self._parent, self._operations, offered, bool(group), last)
        dialog.recipe_chosen.connect(run)
        dialog.open()

    def choose_ontology(self) -> None:
        caption = "Choose a SKOS file or an indented outline"
        choose_file(self._parent, caption, _ONTOLOGY_FILES, self.set_ontology)

    def set_ontology(self, path: Path | None) -> None:
        done = f"Labels now prefer the concepts in {path.name}" if path else "Ontology put aside"
        self._operations.work(
            "Reading the ontology",
            lambda library, progress: library.set_ontology(path, progress),
            lambda tree: self._status.say(done),
        )

    def _teach(self, lesson: Lesson) -> None:
        def teach(library: Library, progress: Progress) -> Group:
            tree = library.teach(
                lesson.name, lesson.examples, lesson.keywords, lesson.folder, lesson.label, progress
            )
            return next(g for g in tree.groups if g.taught and lesson.names(g))

        def show(group: Group) -> None:
            self._browser.go_to_library(group.id)
            self._offer_undo(f"{quoted(group.label)} has {counted(group.size, 'document')}")

        self._operations.work("Sorting into your groups", teach, show, is_edit=True)

    def _reject(self, ids: list[int], group: Group) -> None:
        done = f"Took {counted(len(ids), 'document')} out of {quoted(group.label)}"
        self._edit(lambda library: library.reject(ids, group.id), done)

    def _edit(
        self, edit: Callable[[Library], Tree], sentence: str, then_show: int | None = None
    ) -> None:
        def done(tree: Tree) -> None:
            self._offer_undo(sentence)
            if then_show is not None:
                self._browser.go_to_library(then_show)

        self._operations.edit(edit, done)

    def _offer_undo(self, sentence: str) -> None:
        self._status.say(sentence, ("Undo", self.undo))

    def _name(self, group_id: int | None) -> str:
        group = self._browser.snapshot.outline.groups.get(group_id or 0)
        return quoted(group.label) if group else Shelf.UNSORTED.value
