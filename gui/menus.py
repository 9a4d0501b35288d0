"""Arranges the commands in the menu bar and the context menus."""

import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QAbstractScrollArea, QMenu, QMenuBar

from docgrove.gui.commands import Commands, Key, Window, always
from docgrove.gui.desktop import install_entry, show_log
from docgrove.gui.dialogs import notes
from docgrove.gui.panes.centre import VIEWS
from docgrove.gui.panes.document_list import COLUMNS
from docgrove.gui.preferences import library_name
from docgrove.gui.scope import Lens
from docgrove.gui.theme import THEMES
from docgrove.gui.wording import as_caption

# None is a separator.
Item = QAction | QMenu | None

_ZOOM_STEP = 1.25


def make_menus(window: Window, do: Commands) -> QMenuBar:
    space = window.workspace
    # fmt: off
    editing = [do.undo, do.redo, None, do.find, do.next_hit, do.previous_hit, do.end_search, None,
               do.save_search, do.delete_shortcut]
    group = [do.review, do.teach_more, do.new_inside, do.keep_as_group, do.rename, do.nest,
             do.merge, do.split, do.split_results, do.regroup_group, do.remove_rule,
             do.delete_group]
    groups = [do.new_group, None, *group, None, do.regroup, do.sort, None,
              do.use_ontology, do.drop_ontology]
    document = [do.open_document, do.show_in_folder, do.correct, None,
                do.file_into, do.move, do.group_like,
                do.reject, *do.always_put, None, do.tag, do.untag, None, do.keep_copy, do.remove]
    folder = [do.use_as_inbox, do.stop_inbox]
    # fmt: on
    bar = QMenuBar()
    menus: dict[str, Sequence[Item]] = {
        "&File": _file_items(window, do),
        "&Edit": editing,
        "&View": _view_items(window, do),
        "F&olders": [do.show_inbox, do.choose_inbox, *folder, None, do.file_by_topics],
        "&Groups": groups,
        "&Document": document,
        "&Help": _help_items(window, do),
    }

    def prepare_split() -> None:
        """Its worker starts while the user reads the menu."""
        if do.split.isEnabled():
            space.organiser.prepare_split()

    for title, items in menus.items():
        bar.addMenu(menu := _menu(window, title, items))
        if items is groups:
            menu.aboutToShow.connect(prepare_split)
    space.sidebar.tree.customContextMenuRequested.connect(prepare_split)
    _offer_on(space.sidebar.tree, [*folder, *group, None, do.new_group, do.export])
    _offer_on(space.sidebar.shortcuts, [do.delete_shortcut, do.export])
    _offer_on(space.centre.documents.view, document)
    return bar


def _file_items(window: Window, do: Commands) -> list[Item]:
    recent = _menu(window, "&Recent libraries", [])

    def list_recent() -> None:
        recent.clear()
        for folder in window.preferences.recent_libraries():
            action = recent.addAction(as_caption(library_name(folder)))
            action.setCheckable(True)
            action.setChecked(folder == window.workspace.folder)
            action.triggered.connect(lambda _=False, folder=folder: window.open_library(folder))

    recent.aboutToShow.connect(list_recent)
    leave = do.action("&Quit", window.close, "Ctrl+Q")
    leave.setMenuRole(QAction.MenuRole.QuitRole)
    return [
        *(do.add_folder, do.add_files, do.add_account, do.manage_sources, do.sync, do.cancel, None),
        *(do.export, do.save_picture, None),
        *(do.new_library, do.open_library, recent, None, leave),
    ]


def _view_items(window: Window, do: Commands) -> list[Item]:
    space = window.workspace
    centre, sidebar, pages = space.centre, space.sidebar, space.preview.pages
    views = [
        do.action(f"&{name}", partial(centre.views.setCurrentIndex, at), f"Ctrl+{at + 1}", always)
        for at, name in enumerate(VIEWS)
    ]
    lenses = [
        do.action(caption, partial(sidebar.lenses.setCurrentIndex, at), f"Ctrl+{at + 5}", always)
        for at, caption in enumerate(("By to&pic", "By fold&er", "By &concept"))
    ]
    breadths = [
        do.action(
            caption,
            partial(sidebar.nudge_breadth, step),
            keys,
            lambda: space.browser.scope.lens is Lens.TOPICS,
        )
        for caption, step, keys in (("&Broader", -1, "Ctrl+["), ("&Finer", 1, "Ctrl+]"))
    ]
    orders = [
        do.action(name, partial(centre.documents.sort_by, section), when=always)
        for section, name in enumerate(("Best first", *COLUMNS), start=-1)
    ]
    fold: QAction = do.action(
        "Fol&d threads and copies", lambda: centre.set_folding(fold.isChecked()), when=always
    )
    fold.setCheckable(True)
    fold.setChecked(True)
    themes = {f"&{name.capitalize()}": partial(window.set_theme, name) for name in THEMES}
    return [
        *(*views, None, *lenses, *breadths, None),
        *(_menu(window, "&Sort the list by", orders), fold, None),
        do.action("Zoom &in on pages", partial(pages.zoom, _ZOOM_STEP), Key.ZoomIn, always),
        do.action("&Zoom out", partial(pages.zoom, 1 / _ZOOM_STEP), Key.ZoomOut, always),
        do.action("&Next pane", partial(space.next_pane, 1), "F6", always),
        do.action("Pre&vious pane", partial(space.next_pane, -1), "Shift+F6", always),
        None,
        _menu(window, "T&heme", _one_of(do, themes, f"&{window.preferences.theme.capitalize()}")),
    ]


def _help_items(window: Window, do: Commands) -> list[Item]:
    space = window.workspace

    def add_to_desktop() -> None:
        install_entry()
        space.status.say("Docgrove is now in your applications menu")

    about = do.action("&About Docgrove", partial(notes.show_about, space))
    about.setMenuRole(QAction.MenuRole.AboutRole)
    desktop = do.action("Add to the applications &menu", add_to_desktop)
    desktop.setVisible(sys.platform == "linux")
    return [
        do.action("How to &search", partial(notes.show_search_help, space), Key.HelpContents),
        do.action("&Try the sample library", window.open_sample),
        *(None, do.action("Show the &log", show_log), desktop, about),
    ]


def _one_of(do: Commands, choices: Mapping[str, Callable[[], None]], chosen: str) -> list[QAction]:
    group = QActionGroup(do)
    for caption, choose in choices.items():
        action = group.addAction(do.action(caption, choose))
        action.setCheckable(True)
        action.setChecked(caption == chosen)
    return group.actions()


def _menu(window: Window, title: str, items: Sequence[Item]) -> QMenu:
    menu = QMenu(title, window.workspace)
    _fill(menu, items)
    return menu


def _fill(menu: QMenu, items: Sequence[Item]) -> None:
    for item in items:
        if item is None:
            menu.addSeparator()
        elif isinstance(item, QMenu):
            menu.addMenu(item)
        else:
            menu.addAction(item)


def _offer_on(view: QAbstractScrollArea, items: Sequence[Item]) -> None:
    """A context menu of those that can be used at that moment."""
    menu = QMenu(view)

    def pop_up(at: QPoint) -> None:
        menu.clear()
        _fill(menu, [item for item in items if item is None or item.isEnabled()])
        menu.popup(view.viewport().mapToGlobal(at))

    view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    view.customContextMenuRequested.connect(pop_up)
