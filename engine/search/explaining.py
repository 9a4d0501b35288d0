"""Says why a query found nothing, so that a person knows what to change."""

import re

from docgrove.engine.search.index.fields import Field
from docgrove.engine.search.query import AllOf, Dated, Node, Not, Phrase
from docgrove.engine.search.scoring import Scorer
from docgrove.engine.text.words import is_unspaced

_LIKE_A_FIELD = re.compile(r"(?<![^\s(-])(has|is|in|label|tag|size|path|folder):\w", re.IGNORECASE)
_LACKING: dict[tuple[Field, ...], str] = {
    (Field.TITLE,): 'No title here has "{}".',
    (Field.AUTHORS,): 'Nothing here is from "{}".',
    (Field.RECIPIENTS,): 'Nothing here was sent to "{}".',
    (Field.NAME,): 'No file name here has "{}".',
    (Field.FORMAT,): 'Nothing here is of the type "{}".',
}


def why_nothing(text: str, root: Node, scorer: Scorer) -> str | None:
    """None where the query speaks for itself, as a single word does."""
    if unknown := _LIKE_A_FIELD.search(text):
        known = "title:, from:, to:, name:, type:, group: and date:"
        return f'Search does not know "{unknown[1]}:". It knows {known}'
    parts = root.parts if isinstance(root, AllOf) else (root,)
    match next((part for part in parts if not scorer.matches(part).any()), None):
        case Dated():
            return "Nothing here has such a date."
        case Phrase(words, fields, prefix) if len(parts) > 1 or fields in _LACKING:
            shown = ("" if is_unspaced(words[0]) else " ").join(words) + "*" * prefix
            return _LACKING.get(fields, 'Nothing here has "{}".').format(shown)
        case None if any(isinstance(part, Not) for part in parts):
            return "Nothing here fits all of that. NOT and a minus sign leave documents out."
        case None:
            return "Nothing here has all of that. Leave a part out, or put OR between the parts."
    return None
