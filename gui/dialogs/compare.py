"""Scores methods against a folder that is already sorted into subfolders."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QListWidget, QListWidgetItem, QWidget

from docgrove.engine.records import Recipe, Scores
from docgrove.engine.runtime.progress import Progress
from docgrove.engine.settings import METHODS
from docgrove.gui.dialogs.files import FolderField
from docgrove.gui.dialogs.frame import Dialog, form
from docgrove.gui.operations import Operations
from docgrove.gui.table import Table
from docgrove.gui.widgets import column, label, named, row

_CAPTIONS = {method.name: method.caption for method in METHODS}
_TICKED_AT_FIRST = ("auto", "kmeans", "bisecting")
_PURPOSE = (
    "Choose a folder that you have already sorted into subfolders. Each method groups its files "
    "without seeing them, and is scored against them. Your library does not change."
)
_LEGEND = "Lower entropy is better. For the other scores, higher is better, and 1 is the most."


def _figure(name: str) -> Callable[[Scores], str]:
    return lambda scores: f"{getattr(scores, name):.2f}"


_COLUMNS = {
    "Method": lambda scores: _CAPTIONS[scores.method],
    "NMI": _figure("nmi"),
    "ARI": _figure("ari"),
    "Accuracy": _figure("accuracy"),
    "Entropy": _figure("entropy"),
    "F-score": _figure("f_score"),
    "Similarity": _figure("similarity"),
    "Seconds": _figure("seconds"),
}


class CompareDialog(Dialog):
    def __init__(self, parent: QWidget, operations: Operations, recipe: Recipe) -> None:
        """Each method is run with the number of groups in `recipe`, and those settings it has."""
        super().__init__(parent, "Compare methods", "Compare", width=940)
        self._operations = operations
        self._recipe = recipe
        self._progress = Progress()
        self.folder = FolderField("Folder")
        self.methods = named(QListWidget(), "Methods to compare")
        self.methods.setFixedWidth(200)
        for method in METHODS:
            ticked = method.name in (*_TICKED_AT_FIRST, recipe.method)
            item = QListWidgetItem(method.caption, self.methods)
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
        self.table = Table("Scores", _COLUMNS, "The scores will appear here.")
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
        self.table.setColumnWidth(0, 160)
        self.table.setMinimumHeight(300)
        scores = row(self.methods, column(self.table, label(_LEGEND, "small")), spacing=12)
        self.fill(label(_PURPOSE, "muted", wrap=True), form({"&Folder": self.folder}), scores)
        self.dismiss.setText("Close")
        self.finished.connect(self._stop)

    def accept(self) -> None:
        folder, recipes = self.folder.path, self._recipes()
        if not folder or not recipes:
            self.complain("Choose a folder, and tick at least one method.")
            return
        self._show([], "Comparing…")
        self.proceed.setEnabled(False)
        progress = self._progress
        self._operations.ask(
            "comparison",
            lambda library: library.evaluate(folder, recipes, progress),
            lambda scores: self._show(sorted(scores, key=lambda each: -each.nmi)),
            self._fail,
        )

    def _recipes(self) -> list[Recipe]:
        recipes = []
        for at, method in enumerate(METHODS):
            if self.methods.item(at).checkState() == Qt.CheckState.Checked:
                given = self._recipe.settings
                applies = {
                    setting.key: given[setting.key]
                    for setting in method.settings
                    if setting.key in given
                    and (setting.kind != "choice" or given[setting.key] in setting.choices)
                }
                recipes.append(replace(self._recipe, method=method.name, settings=applies))
        return recipes

    def _show(self, scores: list[Scores], if_none: str = "") -> None:
        self.table.show_records(scores, if_none)
        self.complain("")
        self.proceed.setEnabled(True)

    def _fail(self, sentence: str) -> None:
        self._show([], "There are no scores.")
        self.complain(sentence)

    def _stop(self) -> None:
        self._progress.cancel()
        self._operations.forget("comparison")
