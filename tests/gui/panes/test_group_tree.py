from docgrove.engine.records import Group, Tree
from docgrove.gui.panes.group_tree import GroupTree
from docgrove.gui.scope import Outline, Scope, Shelf


def scope(label):
    def parent(id_, label, size):
        parts = (
            Group(id_ + n, "Part", documents=(*range(size * n, size * n + size),)) for n in (1, 2)
        )
        return Group(id_, label, children=tuple(parts))

    return Scope(outline=Outline.of(Tree((parent(10, label, 30), parent(20, "Recipes", 5)))))


def test_a_group_with_most_of_the_library_opens_until_the_user_closes_it(qtbot):
    qtbot.addWidget(tree := GroupTree())
    tree.show_scope(scope("Mail"), {Shelf.ALL: 70})
    assert (tree.item_of(10).isExpanded(), tree.item_of(10).childCount()) == (True, 2)
    assert not tree.item_of(20).isExpanded()
    tree.item_of(10).setExpanded(False)
    tree.show_scope(scope("Letters"), {Shelf.ALL: 70})
    assert not tree.item_of(10).isExpanded()


def test_topics_that_are_still_to_come_are_not_said_to_be_none(qtbot):
    qtbot.addWidget(tree := GroupTree())
    tree.show_scope(Scope(outline=Outline.of(Tree(unsorted=(1, 2)))), {Shelf.ALL: 2})
    assert "None yet" in [tree.topLevelItem(at).text(0) for at in range(tree.topLevelItemCount())]
