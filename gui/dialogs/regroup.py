"""The one place where methods and their settings are chosen."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QScrollArea, QSpinBox, QWidget

from engine.errors import WrongCall
from engine.records import Group, Recipe
from engine.settings import METHODS, make_recipe
from gui.building import button, label, named, styled
from gui.dialogs.compare import CompareDialog
from gui.dialogs.frame import Dialog, choice, form
from gui.dialogs.settings_form import SettingsForm
from gui.operations import Operations
from gui.wording import quoted

_MOST_GROUPS = 1000


class RegroupDialog(Dialog):
    # The Recipe, and a group's id or else None for the whole library.
    recipe_chosen = Signal(object, object)

    def __init__(
        self, parent: QWidget, operations: Operations, group: Group | None, only_group: bool
    ) -> None:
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

        self.method.currentIndexChanged.connect(self._show_method)
        self.more.toggled.connect(self._show_settings)
        self._show_method(0)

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

    def _show_method(self, index: int) -> None:
        self._about.setText(METHODS[index].help)
        self.settings = SettingsForm(METHODS[index].settings, self.settings.given())
        self._scroller.setWidget(self.settings)

    def _show_settings(self, shown: bool) -> None:
        self._scroller.setVisible(shown)
        self.fit()

    def _compare(self) -> None:
        if recipe := self._recipe():
            CompareDialog(self, self._operations, recipe).open()
