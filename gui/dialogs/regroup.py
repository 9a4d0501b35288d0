"""The one place where methods and their settings are chosen."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialogButtonBox,
    QGridLayout,
    QLineEdit,
    QScrollArea,
    QSpinBox,
    QWidget,
)

from docgrove.engine.records import Group, Recipe
from docgrove.engine.runtime.errors import WrongCall
from docgrove.engine.settings import METHODS, Setting, make_recipe
from docgrove.gui.dialogs.compare import CompareDialog
from docgrove.gui.dialogs.frame import Dialog, choice, form
from docgrove.gui.operations import Operations
from docgrove.gui.widgets import button, label, named, styled
from docgrove.gui.wording import quoted

_MOST_GROUPS = 1000


class RegroupDialog(Dialog):
    # The Recipe, and a group's id or else None for the whole library.
    recipe_chosen = Signal(object, object)

    def __init__(
        self,
        parent: QWidget,
        operations: Operations,
        group: Group | None,
        only_group: bool,
        last: Recipe,
    ) -> None:
        """It opens on `last`, the way that the tree was made, unless it is for one group."""
        super().__init__(parent, "Regroup", "Regroup", width=660)
        self._operations = operations
        one = {f"Only {quoted(group.label)}": group.id} if group else {}
        self.what = choice({"The whole library": None, **one})
        self.what.setCurrentIndex(int(only_group))
        self.method = choice({method.caption: method.name for method in METHODS})
        self.groups = QSpinBox(maximum=_MOST_GROUPS)
        self.groups.setSpecialValueText("Automatic")
        self._about = label(look="small")
        self.more = QCheckBox("Show the method's &settings")
        self.settings = SettingsForm((), {})
        self._scroller = styled(named(QScrollArea(widgetResizable=True), "Settings"), "bare")
        self._scroller.setFixedHeight(290)
        self._scroller.hide()
        fields = form({"&Regroup": self.what, "&Groups": self.groups, "&Method": self.method})
        fields.addRow("", self._about)
        self.compare = button("&Compare methods…", self._compare)
        self.buttons.addButton(self.compare, QDialogButtonBox.ButtonRole.ResetRole)
        promise = label("Your own groups, names and moves are kept.", "muted")
        self.fill(promise, fields, self.more, self._scroller)

        self.method.currentIndexChanged.connect(lambda: self._show_method(self.settings.given()))
        self.more.toggled.connect(self._show_settings)
        self._show(Recipe() if only_group else last)

    def accept(self) -> None:
        if recipe := self._recipe():
            self.recipe_chosen.emit(recipe, self.what.currentData())
            super().accept()

    def _recipe(self) -> Recipe | None:
        self.complain("")
        try:
            groups = self.groups.value() or None
            return make_recipe(self.method.currentData(), groups, self.settings.given())
        except WrongCall as error:
            self.complain(str(error))
            self.more.setChecked(True)
            return None

    def _show(self, recipe: Recipe) -> None:
        self.groups.setValue(recipe.groups or 0)
        self.method.setCurrentIndex(self.method.findData(recipe.method))
        self._show_method({key: str(value) for key, value in recipe.settings.items()})
        self.more.setChecked(bool(recipe.settings))

    def _show_method(self, given: dict[str, str]) -> None:
        method = METHODS[self.method.currentIndex()]
        self._about.setText(method.help)
        self.settings = SettingsForm(method.settings, given)
        self._scroller.setWidget(self.settings)

    def _show_settings(self, shown: bool) -> None:
        self._scroller.setVisible(shown)
        self.fit()

    def _compare(self) -> None:
        if recipe := self._recipe():
            CompareDialog(self, self._operations, recipe).open()


class SettingsForm(QWidget):
    def __init__(self, settings: Sequence[Setting], kept: dict[str, str]) -> None:
        """`kept` is what was set for another method, and carries over where it applies."""
        super().__init__()
        self._settings = settings
        self.fields: dict[str, QComboBox | QLineEdit] = {}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 6, 0)
        grid.setHorizontalSpacing(12)
        for line, setting in enumerate(settings):
            field = self.fields[setting.key] = _field(setting, kept.get(setting.key, ""))
            named(field, setting.caption).setFixedWidth(130)
            field.setAccessibleDescription(setting.help)
            field.setToolTip(f"Takes {setting.accepts}")
            grid.addWidget(label(setting.caption), line, 0)
            grid.addWidget(field, line, 1)
            grid.addWidget(label(setting.help, "small", wrap=True), line, 2)
        if not settings:
            grid.addWidget(label("This method has no settings.", "muted"), 0, 0)
        grid.setColumnStretch(2, 1)
        grid.setRowStretch(grid.rowCount(), 1)

    def given(self) -> dict[str, str]:
        """Only what differs from the defaults."""
        typed = {
            key: field.currentText() if isinstance(field, QComboBox) else field.text().strip()
            for key, field in self.fields.items()
        }
        return {s.key: typed[s.key] for s in self._settings if typed[s.key] not in ("", s.default)}


def _field(setting: Setting, text: str) -> QComboBox | QLineEdit:
    if setting.kind == "choice":
        box = choice({name: name for name in setting.choices})
        box.setCurrentText(text if text in setting.choices else str(setting.default))
        return box
    default = "automatic" if setting.default is None else str(setting.default)
    return QLineEdit(text, placeholderText=default)
