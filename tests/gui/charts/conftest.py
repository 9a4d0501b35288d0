import pytest

from docgrove.engine.records import Group, Tree


@pytest.fixture
def tree():
    hockey = Group(4, "Ice hockey", documents=tuple(range(1, 121)))
    cricket = Group(5, "Cricket", documents=tuple(range(121, 201)))
    groups = (
        Group(1, "Sport", keywords=("team", "match"), children=(hockey, cricket)),
        Group(2, "<b>R&D</b>", documents=tuple(range(201, 301))),
        Group(3, "A label that runs on and on " * 9, documents=tuple(range(301, 361))),
    )
    return Tree(groups, tuple(range(361, 401)))


@pytest.fixture
def shown(qtbot):
    def show(chart):
        qtbot.addWidget(chart)
        chart.resize(800, 600)
        with qtbot.waitExposed(chart):
            chart.show()
        return chart

    return show
