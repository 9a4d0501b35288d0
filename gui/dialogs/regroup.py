"""The one place where methods and their settings are chosen."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QScrollArea, QSpinBox, QWidget

from docgrove.engine.records import Group, Recipe
from docgrove.engine.runtime.errors import WrongCall
from docgrove.engine.settings import METHODS, make_recipe
from docgrove.gui.building import button, label, named, styled
from docgrove.gui.dialogs.compare import CompareDialog
from docgrove.gui.dialogs.frame import Dialog, choice, form
from docgrove.gui.dialogs.settings_form import SettingsForm
from docgrove.gui.operations import Operations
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
