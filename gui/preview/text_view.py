"""A document as plain or rich text, with the hits marked. It runs and loads nothing."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from PySide6.QtCore import QEvent, QObject, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QTextEdit, QWidget

from docgrove.engine.records import Span
from docgrove.gui.preview.pdf import cue
from docgrove.gui.theme import CURRENT_HIT, GREEN, GREY, HIT
from docgrove.gui.widgets import column, framed, icon_button, label, named, row, styled
from docgrove.gui.wording import qt_spans

PART_LENGTH = 20_000
# Gives the hits in a text, and where its best passage starts.
Finder = Callable[[str], tuple[Sequence[Span], int]]

# A line that a mail program or an editor wrapped, in the middle of a sentence. The next starts
# with a word, or with a number that neither counts a list nor dates a log.
_WRAPPED_LINE = re.compile(
    r"^([^>\n][^\n]{48,88}[^\n.!?:])\n(?=[^\W\d_]|(?<=[a-z,]\n)\d+(?:[.,]\d+)* [a-z])", re.MULTILINE
)
_QUOTATION = re.compile(r"(?:^>.*\n?)+", re.MULTILINE)

# The same inside a quotation, where the next line repeats the marks.
_WRAPPED_QUOTATION = re.compile(
    r"^(>[> ]*(?![> ]))([^\n]{44,88}(?:\n\1[^\W_][^\n]*)+)", re.MULTILINE
)
_LONGEST_MESSAGE = 200_000
_MOST_MARKS = 400
_NO_PICTURE = QImage(1, 1, QImage.Format.Format_Alpha8)
_NO_PICTURE.fill(0)
# Its colours are see-through, or read well on both backgrounds.
_STYLES = f"""
h1 {{ font-size: x-large; }} h2 {{ font-size: large; }} h3, h4, h5, h6 {{ font-size: medium; }}
h1, h2, h3, h4, h5, h6 {{ margin: 12px 0 4px 0; }}
p, ul, ol, pre, table {{ margin-top: 4px; margin-bottom: 8px; }}
p, li {{ line-height: 112%; }}
a {{ color: {GREEN}; }}
blockquote {{ color: {GREY}; margin: 4px 0 4px 16px; }}
dt {{ font-weight: bold; }}
dd {{ margin-left: 16px; }}
pre, th {{ background-color: rgba(128, 128, 128, 14%); }}
pre {{ white-space: pre-wrap; }}
img {{ max-width: 100%; }}
table {{ border-collapse: collapse; }}
td, th {{ border: 1px solid rgba(128, 128, 128, 45%); padding: 3px 6px; }}
td p, th p, li p {{ margin: 1px 0; }}
"""


def join_quoted_lines(message: str) -> str:
    """They were wrapped for a wider pane than the preview, and would come out ragged."""
    if len(message) > _LONGEST_MESSAGE:
        return message
    return _WRAPPED_QUOTATION.sub(lambda run: run[1] + run[2].replace(f"\n{run[1]}", " "), message)


@dataclass(frozen=True)
class Part:
    """Its spans are in Qt's units."""

    text: str
    hits: list[Span]
    quotations: list[Span]
    # How many hits the parts before it hold.
    first_hit: int
    # If it is rich text: what lays out as `text`.
    markup: str = ""


class Passages:
    """A text, in parts that are small enough to lay out without a pause."""

    def __init__(self, text: str, hits: Sequence[Span] = (), best: int = 0) -> None:
        """`best` is where its best passage starts."""
        self._text = text
        self.pictures: Mapping[str, QImage] = {}
        self.hits = hits
        self.best_hit = max(bisect_right(hits, (best, len(text))) - 1, 0)
        self.best_passage = cue(text, best)
        self._starts = [0]
        while len(text) - (start := self._starts[-1]) > PART_LENGTH:
            half, end = start + PART_LENGTH // 2, start + PART_LENGTH
            self._starts.append(
                text.rfind("\n", half, end) + 1 or text.rfind(" ", half, end) + 1 or end
            )

    def __len__(self) -> int:
        return len(self._starts)

    def part_of(self, hit: int) -> int:
        return bisect_right(self._starts, self.hits[hit][0]) - 1

    def part(self, number: int) -> Part:
        start = self._starts[number]
        end = self._starts[number + 1] if number + 1 < len(self) else len(self._text)
        # A space takes the place of the line end, so the offsets of the hits still hold.
        text = _WRAPPED_LINE.sub(r"\1 ", self._text[start:end].replace("\r\n", " \n"))
        first, last = (bisect_left(self.hits, (offset, 0)) for offset in (start, end))
        hits = [(left - start, min(right, end) - start) for left, right in self.hits[first:last]]
        quotations = [match.span() for match in _QUOTATION.finditer(text)]
        return Part(text, qt_spans(text, hits), qt_spans(text, quotations), first)


class RichPassages(Passages):
    """Not for the UI thread: to find the hits, each part is parsed as it will be on show."""

    def __init__(
        self,
        parts: Sequence[str],
        pictures: Mapping[str, QImage],
        find: Finder | None,
    ) -> None:
        texts = []
        for markup in parts:
            document = _Document(None)
            document.setHtml(markup if find else "")
            texts.append(document.toPlainText() + "\n")
        text = "".join(texts)
        super().__init__(text, *find(text) if find else ())
        self._parts, self.pictures = parts, pictures
        self._starts = list(accumulate(map(len, texts[:-1]), initial=0))

    def part(self, number: int) -> Part:
        return replace(super().part(number), quotations=[], markup=self._parts[number])


class _Document(QTextDocument):
    def __init__(self, parent: QObject | None) -> None:
        super().__init__(parent)
        self.pictures: Mapping[str, QImage] = {}
        self.setDefaultStyleSheet(_STYLES)
        self.setDocumentMargin(16)
        self.setIndentWidth(22)

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """Qt's own would open any file that a document named."""
        return self.pictures.get(QUrl(name).toString(), _NO_PICTURE)


class TextView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._passages = Passages("")
        self._number = 0
        self._current: int | None = None
        self._part = self._passages.part(0)
        self.editor = styled(named(QTextEdit(readOnly=True), "Text of the document"), "bare")
        self._document = _Document(self.editor)
        self.editor.setDocument(self._document)
        self.editor.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse
            | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.editor.setPlaceholderText("This document has no text.")
        self.editor.setAcceptDrops(False)
        self.editor.setUndoRedoEnabled(False)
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

    @property
    def best_hit(self) -> int:
        return self._passages.best_hit

    def show_passages(self, passages: Passages) -> None:
        self._passages = passages
        self._pager.setVisible(len(passages) > 1)
        self._show_part(passages.part_of(passages.best_hit) if passages.hits else 0)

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
        self._document.pictures = self._passages.pictures
        self._document.clear()
        self.editor.setCurrentCharFormat(QTextCharFormat())
        if self._part.markup:
            self.editor.setHtml(self._part.markup)
        else:
            self._show_plain()
        self._mark(None)
        self.position.setText(f"Part {number + 1:,} of {len(self._passages):,}")
        self._earlier.setEnabled(number > 0)
        self.later.setEnabled(number + 1 < len(self._passages))

    def _show_plain(self) -> None:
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
