"""Files documents into the user's own groups, and stores the answer. Runs in a worker."""

from collections import defaultdict
from collections.abc import Collection

from docgrove.engine.classify.lesson import Lesson
from docgrove.engine.features.space import Space
from docgrove.engine.records import Tree
from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.store.store import Store
from docgrove.engine.text.terms import count_terms
from docgrove.engine.tree.arranging import automatic_tree
from docgrove.engine.tree.spaces import space_of
from docgrove.engine.tree.standing import read_standing
from docgrove.engine.tree.wishes import Wishes, read_wishes


def sort_library(store: Store, space: Space | None = None) -> None:
    """Sorts every document afresh."""
    wishes = read_wishes(store)
    joined: dict[int, tuple[int, float]] = {}
    if wishes.taught and store.documents.count():
        space = space or space_of(store)
        joined = joiners(store, wishes, space, _subjects(store, space))
    with store.db.writing():
        # If the user has edited meanwhile, that edit's own sort has the last word.
        if set(store.edits.in_force()) == wishes.edit_ids or store.settings.get("sort due"):
            joined |= {other: joined[one] for other, one in store.documents.kin(joined).items()}
            store.topics.sort_into(joined, afresh=True)
            store.settings.set("sort due", set(store.edits.in_force()) != wishes.edit_ids)


def joiners(
    store: Store, wishes: Wishes, space: Space, subjects: Tree | None
) -> dict[int, tuple[int, float]]:
    """The taught group and certainty of each document that a sort would file. Nothing is stored."""
    if not (lessons := _lessons(store, wishes, space)):
        return {}
    from docgrove.engine.classify.sorting import sort

    return sort(
        space,
        lambda: count_terms(load_corpus(store, space.ids.tolist())),
        lessons,
        subjects,
        wishes.sort.everything,
        wishes.sort.method,
    )


def sort_new(store: Store, space: Space, arrivals: Collection[int]) -> None:
    """Sorts only those that have just come, so that no other document moves."""
    wishes = read_wishes(store)
    if arrivals and (lessons := _lessons(store, wishes, space)):
        from docgrove.engine.classify.sorting import sort_arrivals

        members = {id_: group for id_, (group, _) in store.topics.sorted_into().items()}
        members |= {id_: lesson.group for lesson in lessons for id_ in lesson.examples}
        members = {id_: group for id_, group in members.items() if group in wishes.taught}
        joined = sort_arrivals(space, members, lessons, arrivals, wishes.sort.everything)
        store.topics.sort_into(joined, afresh=False)


def _subjects(store: Store, space: Space) -> Tree | None:
    """The tree, unless the user forced a method or a number of groups on it."""
    recipe = read_standing(store).recipe
    if recipe.method != "auto" or recipe.groups:
        return None
    return automatic_tree(store, without=set(store.documents.ids()) - set(space.ids.tolist()))


def _lessons(store: Store, wishes: Wishes, space: Space) -> list[Lesson]:
    if not wishes.taught:
        return []
    known = set(space.ids.tolist())
    examples = defaultdict(list)
    for id_, group in wishes.pins.items():
        examples[group].append(id_)
    sorted_in = sorted(store.topics.sorted_into().items(), key=lambda item: -item[1][1])
    lessons = []
    for group, taught in wishes.taught.items():
        present = known.intersection(examples[group])
        # The group's surest members stand in for examples that have been deleted.
        surest = [
            i for i, (at, _) in sorted_in if at == group and i in known and i not in wishes.pins
        ]
        present.update(surest[: len(examples[group]) - len(present)])
        keywords = tuple(dict.fromkeys(word for lesson in taught for word in lesson.keywords))
        rejected = tuple(sorted(known & wishes.rejected[group]))
        if present or keywords:
            lessons.append(Lesson(group, tuple(sorted(present - {*rejected})), keywords, rejected))
    return lessons
