"""The steps of one search: match, rank, and help a query that finds little."""

import re
from collections.abc import Callable

import numpy as np

from docgrove.engine.ontology.own import Ontology
from docgrove.engine.records import Results
from docgrove.engine.search.explaining import why_nothing
from docgrove.engine.search.index.snapshot import Snapshot
from docgrove.engine.search.parsing import parse, words_of
from docgrove.engine.search.scoring import MISS, Scorer
from docgrove.engine.search.spelling import respelled
from docgrove.engine.search.widening import Widener

# With fewer hits than this, a query is widened: in a small library, and in a large one.
_FEW_HITS = 3, 5
# A large library holds the usual misspellings too, in up to about this share of its documents.
_MISSPELLED_SHARE = 0.005
# A subject is often pasted with these, though the library holds only the first message.
_REPLY_PREFIXES = re.compile(r"(?:\s*(?:re|fwd?|aw|wg|sv|tr|rv):)++(?=.*\w)", re.IGNORECASE)


def answer(
    text: str,
    limit: int,
    snapshot: Snapshot,
    scorer: Scorer,
    ontology: Callable[[], Ontology | None],
    typing: bool,
) -> Results:
    query = parse(text)
    scores = scorer.scores(query.root)
    exact = scores > MISS
    found = np.count_nonzero(exact)
    if not found and (prefixes := _REPLY_PREFIXES.match(text)):
        return answer(text[prefixes.end() :], limit, snapshot, scorer, ontology, typing)

    added: tuple[str, ...] = ()
    few = np.clip(_MISSPELLED_SHARE * snapshot.size, *_FEW_HITS)
    if found < few:
        wider, added = Widener(snapshot, scorer, ontology).widen(text, query.root, typing)
        if added:
            more = scorer.scores(wider)
            # What was asked for comes before all that was guessed.
            scores = np.where(exact, scores + more.max() + 1, more)

    total = int(np.count_nonzero(scores > MISS))
    suggestion = None
    if found < max(few, _MISSPELLED_SHARE * snapshot.size):
        other = respelled(text, query.root, snapshot, trust_dictionary=bool(added))
        # It must do better than the results as widened, unless it is what widened them.
        to_beat = found if other and set(added) & set(words_of(other)) else total
        if other and np.count_nonzero(scorer.matches(parse(other).root)) > to_beat:
            suggestion = other

    message = query.message
    if scorer.unknown_group is not None:
        message = f'There is no group called "{scorer.unknown_group}".'
    if not (total or suggestion or message):
        message = why_nothing(text, query.root, scorer)
    return Results(total, scorer.best(scores, limit), suggestion, added, message)
