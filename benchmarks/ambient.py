"""How well the topics of search results agree with AMBIENT's subtopics.

AMBIENT (Carpineto and Romano, Fondazione Ugo Bordoni, 2008) has 100 web results for each of its
ambiguous queries. Each result becomes a file of its title and snippet, and goes through
`cluster --query`. Results with a subtopic are scored, and the unsorted count as one more group.
"""

from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

from sklearn.metrics import adjusted_rand_score

from benchmarks.harness import corpus, docgrove, print_table, scratch


def table(name: str) -> list[list[str]]:
    lines = (corpus("ambient") / f"{name}.txt").read_text(encoding="utf-8").split("\n")
    return [line.split("\t") for line in lines[1:] if line]


def members(group: dict[str, Any]) -> Iterator[int]:
    yield from group["documents"]
    for child in group["children"]:
        yield from members(child)


def cluster(topic: str, query: str) -> Any:
    with scratch() as folder:
        (results := folder / "results").mkdir()
        for result, _, title, *snippet in table("results"):
            if result.startswith(f"{topic}."):
                text = f"{title}\n\n{' '.join(snippet)}\n"
                (results / f"{result}.txt").write_text(text, encoding="utf-8")
        return docgrove(folder / "library", "cluster", results, "--query", query)


def score(tree: dict[str, Any], subtopics: dict[str, str]) -> float:
    groups = {id_: group["id"] for group in tree["groups"] for id_ in members(group)}
    judged = [
        (subtopics[result], groups.get(document["id"], 0))
        for document in tree["documents"]
        if (result := Path(document["path"]).stem) in subtopics
    ]
    return adjusted_rand_score(*zip(*judged, strict=True))


def rows() -> Iterator[tuple[object, ...]]:
    # A result with several subtopics counts under the first.
    subtopics = {result: subtopic for subtopic, result in reversed(table("STRel"))}
    scores, counts = [], []
    for topic, query in table("topics"):
        tree = cluster(topic, query)
        scores.append(score(tree, subtopics))
        counts.append(len(tree["groups"]))
        labels = ", ".join(group["label"] for group in tree["groups"][:5])
        yield query, scores[-1], counts[-1], labels
    yield "mean", mean(scores), f"{mean(counts):.1f}", ""


if __name__ == "__main__":
    print_table(["query", "ARI", "groups", "the largest"], rows())
