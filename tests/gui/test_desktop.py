import zipfile

from benchmarks.driving import drop_files, settle
from tests.gui.looking import file_names, select
from tests.writing import prose


def test_only_documents_are_handed_to_the_system(launch, tmp_path, handed_over):
    (folder := tmp_path / "papers").mkdir()
    (folder / "notes.txt").write_text(prose("baking", 0))
    with zipfile.ZipFile(folder / "old.zip", "w") as archive:
        archive.writestr("inner/stars.txt", prose("astronomy", 0))
    (folder / "page").write_text(f"<html><body><p>{prose('tax', 0)}</p></body></html>")
    (folder / "page").chmod(0o755)
    window = launch()
    drop_files(window, folder)
    settle(window)
    for name in ("notes.txt", "old.zip", "page"):
        select(window, file_names(window).index(name))
        window.commands.open_document.trigger()
        settle(window)

    plain, member, runnable = handed_over
    assert plain == folder / "notes.txt"
    assert (member.name, member.read_text()) == ("stars.txt", prose("astronomy", 0))
    assert runnable.name == "page.html"
    assert not runnable.stat().st_mode & 0o111
