import pytest

from docgrove.engine.records import Group, Label, Tree
from docgrove.engine.store.topics import Topic
from docgrove.engine.tree.match_clusters import Before, match_clusters


@pytest.mark.parametrize(("keywords", "label"), [(("race", "medal"), "Old"), (("trade",), "New")])
def test_a_group_keeps_its_label_only_while_it_is_about_the_same_thing(keywords, label):
    before = Before([Topic(7, None, Label("Old", keywords))], {1: 7, 2: 7, 3: 7}, protected=())
    fit = Tree((Group(1, "New", ("race", "track"), documents=(1, 2, 3)),))
    after = match_clusters(before, fit, range, keep_labels=True, exact_top=False)
    assert [(topic.id, topic.label.text) for topic in after.topics] == [(7, label)]
