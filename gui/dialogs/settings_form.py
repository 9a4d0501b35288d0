"""A form for a method's settings, built from their declarations."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QWidget

from docgrove.engine.settings import Setting
from docgrove.gui.building import label, named
from docgrove.gui.dialogs.frame import choice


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
