"""Files documents into the user's own groups, and stores the answer. Runs in a worker."""

from collections import defaultdict
from collections.abc import Collection

from docgrove.engine.classify.classifier import Predictions, classify, classify_arrivals
from docgrove.engine.classify.dataset import Examples
from docgrove.engine.features.space import Space
from docgrove.engine.records import Tree
from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.store.store import Store
from docgrove.engine.text.terms import count_terms
from docgrove.engine.tree.constraints import Constraints, read_constraints
from docgrove.engine.tree.overlay import automatic_tree
from docgrove.engine.tree.state import read_fit_state, space_of


def sort_library(store: Store, space: Space | None = None, keep_out: Collection[int] = ()) -> None:
    """Sorts every document afresh, but for those to keep out."""
    constraints = read_constraints(store)
    joined: Predictions = {}
    if constraints.taught and store.documents.count():
        space = space or space_of(store)
        joined = predict(store, constraints, space, _subjects(store, space))
    with store.db.writing():
        # If the user has edited meanwhile, that edit's own sort has the last word.
        if set(store.edits.in_force()) == constraints.edit_ids or store.settings.get("sort due"):
            joined |= {other: joined[one] for other, one in store.documents.kin(joined).items()}
            joined = {id_: place for id_, place in joined.items() if id_ not in keep_out}
            store.topics.sort_into(joined, afresh=True)
            store.settings.set("sort due", set(store.edits.in_force()) != constraints.edit_ids)


def predict(
    store: Store, constraints: Constraints, space: Space, subjects: Tree | None
) -> Predictions:
    """What a sort would file where. Nothing is stored."""
    if not (groups := _examples(store, constraints, space)):
        return {}
    terms, how = count_terms(load_corpus(store, space.ids.tolist())), constraints.sort
    return classify(space, terms, groups, subjects, how.everything, how.method)


def sort_new(store: Store, space: Space, arrivals: Collection[int]) -> None:
    """Sorts only those that have just come, so that no other document moves."""
    constraints = read_constraints(store)
    if arrivals and (groups := _examples(store, constraints, space)):
        members = {id_: group for id_, (group, _) in store.topics.sorted_into().items()}
        joined = classify_arrivals(space, members, groups, arrivals, constraints.sort.everything)
        store.topics.sort_into(joined, afresh=False)


def _subjects(store: Store, space: Space) -> Tree | None:
    """The tree, unless the user forced a method or a number of groups on it."""
    recipe = read_fit_state(store).recipe
    if recipe.method != "auto" or recipe.groups:
        return None
    return automatic_tree(store, without=set(store.documents.ids()) - set(space.ids.tolist()))


def _examples(store: Store, constraints: Constraints, space: Space) -> list[Examples]:
    if not constraints.taught:
        return []
    known = set(space.ids.tolist())
    examples = defaultdict(list)
    for id_, group in constraints.pins.items():
        examples[group].append(id_)
    guesses = sorted(store.topics.sorted_into().items(), key=lambda item: -item[1][1])
    groups, unpinned = [], known.difference(constraints.pins)
    for group, taught in constraints.taught.items():
        present = known.intersection(examples[group])
        # The group's surest members stand in for examples that have been deleted.
        surest = [id_ for id_, (at, _) in guesses if at == group and id_ in unpinned]
        present.update(surest[: len(examples[group]) - len(present)])
        keywords = tuple(dict.fromkeys(word for lesson in taught for word in lesson.keywords))
        rejected = tuple(sorted(known.intersection(constraints.rejected[group])))
        if present or keywords:
            groups.append(Examples(group, tuple(sorted(present - {*rejected})), keywords, rejected))
    return groups
