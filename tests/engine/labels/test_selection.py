import numpy as np
import pytest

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


@pytest.mark.parametrize(
    ("share", "expected"), [(0.35, ["notes", "tmux"]), (0.7, ["tmux", "sessions"])]
)
def test_a_name_that_fits_little_of_a_group_is_left_to_its_child(share, expected):
    options = [
        [
            Choice("tmux", "en", 0.5, share),
            Choice("sessions", "en", 0.35, 0.7 * share),
            Choice("notes", "en", 0.3, 0.9),
        ],
        [Choice("tmux", "en", 1.4, 1), Choice("sessions", "en", 0.8, 0.7)],
    ]
    nodes = [Node(None, np.arange(3)), Node(0, np.arange(1))]
    assert [choice.text for choice in choose(options, nodes, (), ())] == expected
