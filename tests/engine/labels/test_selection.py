import numpy as np

from docgrove.engine.labels.naming import Node
from docgrove.engine.labels.ranking import Choice
from docgrove.engine.labels.selection import choose


def chosen(*groups, above=()):
    """Each group is its parent's index and its names, which score 1, 0.9 and so on."""
    nodes = [Node(parent, np.arange(1)) for parent, *_ in groups]
    options = [
        [Choice(text, "en", 1 - rank / 10) for rank, text in enumerate(texts)]
        for _, *texts in groups
    ]
    return [choice.text for choice in choose(options, nodes, above, ())]


def test_a_child_is_no_more_general_than_its_parent():
    assert chosen((None, "sport", "Wimbledon"), above=["Tennis"]) == ["Wimbledon"]


def test_two_branches_avoid_the_same_name():
    names = chosen((None, "cars"), (None, "boats"), (0, "oil", "tyres"), (1, "oil", "sails"))
    assert names[2:] == ["oil", "sails"]


def test_no_label_is_that_of_a_mail_programs_folder():
    assert chosen((None, "spam", "filters"), (None, "Drafts", "essays")) == ["filters", "essays"]
