"""What all dialogs share. They are opened without a loop of their own, and answer by signal."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QStyledItemDelegate,
    QWidget,
)

from docgrove.gui.building import Part, column, label, named, styled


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
