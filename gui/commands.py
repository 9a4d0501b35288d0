"""Everything that the user can ask for: its name, its shortcut, and when it can be used."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence

from docgrove.engine.imap.addresses import url_of
from docgrove.engine.tree.mail_rules import MailRule, mail_rules
from docgrove.gui.dialogs.files import choose_files, choose_folder
from docgrove.gui.icons import icon
from docgrove.gui.preferences import Preferences
from docgrove.gui.scope import Lens, Shelf
from docgrove.gui.workspace import Workspace

Key = QKeySequence.StandardKey
Condition = Callable[[], object]


class Window(Protocol):
    """What commands need of the main window, which outlives the library that they act on."""

    preferences: Preferences
    workspace: Workspace

    def add(self, paths: Sequence[Path]) -> None: ...
    def add_account(self) -> None: ...
    def open_library(self, folder: Path) -> None: ...
    def new_library(self) -> None: ...
    def choose_library(self) -> None: ...
    def open_sample(self) -> None: ...
    def set_theme(self, name: str) -> None: ...
    def close(self) -> bool: ...


class Commands(QObject):
    def __init__(self, window: Window) -> None:
        space = window.workspace
        super().__init__(space)
        self._space = space
        self._conditions: dict[QAction, Condition] = {}
        self._for_library(window)
        self._for_groups()
        self._for_documents()
        self._for_tags_and_rules()
        self._for_filing()
        self._for_finding()
        space.offer(self.add_folder, self.new_group, self.regroup, self.export)
        for action in (self.open_library, self.new_library):
            space.unreadable.offer(action)
        for action in (self.review, self.save_search, self.keep_as_group, self.split_results):
            space.centre.details.offer(action)
        space.centre.offer_for_charts(self.save_picture)
        for action in (self.correct, self.open_document, self.show_in_folder):
            space.preview.offer(action)
        space.preview.related.offer_for_copies(self.keep_copy)
        for action, pane in ((self.remove, space.centre), (self.delete_group, space.sidebar)):
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            pane.addAction(action)
        space.centre.documents.view.opened.connect(self.open_document.trigger)
        for signal in (
            space.browser.moved,
            space.browser.refreshed,
            space.centre.turned,
            space.centre.documents.selection_changed,
            space.preview.shown,
            space.search.textChanged,
        ):
            signal.connect(self._enable)
        self._enable()

    def action(
        self,
        caption: str,
        run: Callable[[], object],
        keys: str | Key | None = None,
        when: Condition | None = None,
        picture: str = "",
        short: str = "",
    ) -> QAction:
        """With `when`, it also needs a library that has documents. `short` is for a button."""
        action = QAction(caption, self)
        action.triggered.connect(lambda: run())
        if isinstance(keys, str):
            action.setShortcuts(QKeySequence.listFromString(keys))
        elif keys:
            action.setShortcuts(keys)
        if picture:
            action.setIcon(icon(picture))
            action.setIconVisibleInMenu(False)
        name = action.iconText().rstrip("…")
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{name} ({shortcut})" if shortcut else name)
        action.setIconText(short or name)
        if when:
            self._conditions[action] = when
        return action

    def _for_library(self, window: Window) -> None:
        space, make = self._space, self.action
        sources, organiser, browser = space.sources, space.organiser, space.browser
        self.add_folder = make(
            "&Add a folder…",
            lambda: choose_folder(space, "Add a folder", lambda path: window.add([path])),
            Key.Open,
            picture="folder-plus",
            short="Add",
        )
        self.add_files = make(
            "Add &files or mailboxes…",
            lambda: choose_files(space, "Add files or mailboxes", window.add),
            "Ctrl+Shift+O",
        )
        self.add_account = make("Add a &mail account…", window.add_account)
        self.new_library = make("&New library…", window.new_library, "Ctrl+Shift+N")
        self.open_library = make("&Open a library…", window.choose_library, "Ctrl+L")
        self.manage_sources = make("&Sources…", sources.manage, "Ctrl+,")
        self.sync = make("S&ync now", sources.sync, Key.Refresh)
        self.cancel = make("&Cancel the current task", space.operations.cancel, "Ctrl+.")
        self.export = make("&Export…", space.sharing.export, "Ctrl+E", always, "export")
        self.save_picture = make(
            "Save the view as a &picture…",
            lambda: space.sharing.save_picture(space.centre.charts.save_picture),
            Key.Save,
            lambda: space.centre.charting,
            "image",
            "Save picture",
        )
        self.undo = make("&Undo", organiser.undo, Key.Undo, lambda: browser.snapshot.status.undo)
        self.redo = make("&Redo", organiser.redo, Key.Redo, lambda: browser.snapshot.status.redo)
        self.regroup = make(
            "Re&group the library…",
            organiser.regroup,
            "Ctrl+R",
            always,
            "tree-structure",
            "Regroup",
        )
        self.use_ontology = make("Use my own &ontology…", organiser.choose_ontology)
        self.drop_ontology = make(
            "Stop using my ontology",
            lambda: organiser.set_ontology(None),
            when=lambda: browser.snapshot.ontology,
        )

    def _for_groups(self) -> None:
        space, make = self._space, self.action
        organiser, browser, taught = space.organiser, space.browser, self._taught

        def selected() -> object:
            return browser.scope.library_group

        def found() -> object:
            return selected() and not self._in_own_group()

        def on_group(run: Callable[..., object]) -> Callable[[], object]:
            return lambda: run(browser.scope.group)

        self.new_group = make("&New group…", lambda: organiser.teach([]), Key.New, always, "plus")
        self.keep_as_group = make(
            "&Keep as my group…",
            organiser.keep_as_group,
            when=lambda: (
                browser.scope.picked
                or (browser.scope.search and browser.scope.place is Shelf.ALL)
                or (browser.scope.group and browser.scope.lens in (Lens.CONCEPTS, Lens.RESULTS))
            ),
            picture="plus",
            short="Keep",
        )
        self.review = make(
            "Re&view the least certain…",
            on_group(organiser.review),
            "Ctrl+K",
            taught,
            "checks",
            "Review",
        )
        self.teach_more = make("&Teach more…", on_group(organiser.teach_more), when=taught)
        self.new_inside = make("Ne&w group inside…", on_group(organiser.teach_inside), when=taught)
        self.nest = make(
            "&Put inside another group…", on_group(organiser.choose_parent), when=taught
        )
        self.remove_rule = make(
            "Remove a ru&le…",
            on_group(organiser.choose_rule_to_remove),
            when=lambda: (group := browser.scope.library_group) and group.rules,
        )
        self.rename = make("&Rename…", on_group(organiser.rename), "F2", selected)
        self.merge = make("&Merge into…", on_group(organiser.choose_merge), when=selected)
        self.split = make("&Split", on_group(organiser.split), when=found)
        self.split_results = make(
            "Split these results &further",
            browser.split_results,
            when=lambda: (
                browser.scope.lens is Lens.RESULTS
                and (group := browser.scope.group)
                and group.size > 1
                and not group.children
            ),
            picture="arrows-out-line-horizontal",
            short="Split",
        )
        self.regroup_group = make("Regroup t&his group…", on_group(organiser.regroup), when=found)
        self.delete_group = make(
            "&Delete my group", on_group(organiser.delete_group), Key.Delete, taught
        )
        self.sort = make(
            "Sort &into my groups…",
            organiser.sort,
            when=lambda: any(group.taught for group in browser.snapshot.outline.tree.groups),
        )

    def _for_documents(self) -> None:
        space, make = self._space, self.action
        organiser, sharing, preview = space.organiser, space.sharing, space.preview

        def chosen() -> object:
            if space.centre.listing:
                return space.centre.documents.has_selection()
            return space.browser.scope.picked or preview.entry

        def on_chosen(run: Callable[[list[int]], object]) -> Callable[[], object]:
            return lambda: run(space.chosen_documents())

        self.open_document = make(
            "&Open in its own program",
            lambda: sharing.open(preview.document),
            "Ctrl+Return",
            lambda: preview.entry,
            "arrow-square-out",
        )
        self.show_in_folder = make(
            "Show in &folder",
            lambda: sharing.show_in_folder(preview.document),
            "Ctrl+Shift+F",
            lambda: preview.entry and not url_of(preview.entry.path),
            "folder-open",
        )
        self.correct = make(
            "Correct the title or &date…",
            on_chosen(space.paperwork.correct),
            "Ctrl+Shift+D",
            chosen,
            "pencil-simple",
        )
        self.keep_copy = make(
            "K&eep this one, and tidy its copies…",
            lambda: space.paperwork.keep(preview.document),
            when=lambda: (entry := preview.entry) and not entry.part and entry.format != "email",
            picture="copy",
            short="Keep this one…",
        )
        self.move = make("&Move to…", on_chosen(organiser.choose_move), "Ctrl+Shift+M", chosen)
        self.group_like = make(
            "New group &like this…", on_chosen(organiser.teach), "Ctrl+T", chosen
        )
        self.reject = make(
            "Does &not belong here",
            on_chosen(organiser.reject),
            when=lambda: chosen() and self._in_own_group(),
        )
        self.tag = make("&Tag…", on_chosen(space.tagger.choose_tag), "Ctrl+Shift+T", chosen)
        self.untag = make(
            "Ta&ke a tag off…",
            on_chosen(space.tagger.choose_tag_to_remove),
            when=lambda: chosen() and space.browser.snapshot.status.tags,
        )
        self.remove = make(
            "&Remove from the library…", on_chosen(space.sources.remove), Key.Delete, chosen
        )

    def _for_tags_and_rules(self) -> None:
        space, make = self._space, self.action
        browser, shortcuts = space.browser, space.sidebar.shortcuts

        def always_put(kind: str, caption: str) -> QAction:
            def rule() -> MailRule | None:
                rules = mail_rules(space.preview.entry) if space.preview.entry else []
                return next((each for each in rules if each.kind == kind), None)

            def name() -> None:
                place = "here" if browser.scope.library_group else "in…"
                action.setText(f"{caption} {place}")

            def put() -> None:
                if chosen := rule():
                    space.organiser.always_put(chosen)

            action = make("", put, when=rule)
            browser.moved.connect(name)
            name()
            return action

        self.always_put = [
            always_put("sender", "Always put this &sender"),
            always_put("list", "&Always put this list"),
        ]
        self.save_search = make(
            "&Save this search…",
            lambda: space.tagger.save_search(space.search.text().strip()),
            "Ctrl+D",
            lambda: (
                browser.scope.search and browser.scope.place is Shelf.ALL and not shortcuts.current
            ),
            "bookmark-simple",
            "Save",
        )
        self.delete_shortcut = make(
            "&Delete this tag or saved search",
            lambda: space.tagger.delete(shortcuts.current) if shortcuts.current else None,
            when=lambda: shortcuts.current,
        )
        shortcuts.itemSelectionChanged.connect(self._enable)

    def _for_filing(self) -> None:
        space, make = self._space, self.action
        filer, browser = space.filer, space.browser

        def is_inbox() -> bool:
            return browser.scope.folder in browser.snapshot.incoming.inboxes

        self.show_inbox = make("Go to the &inbox", space.show_inbox, "Ctrl+I", always)
        self.choose_inbox = make("&Choose an inbox…", filer.choose_inbox)
        self.use_as_inbox = make(
            "&Use this folder as an inbox",
            lambda: filer.mark_inbox(str(browser.scope.folder)),
            when=lambda: browser.scope.folder and not is_inbox(),
        )
        self.stop_inbox = make(
            "&Stop using this folder as an inbox",
            lambda: filer.mark_inbox(str(browser.scope.folder), False),
            when=is_inbox,
        )
        self.file_into = make(
            "File &into a folder…",
            lambda: filer.file_somewhere(space.chosen_documents()),
            "Ctrl+Shift+I",
            lambda: space.centre.listing and space.centre.documents.has_selection(),
        )
        self.file_by_topics = make(
            "Make the &topics into folders…", filer.file_by_topics, when=always
        )
        space.centre.filing.folders_wanted.connect(self.add_folder.trigger)

    def _for_finding(self) -> None:
        space, make = self._space, self.action
        self.find = make("&Find", space.search.begin, Key.Find, always)
        # Otherwise Esc is left to the charts.
        self.end_search = make("&Clear the search", space.search.clear, "Esc", space.search.text)
        self.next_hit = make("&Next hit", lambda: space.preview.step(1), Key.FindNext, always)
        self.previous_hit = make(
            "&Previous hit", lambda: space.preview.step(-1), Key.FindPrevious, always
        )

    def _taught(self) -> object:
        return (group := self._space.browser.scope.library_group) and group.taught

    def _in_own_group(self) -> bool:
        """Also in one of its subtopics."""
        scope = self._space.browser.scope
        group, outline = scope.library_group, scope.outline
        return bool(group and outline and any(step.taught for step in outline.path(group.id)))

    def _enable(self) -> None:
        for action, condition in self._conditions.items():
            action.setEnabled(self._space.browsing and bool(condition()))
        status = self._space.browser.snapshot.status
        self.undo.setText(f"&Undo {status.undo or ''}".strip())
        self.redo.setText(f"&Redo {status.redo or ''}".strip())


def always() -> bool:
    return True
