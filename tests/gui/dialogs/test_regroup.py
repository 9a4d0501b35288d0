from benchmarks.driving import click_place, dialog, settle
from docgrove.engine.settings import METHODS
from tests.gui.looking import confirm, groups
from tests.writing import write_library


def test_every_declared_setting_has_a_field_and_a_wrong_one_is_named(window):
    window.commands.regroup.trigger()
    form = dialog(window)
    for method in METHODS:
        form.method.setCurrentText(method.caption)
        assert list(form.settings.fields) == [setting.key for setting in method.settings]
        assert not form.settings.given()

    form.method.setCurrentText("K-means")
    form.settings.fields["min_df"].setText("many")
    form.proceed.click()
    assert form.isVisible()
    assert "min_df" in form.problem.text()
    form.settings.fields["min_df"].setText("2")
    form.groups.setValue(2)
    confirm(window)
    assert len(groups(window)) == 2

    window.commands.regroup.trigger()
    again = dialog(window)
    assert (again.method.currentText(), again.groups.value()) == ("K-means", 2)
    assert again.settings.isVisible()
    assert again.settings.given() == {"min_df": "2"}


def test_one_group_is_regrouped_and_the_others_stay(window):
    first, *others = groups(window)
    click_place(window, first.id)
    window.commands.regroup_group.trigger()
    dialog(window).groups.setValue(2)
    confirm(window)
    assert len(window.workspace.browser.scope.group.children) == 2
    assert [group for group in groups(window) if group.id != first.id] == others


def test_methods_are_compared_in_a_table(window, tmp_path, papers):
    for subject in ("baking", "tax"):
        write_library(tmp_path / "sorted" / subject, subjects=[subject])
    window.commands.regroup.trigger()
    dialog(window).groups.setValue(2)
    dialog(window).compare.click()
    comparison = dialog(window)
    comparison.folder.line.setText(str(papers))
    confirm(window)
    assert "subfolders" in comparison.problem.text()

    comparison.folder.line.setText(str(tmp_path / "sorted"))
    confirm(window)
    cells = comparison.table.model()
    scores = {cells.index(row, 0).data(): cells.index(row, 1).data() for row in range(3)}
    assert scores == {"Automatic": "1.00", "K-means": "1.00", "Bisecting k-means": "1.00"}


def test_the_buttons_stay_on_the_screen_when_the_settings_unfold(window):
    window.commands.regroup.trigger()
    form, room = dialog(window), window.screen().availableGeometry()
    form.move(0, room.bottom() - form.frameGeometry().height())
    form.more.click()
    settle(window)
    assert form.frameGeometry().bottom() <= room.bottom()
