"""Documents to be filed, each with its likeliest folders, of which the user ticks one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QAbstractListModel, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from docgrove.engine.filing.records import Item, Suggestion
from docgrove.engine.records import counted
from docgrove.gui.table import ROOT, Index, RowView, draw_elided, draw_row_background
from docgrove.gui.theme import GREEN, GREY
from docgrove.gui.widgets import Notice, button, column, framed, row, styled
from docgrove.gui.wording import as_tooltip, file_name, folder_trail, location, noun_for

_KEYS = "123"
_GUTTER, _PADDING, _GAP, _BOX = 42, 7, 6, 16
_OUTLINE = QColor(GREY)
_OUTLINE.setAlpha(110)


class Option(NamedTuple):
    folder: str
    reason: str
    new: bool = False


class _Rows(QAbstractListModel):
    """What the user has chosen outlasts new suggestions."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.suggestions: Sequence[Suggestion] = ()
        self.sources: Sequence[str] = ()
        # These are filed already, so nothing comes ticked.
        self.misfiled = False
        self._choices: dict[bool, dict[Item, str | None]] = {False: {}, True: {}}

    @property
    def choices(self) -> dict[Item, str | None]:
        """None is a tick that was taken away."""
        return self._choices[self.misfiled]

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.suggestions)

    def data(self, index: Index, role: int = 0) -> str | None:
        one = self.suggestions[index.row()]
        if role == Qt.ItemDataRole.AccessibleTextRole:
            names = (f"{key}: {self.name(each.folder)}" for key, each in self.keyed(one))
            return ". ".join([one.title, self.remark(one), *names])
        if role == Qt.ItemDataRole.ToolTipRole:
            lines = (f"{key}  {location(o.folder)}\n    {o.reason}" for key, o in self.keyed(one))
            return as_tooltip("\n".join([location(one.path), *lines]))
        return None

    def name(self, folder: str) -> str:
        return folder_trail(folder, self.sources)

    def chosen(self, one: Suggestion) -> str | None:
        ticked = one.sure and not (self.misfiled or one.filed_as)
        return self.choices.get(one.item, one.folders[0].folder if ticked else None)

    def keyed(self, one: Suggestion) -> list[tuple[str, Option]]:
        """A folder that was typed takes the last place."""
        options = [
            Option(each.folder, _reason(each.confidence, each.words)) for each in one.folders
        ]
        if one.new_folder:
            options.insert(0, Option(one.new_folder, "Others like it are waiting too", new=True))
        options, chosen = options[: len(_KEYS)], self.chosen(one)
        if chosen and all(option.folder != chosen for option in options):
            options[len(_KEYS) - 1 :] = [Option(chosen, "Your choice")]
        return list(zip(_KEYS, options, strict=False))

    def remark(self, one: Suggestion) -> str:
        options, chosen = [option for _, option in self.keyed(one)], self.chosen(one)
        if option := next((each for each in options if each.folder == chosen), None):
            return option.reason
        if one.unread:
            return f"Not read: {one.unread}. Type to choose a folder"
        if one.filed_as:
            return f"Filed already, as {folder_trail(one.filed_as, self.sources, 3)}"
        if one.new_folder:
            return "More like others that are waiting than like any folder"
        if not one.fits:
            return "Like nothing in your folders"
        return options[0].reason if one.sure else f"Not sure. {options[0].reason}"


class _RowPainter(QStyledItemDelegate):
    def __init__(self, rows: _Rows) -> None:
        super().__init__(rows)
        self._rows = rows

    def chips(self, one: Suggestion, area: QRect, font: QFont) -> list[tuple[QRect, str, Option]]:
        """Each is as wide as its name, and long names share what is left."""
        keyed, metrics = self._rows.keyed(one), QFontMetrics(font)
        around = 2 * metrics.height() + _GAP
        wanted = [metrics.horizontalAdvance(self._caption(o)) + around for _, o in keyed]
        room, widths = area.width() - _GUTTER - (len(keyed) + 1) * _GAP, list(wanted)
        for placed, at in enumerate(sorted(range(len(keyed)), key=wanted.__getitem__)):
            widths[at] = min(wanted[at], room // (len(keyed) - placed))
            room -= widths[at]
        chips, left, top = [], area.x() + _GUTTER, area.y() + _PADDING + metrics.height() + 3
        for width, (key, option) in zip(widths, keyed, strict=True):
            chips.append((QRect(left, top, width, metrics.height() + _GAP), key, option))
            left += width + _GAP
        return chips

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rows, area, palette = self._rows, option.rect, option.palette
        one, height = rows.suggestions[index.row()], option.fontMetrics.height()
        chosen, muted = rows.chosen(one), palette.placeholderText().color()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_row_background(painter, option, _GUTTER)
        line = QRect(area.x() + _GUTTER, area.y() + _PADDING, area.width() - _GUTTER - 12, height)
        _draw_tick(painter, QRect(15, line.center().y() - _BOX // 2 + 1, _BOX, _BOX), bool(chosen))
        painter.setFont(option.font)
        used = _draw(painter, one.title, line, palette.text().color())
        for box, key, each in self.chips(one, area, option.font):
            ticked = each.folder == chosen
            painter.setPen(palette.link().color() if ticked else _OUTLINE)
            painter.setBrush(palette.link() if ticked else palette.base())
            painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            inks = (palette.base().color(),) * 2 if ticked else (muted, palette.text().color())
            _draw(painter, key, box.adjusted(height // 2, 0, 0, 0), inks[0])
            name = box.adjusted(height + _GAP, 0, -_GAP, 0)
            _draw(painter, self._caption(each), name, inks[1], from_left=True)
        small = QFont(option.font)
        small.setPointSizeF(small.pointSizeF() * 0.92)
        painter.setFont(small)
        lies = folder_trail(one.path, rows.sources, 3) if rows.misfiled else file_name(one.path)
        rest = line.adjusted(used + 2 * _GAP, 0, 0, 0)
        if rest.width() > 4 * height and one.title not in (lies, lies.rpartition(".")[0]):
            _draw(painter, lies, rest, muted)
        line.moveBottom(area.bottom() - _PADDING + 2)
        _draw(painter, rows.remark(one), line, muted)
        painter.restore()

    def _caption(self, option: Option) -> str:
        return "New: " * option.new + self._rows.name(option.folder)


class _View(RowView):
    # A row and one of its keys.
    key_pressed = Signal(int, str)
    chip_clicked = Signal(int, str)
    toggled = Signal(int)
    typed = Signal(str)
    confirmed = Signal()

    def __init__(self, rows: _Rows) -> None:
        super().__init__("Documents to file")
        self._rows, self.painter = rows, _RowPainter(rows)
        self.setModel(rows)
        self.setItemDelegate(self.painter)
        self.horizontalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(3 * self.fontMetrics().height() + 4 * _PADDING)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, text = self.currentIndex().row(), event.text()
        if row < 0 or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().keyPressEvent(event)
        elif text and text in _KEYS:
            self.key_pressed.emit(row, text)
        elif text == " ":
            self.toggled.emit(row)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.confirmed.emit()
        elif text and text.isprintable():
            self.typed.emit(text)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        at = event.position().toPoint()
        if event.button() != Qt.MouseButton.LeftButton or not (index := self.indexAt(at)).isValid():
            return
        if at.x() < _GUTTER:
            self.toggled.emit(index.row())
        one = self._rows.suggestions[index.row()]
        for box, key, _ in self.painter.chips(one, self.visualRect(index), self.font()):
            if box.contains(at):
                self.chip_clicked.emit(index.row(), key)


class Inbox(QWidget):
    document_chosen = Signal(int)
    # The folder for each item.
    filing_wanted = Signal(object)
    # For the selected documents, with what has been typed of its name.
    folder_wanted = Signal(str)
    # With the ids of documents that are right where they are.
    leaving_wanted = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self.rows = _Rows(self)
        self.view = styled(_View(self.rows), "bare")
        self.notice = Notice()
        self.other = button("Another folder…", lambda: self.folder_wanted.emit(""))
        self.file = button("", self._file, "primary")
        self.leave = button("Leave it here", lambda: self.leaving_wanted.emit(self.selected()))
        foot = framed(row(self.other, self.leave, None, self.file, margins=(16, 8, 12, 8)), "below")
        head = framed(column(6, spacing=0), "above")
        self.setLayout(column(head, self.notice, self.view, foot, spacing=0))
        self.setFocusProxy(self.view)
        self.view.chip_clicked.connect(self._choose_key)
        self.view.key_pressed.connect(self._press_key)
        self.view.toggled.connect(self._toggle)
        self.view.typed.connect(self.folder_wanted)
        self.view.confirmed.connect(self.file.click)
        self.view.selectionModel().currentChanged.connect(self._show_current)

    def show_suggestions(
        self, suggestions: Sequence[Suggestion], sources: Sequence[str], misfiled: bool
    ) -> None:
        rows, at = self.rows, self.view.currentIndex().row()
        if (suggestions, sources, misfiled) != (rows.suggestions, rows.sources, rows.misfiled):
            current = rows.suggestions[at].item if at >= 0 else None
            places = {one.item: place for place, one in enumerate(suggestions)}
            rows.beginResetModel()
            rows.suggestions, rows.sources, rows.misfiled = suggestions, sources, misfiled
            rows.endResetModel()
            if suggestions:
                self._go_to(places.get(current or 0, 0))
        self.leave.setVisible(misfiled)
        self._show_current()
        self._count()

    def likely_folders(self) -> list[str]:
        """Those of the current document."""
        current = self.rows.suggestions[self.view.currentIndex().row()]
        return [each.folder for each in current.folders]

    def selected(self) -> list[Item]:
        spans = self.view.selectionModel().selection().toList()
        suggestions = self.rows.suggestions
        return [one.item for span in spans for one in suggestions[span.top() : span.bottom() + 1]]

    def ticked(self) -> dict[Item, str]:
        chosen = ((one.item, self.rows.chosen(one)) for one in self.rows.suggestions)
        return {item: folder for item, folder in chosen if folder}

    def choose(self, folders: Mapping[Item, str | None]) -> None:
        self.rows.choices.update(folders)
        self.view.viewport().update()
        self._count()

    def forget(self, items: Iterable[Item]) -> None:
        """They have been dealt with, and go before the new suggestions come."""
        rows, gone = self.rows, set(items)
        left = [one for one in rows.suggestions if one.item not in gone]
        self.show_suggestions(left, rows.sources, rows.misfiled)

    def _press_key(self, row: int, key: str) -> None:
        if self._choose_key(row, key):
            self._go_to(min(row + 1, len(self.rows.suggestions) - 1))

    def _choose_key(self, row: int, key: str) -> bool:
        one = self.rows.suggestions[row]
        if option := dict(self.rows.keyed(one)).get(key):
            self.choose(dict.fromkeys({one.item, *self.selected()}, option.folder))
        return option is not None

    def _toggle(self, row: int) -> None:
        rows, current = self.rows, self.rows.suggestions[row]
        wanted, ticking = {current.item, *self.selected()}, not rows.chosen(current)
        keyed = ((one, rows.keyed(one)) for one in rows.suggestions if one.item in wanted)
        self.choose(
            {
                one.item: (rows.chosen(one) or options[0][1].folder)
                if ticking and options
                else None
                for one, options in keyed
            }
        )

    def _go_to(self, row: int) -> None:
        selection = self.view.selectionModel()
        selection.setCurrentIndex(self.rows.index(row), selection.SelectionFlag.ClearAndSelect)

    def _show_current(self) -> None:
        if (at := self.view.currentIndex().row()) >= 0:
            self.document_chosen.emit(self.rows.suggestions[at].id)

    def _count(self) -> None:
        count, kind = len(ticked := self.ticked()), noun_for(ticked)
        self.file.setText(f"File {counted(count, kind)}…" if count else "File…")
        self.file.setEnabled(bool(count))

    def _file(self) -> None:
        self.filing_wanted.emit(self.ticked())


def _reason(confidence: float, words: Sequence[str]) -> str:
    likely = f"{min(max(confidence, 0.01), 0.99):.0%} likely"
    return f"{likely}, because of: {', '.join(words)}" if words else likely


def _draw(painter: QPainter, text: str, area: QRect, ink: QColor, from_left: bool = False) -> int:
    """Cut short to fit. Gives the width that it took."""
    cut = Qt.TextElideMode.ElideLeft if from_left else Qt.TextElideMode.ElideRight
    painter.setPen(ink)
    return painter.fontMetrics().horizontalAdvance(draw_elided(painter, text, area, cut))


def _draw_tick(painter: QPainter, box: QRect, ticked: bool) -> None:
    painter.setPen(QColor(GREEN if ticked else GREY))
    painter.setBrush(QColor(GREEN) if ticked else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
    if ticked:
        painter.setPen(QPen(Qt.GlobalColor.white, 2))
        painter.drawPolyline([box.topLeft() + QPoint(*at) for at in ((4, 8), (7, 11), (12, 5))])
