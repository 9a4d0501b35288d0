"""What all dialogs share. They are opened without a loop of their own, and answer by signal."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QStyledItemDelegate,
    QWidget,
)

from docgrove.gui.table import Table
from docgrove.gui.widgets import Part, column, label, named, styled


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, verb: str = "", width: int = 460) -> None:
        """Without a `verb` for its main button, it has only Close."""
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(width)
        self.heading = label(title, "title", wrap=True)
        self.problem = label(look="problem", wrap=True)
        self.problem.hide()
        self.buttons = QDialogButtonBox()
        roles = QDialogButtonBox.ButtonRole
        self.dismiss = self.buttons.addButton("Cancel" if verb else "Close", roles.RejectRole)
        self.dismiss.setAutoDefault(False)
        self.buttons.rejected.connect(self.reject)
        if verb:
            self.proceed = styled(self.buttons.addButton(verb, roles.AcceptRole), "primary")
            self.proceed.setDefault(True)
            self.buttons.accepted.connect(self.accept)

    def fill(self, *parts: Part) -> None:
        parts = (self.heading, *parts, self.problem, 4, self.buttons)
        self.setLayout(column(*parts, margins=(20, 18, 20, 16), spacing=10))

    def complain(self, sentence: str) -> None:
        self.problem.setText(sentence)
        self.problem.setVisible(bool(sentence))

    def fit(self) -> None:
        """Qt's own guess takes wrapped text to be narrow, and so leaves gaps."""
        if layout := self.layout():
            layout.activate()
            width = max(self.minimumWidth(), layout.minimumSize().width())
            self.resize(
                width, max(layout.totalHeightForWidth(width), layout.minimumSize().height())
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        """It grows downwards, which could push its buttons off the screen."""
        super().resizeEvent(event)
        frame, room = self.frameGeometry(), self.screen().availableGeometry()
        if self.isVisible() and frame.bottom() > room.bottom():
            self.move(frame.x(), max(room.top(), room.bottom() - frame.height()))

    def open(self) -> None:
        self.ensurePolished()
        self.fit()
        super().open()

    def event(self, event: QEvent) -> bool:
        # Nor does it make room for wrapped text that comes later.
        if event.type() == QEvent.Type.LayoutRequest and (layout := self.layout()):
            needed = layout.minimumHeightForWidth(self.width())
            self.resize(self.width(), max(self.height(), needed))
        return super().event(event)


def form(rows: dict[str, QWidget]) -> QFormLayout:
    layout = QFormLayout()
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(14)
    layout.setVerticalSpacing(8)
    for caption, field in rows.items():
        layout.addRow(caption, named(field, caption.replace("&", "")))
    return layout


def choice(options: dict[str, object]) -> QComboBox:
    """Each caption with what it stands for."""
    box = QComboBox()
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    # The default one ignores the style sheet.
    box.setItemDelegate(QStyledItemDelegate(box))
    box.setMaxVisibleItems(16)
    for caption, meaning in options.items():
        box.addItem(caption, meaning)
    return box


def confirm(
    parent: QWidget, question: str, consequence: str, verb: str, then: Callable[[], object]
) -> None:
    dialog = Dialog(parent, question, verb)
    dialog.setWindowTitle(verb)
    dialog.fill(label(consequence, "muted", wrap=True))
    dialog.accepted.connect(then)
    dialog.open()


def inform(parent: QWidget, title: str, news: str) -> None:
    dialog = Dialog(parent, title)
    dialog.fill(label(news, wrap=True))
    dialog.open()


class NameDialog(Dialog):
    def __init__(
        self, parent: QWidget, title: str, verb: str, name: str, named_as: Callable[[str], object]
    ) -> None:
        super().__init__(parent, title, verb)
        self.name = named(QLineEdit(name), "Name")
        self.name.selectAll()
        self.others = named(QListWidget(), "Other names")
        self.others.hide()
        self.others.currentTextChanged.connect(self.name.setText)
        self.others.itemDoubleClicked.connect(self.accept)
        self._lead_in = label("Or choose one of these:", "muted")
        self._lead_in.hide()
        self.fill(self.name, self._lead_in, self.others)
        self.proceed.setEnabled(bool(name))
        self.name.textChanged.connect(lambda text: self.proceed.setEnabled(bool(text.strip())))
        self.accepted.connect(lambda: named_as(self.name.text()))

    def offer(self, names: Sequence[str]) -> None:
        self.others.addItems(names)
        rows = self.others.sizeHintForRow(0) * len(names)
        self.others.setFixedHeight(max(rows, 0) + 2 * self.others.frameWidth())
        for part in (self._lead_in, self.others):
            part.setVisible(bool(names))
        self.fit()


class Chooser(Dialog):
    """Typing narrows the list, and the arrow keys move through it."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        verb: str,
        options: Sequence[tuple[str, object]],
        chosen: Callable[[Any], object],
    ) -> None:
        """Each option is a name, and what `chosen` is called with."""
        super().__init__(parent, title, verb, width=520)
        self._options = options
        self.wanted = named(QLineEdit(placeholderText="Type part of a name"), "Part of a name")
        self.table = Table(title, {"Name": lambda option: option[0]}, "No name has that in it.")
        self.table.horizontalHeader().hide()
        self.table.setMinimumHeight(300)
        self.fill(self.wanted, self.table)
        self.wanted.textChanged.connect(self._narrow)
        self.table.doubleClicked.connect(self.accept)
        self.accepted.connect(lambda: chosen(self.table.current_record()[1]))
        self._narrow("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.wanted.hasFocus():
            self.table.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _narrow(self, text: str) -> None:
        words = text.casefold().split()
        found = [each for each in self._options if all(w in each[0].casefold() for w in words)]
        self.table.show_records(found)
        self.table.selectRow(0)
        self.proceed.setEnabled(bool(found))
