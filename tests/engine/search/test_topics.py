import random
from statistics import mean

import pytest
from sklearn.metrics import adjusted_rand_score

from docgrove.engine.search import topics
from docgrove.engine.search.topics import MOST_TOPICS, cluster_results

SENSES = {
    "car": "engine sedan dealer gearbox luxury driving wheels coupe motor brakes",
    "cat": "rainforest predator prey spotted wildlife hunting habitat cubs jungle species",
    "mac": "apple software install upgrade computer desktop kernel release laptop download",
}
ELSEWHERE = [
    "flour butter oven sugar dough baking yeast loaf crust cake icing pastry whisk cream egg milk "
    "honey almond vanilla cinnamon raisin biscuit pie tart jam syrup cocoa muffin scone bun",
    "violin concert melody choir piano opera cello flute oboe harp tenor soprano aria sonata fugue "
    "chord rhythm tempo octave trumpet drum organ hymn anthem waltz ballad encore duet solo viola",
]


def results(each, chance):
    def text(words):
        picked = chance.sample(words.split(), 7)
        return f"The {picked[0]} of the jaguar, with {' and '.join(picked[1:])}."

    return {f"{sense}{n}": text(words) for sense, words in SENSES.items() for n in range(each)}


def grouped(shelf, tree):
    return sorted(sorted(shelf.names(group.members())) for group in tree.groups)


def by_sense(names):
    return [sorted(name for name in names if name.startswith(sense)) for sense in SENSES]


@pytest.fixture(scope="module")
def shelf(shelve):
    return shelve(results(12, random.Random(0)), index=False)


@pytest.mark.parametrize("each", [2, 3, 5, 12])
def test_jaguar_gives_the_car_the_cat_and_the_operating_system(shelf, each):
    ids = {name: id_ for name, id_ in shelf.ids().items() if int(name[3:]) < each}
    tree = cluster_results(shelf.store, "jaguar", list(ids.values()))
    assert grouped(shelf, tree) == by_sense(ids)
    labels = {group.label.lower() for group in tree.groups}
    assert len(labels) == 3
    assert "jaguar" not in labels


def test_the_order_of_the_results_does_not_matter(shelf):
    ids = list(shelf.ids().values())
    tree = cluster_results(shelf.store, "jaguar", ids)
    assert cluster_results(shelf.store, "jaguar", ids[::-1]) == tree


@pytest.mark.parametrize("groups", [1, 2, 7, 36, 50])
def test_gives_the_number_of_groups_asked_for(shelf, groups):
    tree = cluster_results(shelf.store, "jaguar", list(shelf.ids().values()), groups)
    assert len(tree.groups) == min(groups, 36)
    assert not tree.unsorted


@pytest.mark.parametrize("query", ["jaguar", "jag*", '"the jaguar"', "absent", "", "date:2020"])
@pytest.mark.parametrize("count", [0, 1, 2, 3, 36])
def test_each_result_is_in_the_tree_once(shelf, query, count):
    ids = list(shelf.ids().values())[:count]
    tree = cluster_results(shelf.store, query, ids)
    assert sorted(tree.members()) == sorted(ids)
    assert len(tree.groups) <= MOST_TOPICS


def test_long_documents_are_grouped_by_the_passages_around_their_hits(shelve):
    chance = random.Random(1)

    def padded(text):
        other = chance.choice(ELSEWHERE).split()
        before, after = (" ".join(chance.choices(other, k=1500)) for _ in range(2))
        pause = "and so on, " * 30
        return f"Notes\n\n{before}. {pause}{text} {pause}{after}."

    shelf = shelve({name: padded(text) for name, text in results(6, chance).items()}, index=False)
    tree = cluster_results(shelf.store, "jaguar", list(shelf.ids().values()))
    assert grouped(shelf, tree) == by_sense(shelf.ids())


def test_set_phrases_tell_the_senses_apart_within_one_manual(shelve):
    chance = random.Random(3)

    def page(manual, phrase):
        def run():
            return " ".join(chance.choices(ELSEWHERE[manual].split(), k=60))

        return f"Notes\n\n{run()}. Use the {phrase} for it. {run()}. Then the {phrase} is free."

    sizes = {"spare key": 12, "key signature": 12, "ignition key": 3}
    texts = {f"{x}{n}": page(n % 2, x) for x, size in sizes.items() for n in range(size)}
    shelf = shelve(texts | {f"z{n}": page(0, "key 53") for n in range(3)}, index=False)
    tree = cluster_results(shelf.store, "key", list(shelf.ids().values()))
    *senses, other = tree.groups
    assert "53" not in other.label
    assert {group.label: sorted(shelf.names(group.members())) for group in senses} == {
        phrase.capitalize(): sorted(name for name in texts if name.startswith(phrase))
        for phrase in sizes
    }


def test_results_beyond_the_sample_join_their_topic(shelf, monkeypatch):
    monkeypatch.setattr(topics, "_MOST_LINKED", 16)
    tree = cluster_results(shelf.store, "jaguar", list(shelf.ids().values()))
    assert grouped(shelf, tree) == by_sense(shelf.ids())


def test_copies_stay_together_and_wordless_results_stay_out(shelve):
    texts = results(4, random.Random(2))
    shelf = shelve(texts | {"car-copy": texts["car0"], "digits": "12 345 6789"}, index=False)
    ids = shelf.ids()
    for groups in (None, 12):
        tree = cluster_results(shelf.store, "jaguar", list(ids.values()), groups)
        assert tree.unsorted == (ids["digits"],)
        assert any({"car0", "car-copy"} <= set(names) for names in grouped(shelf, tree))


def test_results_that_say_nothing_but_the_query_make_a_sensible_tree(shelve):
    shelf = shelve({"a": "Jaguar", "b": "jaguar!", "c": "The jaguar"}, index=False)
    ids = list(shelf.ids().values())
    assert sorted(cluster_results(shelf.store, "jaguar", ids).members()) == sorted(ids)


def test_topics_agree_with_ambients_subtopics(shelve, corpus):
    def table(name):
        lines = (corpus("ambient") / f"{name}.txt").read_text(encoding="utf-8").split("\n")
        return [line.split("\t") for line in lines[1:] if line]

    texts = {
        f"{key}.txt": f"{title}\n\n{' '.join(text)}" for key, _, title, *text in table("results")
    }
    shelf = shelve(texts, index=False)
    subtopics = {result: subtopic for subtopic, result in reversed(table("STRel"))}
    every, scores = shelf.ids(), []
    for topic, query in table("topics"):
        ids = {key: id_ for key, id_ in every.items() if key.startswith(f"{topic}.")}
        tree = cluster_results(shelf.store, query, list(ids.values()))
        found = {id_: group.id for group in tree.groups for id_ in group.members()}
        judged = [(subtopics[key], found.get(ids[key], 0)) for key in ids if key in subtopics]
        scores.append(adjusted_rand_score(*zip(*judged, strict=True)))
    assert mean(scores) > 0.69


def test_a_topic_too_large_to_read_gets_subtopics(shelf, monkeypatch):
    monkeypatch.setattr(topics, "_READABLE", 20)
    (whole,) = cluster_results(shelf.store, "jaguar", list(shelf.ids().values()), 1).groups
    assert sorted(sorted(shelf.names(each.members())) for each in whole.children) == by_sense(
        shelf.ids()
    )


def test_a_passage_is_in_the_language_of_its_whole_document(shelve):
    letter = "Wir haben es für Sie so gebucht, wie es mit uns vereinbart war, und danken Ihnen. "
    entries = "Kurswert Provision Valuta Lagerstelle Courtage Nennwert Spesen vom Depot. " * 30
    files = {f"german{n}": f"{entries}Vom Jaguar {n}. {entries}{letter * 12}" for n in range(3)}
    shelf = shelve(results(3, random.Random(0)) | files, index=False)
    tree = cluster_results(shelf.store, "jaguar", shelf.ids().values())
    [german] = [each for each in tree.groups if "german0" in shelf.names(each.members())]
    assert german.label == "Geldanlage"
