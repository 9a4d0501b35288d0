"""Changing the tree: teaching, edits, regrouping and the user's ontology."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from itertools import chain
from pathlib import Path

from docgrove.engine.library.library import Library
from docgrove.engine.records import Group, Recipe, Skipped, Tree, counted
from docgrove.engine.runtime.progress import Progress
from docgrove.engine.tree.mail_rules import MailRule, mail_rules
from docgrove.gui.controllers.controller import Controller
from docgrove.gui.dialogs.files import choose_file
from docgrove.gui.dialogs.filing import StayedDialog
from docgrove.gui.dialogs.frame import Chooser, NameDialog
from docgrove.gui.dialogs.regroup import RegroupDialog
from docgrove.gui.dialogs.review import ReviewDialog
from docgrove.gui.dialogs.teach import Lesson, SortDialog, TeachDialog
from docgrove.gui.scope import Shelf
from docgrove.gui.widgets import Offer
from docgrove.gui.wording import quoted

# Of a large drag, so many messages show whether they share a sender.
_MOST_COMPARED = 200
_ONTOLOGY_FILES = (
    "Ontologies (*.ttl *.rdf *.xml *.owl *.nt *.n3 *.jsonld *.txt *.md);;All files (*)"
)


class Organiser(Controller):
    # Teaching

    def teach(self, examples: list[int]) -> None:
        self._ask_for(Lesson(examples=examples))

    def teach_inside(self, group: Group) -> None:
        self._ask_for(Lesson(parent=group.id))

    def teach_more(self, group: Group) -> None:
        above = self._browser.snapshot.outline.parents.get(group.id)
        self._ask_for(Lesson(group.label, parent=above.id if above else None), is_new=False)

    def keep_as_group(self) -> None:
        """Teaches from a lasso, a concept or a topic of a search. A whole search is a rule."""
        scope = self._browser.scope
        if scope.search and scope.place is Shelf.ALL:
            self._ask_for(Lesson(rule=scope.search.query))
        else:
            self._ask_for(Lesson(scope.group.label if scope.group else "", scope.documents() or ()))

    def choose_parent(self, group: Group) -> None:
        def nest(parent: int | None) -> None:
            place = f"inside {self._name(parent)}" if parent else "at the top level"
            done = f"Put {quoted(group.label)} {place}"
            self._edit(lambda library: library.nest(group.id, parent), done, then_show=group.id)

        own = {each.id for each in group.walk()}
        above = self._browser.snapshot.outline.parents.get(group.id)
        barred = {*own, above.id if above else None}
        places = [*self._own_groups().items(), ("No other group", None)]
        others = [place for place in places if place[1] not in barred]
        Chooser(self._parent, f"Put {quoted(group.label)} inside", "Move", others, nest).open()

    def always_put(self, rule: MailRule) -> None:
        """In the group that is on show, or else in one that the user chooses."""

        def put(group_id: int | None) -> None:
            if group_id is None:
                self._ask_for(Lesson(rule.name, rule=rule.query))
            else:
                self._add_rule(rule, group_id)

        if group := self._browser.scope.library_group:
            put(group.id)
        else:
            places = [("A new group", None), *self._browser.snapshot.outline.names()]
            Chooser(self._parent, f"Always put {quoted(rule.name)} in", "Put", places, put).open()

    def choose_rule_to_remove(self, group: Group) -> None:
        def remove(query: str) -> None:
            done = f"Removed the rule {query}"
            self._edit(lambda library: library.rule(group.id, query, remove=True), done)

        rules = [(query, query) for query in group.rules]
        Chooser(self._parent, "Remove a rule", "Remove", rules, remove).open()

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
        done = f"Deleted {quoted(group.label)}"
        self._edit(lambda library: library.delete_group(group.id), done)

    def sort(self) -> None:
        dialog = SortDialog(self._parent)

        def run() -> None:
            everything, method = dialog.choices()
            self._operations.work(
                "Sorting into your groups",
                lambda library, progress: library.sort(everything, method, progress),
                lambda tree: self._offer_undo("Sorted into your groups", tree),
                is_edit=True,
            )

        dialog.accepted.connect(run)
        dialog.open()

    # Edits

    def rename(self, group: Group) -> None:
        def rename(name: str) -> None:
            self._edit(lambda library: library.rename(group.id, name), f"Renamed to {quoted(name)}")

        dialog = NameDialog(self._parent, "Rename the group", "Rename", group.label, rename)
        dialog.finished.connect(lambda: self._operations.forget("other names"))
        self._operations.ask(
            "other names",
            lambda library: library.other_names(group.id),
            dialog.offer,
            dialog.complain,
        )
        dialog.open()

    def choose_move(self, ids: list[int]) -> None:
        title = f"Move {counted(len(ids), 'document')} to"
        places = [*self._browser.snapshot.outline.names(), (Shelf.UNSORTED.value, None)]
        Chooser(self._parent, title, "Move", places, lambda to: self.move(ids, to)).open()

    def move(self, ids: list[int], group_id: int | None) -> None:
        done = f"Moved {counted(len(ids), 'document')} to {self._name(group_id)}"

        def move(library: Library) -> tuple[Tree, list[MailRule]]:
            rules = [mail_rules(entry) for entry in library.entries(ids[:_MOST_COMPARED])]
            shared = [rule for rule in chain(*rules[:1]) if all(rule in each for each in rules)]
            return library.move(ids, group_id), shared

        def tell(tree: Tree, rules: list[MailRule]) -> None:
            offers = (
                (f"Always put this {rule.kind} here", partial(self._add_rule, rule, group_id))
                for rule in rules
                if group_id
            )
            self._offer_undo(done, tree, *offers)

        self._operations.edit(move, lambda outcome: tell(*outcome))

    def choose_merge(self, group: Group) -> None:
        title = f"Merge {quoted(group.label)} into"
        own = {each.id for each in group.walk()}
        others = [place for place in self._browser.snapshot.outline.names() if place[1] not in own]
        Chooser(self._parent, title, "Merge", others, lambda to: self.merge(group.id, to)).open()

    def merge(self, group_id: int, into: int) -> None:
        done = f"Merged {self._name(group_id)} into {self._name(into)}"
        self._edit(lambda library: library.merge([group_id], into), done, then_show=into)

    def prepare_split(self) -> None:
        self._operations.ask("splitting", lambda library: library.prepare_split(), lambda _: None)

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

    def _ask_for(self, lesson: Lesson, is_new: bool = True) -> None:
        self._operations.ask("teaching", lambda library: library.prepare_teaching(), lambda _: None)
        parents = self._own_groups() if is_new else {}
        dialog = TeachDialog(self._parent, self._operations, lesson, parents)
        dialog.accepted.connect(lambda: self._teach(dialog.lesson()))
        dialog.open()

    def _teach(self, lesson: Lesson) -> None:
        def teach(library: Library, progress: Progress) -> Tree:
            return library.teach(**asdict(lesson), progress=progress)

        def show(tree: Tree) -> None:
            group = lesson.group_in(tree)
            self._browser.go_to_library(group.id)
            self._offer_undo(f"{quoted(group.label)} has {counted(group.size, 'document')}", tree)

        self._operations.work("Sorting into your groups", teach, show, is_edit=True)

    def _add_rule(self, rule: MailRule, group_id: int) -> None:
        done = f"Mail from {quoted(rule.name)} now goes to {self._name(group_id)}"
        self._edit(lambda library: library.rule(group_id, rule.query), done)

    def _own_groups(self) -> dict[str, int]:
        outline = self._browser.snapshot.outline
        return {name: id_ for name, id_ in outline.names() if outline.groups[id_].taught}

    def _reject(self, ids: list[int], group: Group) -> None:
        done = f"Took {counted(len(ids), 'document')} out of {quoted(group.label)}"
        self._edit(lambda library: library.reject(ids, group.id), done)

    def _edit(
        self, edit: Callable[[Library], Tree], sentence: str, then_show: int | None = None
    ) -> None:
        def done(tree: Tree) -> None:
            self._offer_undo(sentence, tree)
            if then_show is not None:
                self._browser.go_to_library(then_show)

        self._operations.edit(edit, done)

    def _offer_undo(self, sentence: str, tree: Tree | None = None, *offers: Offer) -> None:
        if tree and tree.moved:
            sentence = f"{sentence}. {tree.what_else_moved()}"
        self._status.say(sentence, ("Undo", self.undo), *offers)

    def _name(self, group_id: int | None) -> str:
        group = self._browser.snapshot.outline.groups.get(group_id or 0)
        return quoted(group.label) if group else Shelf.UNSORTED.value
