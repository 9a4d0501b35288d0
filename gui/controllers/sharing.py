"""Taking things out of the window: exports, pictures, and documents for other programs."""

from collections.abc import Callable
from pathlib import Path

from docgrove.engine.records import Exported, counted
from docgrove.engine.runtime.errors import DocgroveError
from docgrove.gui import desktop
from docgrove.gui.controllers.controller import Controller
from docgrove.gui.dialogs.export import ExportDialog, Order
from docgrove.gui.dialogs.files import choose_new_file
from docgrove.gui.wording import location


class Sharing(Controller):
    def export(self) -> None:
        dialog = ExportDialog(self._parent, self._operations, self._browser.scope)
        dialog.accepted.connect(lambda: self._export(dialog.order()))
        dialog.open()

    def save_picture(self, save: Callable[[Path], None]) -> None:
        def save_as(path: Path) -> None:
            try:
                save(path)
            except DocgroveError as error:
                self._operations.failed.emit(str(error))
            else:
                self._say_where(f"Saved {path.name}", path)

        choose_new_file(self._parent, "Save the view as a picture", "Docgrove.png", save_as)

    def open(self, document: int) -> None:
        def hand_over(path: Path) -> None:
            if not desktop.open_file(path):
                self._operations.failed.emit(f"No program here opens {path.suffix} files.")

        self._operations.ask(
            "opening",
            lambda library: desktop.file_to_open(library, library.entries([document])[0]),
            hand_over,
        )

    def show_in_folder(self, document: int) -> None:
        self._operations.ask(
            "opening",
            lambda library: Path(library.entries([document])[0].path),
            desktop.show_in_folder,
        )

    def _export(self, order: Order) -> None:
        def tell(exported: Exported) -> None:
            sentence = f"Exported {counted(len(exported.files), 'file')}"
            if exported.skipped:
                sentence += f", and left out {counted(len(exported.skipped), 'document')}"
            first = Path(exported.files[0]) if exported.files else order.destination
            top = next((up for up in first.parents if up.parent == order.destination), first)
            sentence += f" to {location(str(order.destination))}"
            if exported.left_behind:
                sentence += f"; {counted(len(exported.left_behind), 'other item')} stayed behind"
            self._say_where(sentence, top)

        self._operations.work("Exporting", order.carry_out, tell)

    def _say_where(self, sentence: str, path: Path) -> None:
        self._status.say(sentence, ("Show in folder", lambda: desktop.show_in_folder(path)))
