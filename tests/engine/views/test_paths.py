from pathlib import PurePath

from docgrove.engine.views.paths import differing_parts, folder_names


def posix(short):
    return [PurePath(path).as_posix() for path in short.values()]


def test_a_shortened_path_keeps_the_part_that_differs():
    paths = ["/home/ida/2019/docs/tax/a.pdf", "/home/ida/2020/docs/tax/a.pdf"]
    assert posix(differing_parts(paths)) == ["2019/…/a.pdf", "2020/…/a.pdf"]
    assert len(set(differing_parts(["/a/b/c.pdf", "/b/a/c.pdf", "/a/b/a/c.pdf"]).values())) == 3


def test_a_folder_goes_by_its_own_name_unless_another_has_it_too():
    folders = ["/home/ida/car", "/home/ida/2019/tax", "/home/ida/2020/tax"]
    assert posix(folder_names(folders)) == ["car", "2019/tax", "2020/tax"]
