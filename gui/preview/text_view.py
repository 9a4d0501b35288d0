"""A document as plain text, with the hits marked. Being plain, it can load nothing."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit, QWidget

from docgrove.engine.records import Span
from docgrove.gui.building import column, framed, icon_button, label, named, row, styled
from docgrove.gui.preview.passages import Passages
from docgrove.gui.theme import CURRENT_HIT, GREY, HIT

_MOST_MARKS = 400


class TextView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._passages = Passages("")
        self._number = 0
        self._current: int | None = None
        self._part = self._passages.part(0)
        self.editor = styled(named(QTextEdit(readOnly=True), "Text of the document"), "bare")
        self.editor.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse
            | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.editor.setPlaceholderText("This document has no text.")
        self.editor.setAcceptDrops(False)
        self.editor.setUndoRedoEnabled(False)
        self.editor.document().setDocumentMargin(16)
        self.position = label(look="small")
        self._earlier = icon_button("caret-left", "Previous part", lambda: self._turn(-1))
        self.later = icon_button("caret-right", "Next part", lambda: self._turn(1))
        self._pager = framed(row(None, self._earlier, self.position, self.later, None))
        self.setLayout(column(self.editor, self._pager, spacing=0))
        self.setFocusProxy(self.editor)
        self._pager.hide()

    @property
    def hit_count(self) -> int:
        return len(self._passages.hits)

    def show_passages(self, passages: Passages) -> None:
        self._passages = passages
        self._pager.setVisible(len(passages) > 1)
        self._show_part(passages.part_of(0) if passages.hits else 0)

    def show_hit(self, hit: int) -> None:
        if (number := self._passages.part_of(hit)) != self._number:
            self._show_part(number)
        self._mark(hit - self._part.first_hit)
        start, _ = self._part.hits[hit - self._part.first_hit]
        cursor = self._cursor((start, start))
        view, bar = self.editor.viewport().rect(), self.editor.verticalScrollBar()
        in_view = view.contains(self.editor.cursorRect(cursor))
        self.editor.setTextCursor(cursor)
        if not in_view:
            bar.setValue(bar.value() + self.editor.cursorRect(cursor).y() - view.height() // 3)

    def changeEvent(self, event: QEvent) -> None:
        # The marks hold a colour from the palette.
        if event.type() == QEvent.Type.PaletteChange and self._part.hits:
            self._mark(self._current)

    def _turn(self, step: int) -> None:
        self._show_part(self._number + step)

    def _show_part(self, number: int) -> None:
        self._number, self._part = number, self._passages.part(number)
        self.editor.setExtraSelections([])
        self.editor.setPlainText(self._part.text)
        spacing = QTextBlockFormat()
        spacing.setLineHeight(112, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        # Without blank lines, each line is a paragraph and needs a gap of its own.
        spacing.setBottomMargin(0 if "\n\n" in self._part.text else 7)
        whole = self._cursor((0, self.editor.document().characterCount() - 1))
        whole.beginEditBlock()
        whole.setBlockFormat(spacing)
        quoted = QTextCharFormat()
        quoted.setForeground(QColor(GREY))
        for span in self._part.quotations[:_MOST_MARKS]:
            self._cursor(span).setCharFormat(quoted)
        whole.endEditBlock()
        self._mark(None)
        self.position.setText(f"Part {number + 1:,} of {len(self._passages):,}")
        self._earlier.setEnabled(number > 0)
        self.later.setEnabled(number + 1 < len(self._passages))

    def _mark(self, current: int | None) -> None:
        self._current = current
        first = max(0, (current or 0) - _MOST_MARKS // 2)
        marks = []
        for number, span in enumerate(self._part.hits[first : first + _MOST_MARKS], start=first):
            marks.append(mark := QTextEdit.ExtraSelection())
            mark.cursor = self._cursor(span)
            mark.format.setBackground(CURRENT_HIT if number == current else HIT)
            # The grey of a quotation cannot be read on it.
            mark.format.setForeground(self.palette().text())
        self.editor.setExtraSelections(marks)

    def _cursor(self, span: Span) -> QTextCursor:
        cursor = QTextCursor(self.editor.document())
        cursor.setPosition(span[0])
        cursor.setPosition(span[1], QTextCursor.MoveMode.KeepAnchor)
        return cursor
