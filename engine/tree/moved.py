"""What an edit moved besides the documents that it named."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from docgrove.engine.records import Moved, Tree

_UNSORTED = "Unsorted"


def what_moved(before: Tree, after: Tree, named: Collection[int]) -> tuple[Moved, ...]:
    """Between the user's own groups and the top-level topics, the most documents first."""
    old, new = ({id_: (label, ids) for id_, label, ids in _places(t)} for t in (before, after))
    changed = [id_ for id_ in old.keys() | new.keys() if old.get(id_) != new.get(id_)]
    sources = {document: id_ for id_ in changed if id_ in old for document in old[id_][1]}
    for document in named:
        sources.pop(document, None)
    moves = defaultdict(list)
    for id_ in new.keys() & changed:
        for document in new[id_][1]:
            if sources.get(document, id_) != id_:
                moves[sources[document], id_].append(document)
    found = (Moved(old[a][0], new[b][0], tuple(sorted(ids))) for (a, b), ids in moves.items())
    return tuple(sorted(found, key=lambda moved: (-len(moved.documents), moved.documents)))


def _places(tree: Tree) -> Iterator[tuple[int, str, list[int]]]:
    yield 0, _UNSORTED, list(tree.unsorted)
    tops = {group.id for group in tree.groups}
    for group in tree.walk():
        if group.taught or group.id in tops:
            inner = (id_ for child in group.children if not child.taught for id_ in child.members())
            yield group.id, group.label, [*group.documents, *inner]
