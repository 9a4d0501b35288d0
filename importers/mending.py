"""Makes XML that a person typed fit for a parser, which would drop text after some slips."""

import html
import html.entities
import re
from collections import Counter

# The declaration goes, as the text is decoded already. The document type may define entities.
_PROLOGUE = re.compile(
    r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*)*+(<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)?",
    re.DOTALL | re.IGNORECASE,
)
_ENTITY = re.compile(r"""<!ENTITY\s+[\w.:-]+\s+(?:"[^"]*"|'[^']*')\s*>""")
_CDATA = r"<!\[CDATA\[.*?(?:\]\]>|\Z)"
_AMPERSAND = re.compile(rf"{_CDATA}|&(?:(#?[\w.:-]+);)?", re.DOTALL)
_VALUE = r"""=\s*(?:"[^"]*+"|'[^']*+')"""
_BRACKET = re.compile(
    rf"{_CDATA}|<!--.*?(?:-->|\Z)|<\?|(?P<declaration><![A-Za-z][^<>]*+>)"
    rf"|<(?P<end>/?)(?P<name>[^\W\d][\w.:-]*+)(?P<rest>/|\s(?:{_VALUE}|[^<>])*+|)>|<",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"\s[\w.:-]++\s*{_VALUE}")


def well_formed(markup: str) -> str:
    """Under one root, since logs and pasted records have many."""
    markup = _AMPERSAND.sub(_reference, markup)
    prologue = _PROLOGUE.match(markup)
    start, document_type = (prologue.end(), prologue[1] or "") if prologue else (0, "")
    # The rest of it may be SGML's, which an XML parser does not take.
    entities = "".join(_ENTITY.findall(document_type))
    return f"<!DOCTYPE all [{entities}]><all>{_with_sound_tags(markup[start:])}</all>"


def _reference(match: re.Match[str]) -> str:
    """Keeps HTML's entities and bare ampersands."""
    if match[0] == "&":
        return "&amp;"
    is_html = f"{match[1]};" in html.entities.html5
    return html.escape(html.unescape(match[0])) if is_html else match[0]


def _with_sound_tags(markup: str) -> str:
    """Keeps a bare "<" as text. Drops unquoted attributes, and end tags that end nothing."""
    unclosed: Counter[str] = Counter()

    def sound(match: re.Match[str]) -> str:
        declaration, end, name, rest = match.groups()
        if not name:
            return "&lt;" if match[0] == "<" else "" if declaration else match[0]
        key, is_empty = name.lower(), rest.endswith("/")
        if end and not unclosed[key]:
            return ""
        unclosed[key] += -1 if end else not is_empty
        return f"<{end}{name}{''.join(_ATTRIBUTE.findall(rest))}{'/' * is_empty}>"

    return _BRACKET.sub(sound, markup)
