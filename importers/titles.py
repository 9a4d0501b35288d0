"""Chooses a title among a file's metadata, its largest type and its opening lines."""

import re
from itertools import pairwise

from docgrove.importers.metadata import real_title

_FIRST_LINE = re.compile(r"[\s=*#_~`-]*([^\s=*#_~`-].*)\n?(.*)")
# A line of tags above a note, such as "#draft #home". A heading has a space or a capital.
_TAG_LINE = re.compile(r"\s*#[a-z][\w/-]*(?: +#[a-z][\w/-]*)* *\n")
_FILLER = re.compile(
    r"[_.=*~-]{4,}|\b(?:page|seite|blatt|p[aá]gina):? \d+ ?(?:of|von|de|di|sur|van|/) ?\d+",
    re.IGNORECASE,
)
_LONGEST_TITLE = 150
_TOP = 600
_WORD = re.compile(r"[^\W\d_]{2}|[\u3400-\u9fff]")
_TERM = re.compile(r"[\u3040-\u9fff]|[^\W_]{2,}")
_GREETING = re.compile(
    r"(?:dear|hi|hello|hallo|liebe[rs]?|cher|chère|sehr geehrte\w*|guten tag|geachte|estimad[oa]s?"
    r"|gentile|madame|monsieur)\b.*[,!:]$",
    re.IGNORECASE,
)
# What a letterhead and the window of an envelope hold.
_ADDRESS = re.compile(
    r"(?<![\w.,/#-])(?:[A-Z]{1,2}-)?(?:\d{5}|(?!19|20)\d{4}(?: ?[A-Z]{2})?),? +[A-ZÄÖÜ][^\W\d_]{2}"
    r"|\b[A-Z]{2},? +\d{5}\b|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b"
    r"|(?i:(?:stra(?:ß|ss)e|str\.|weg|platz|allee|gasse|straat|laan),? ?\d"
    r"|\bpostfach|\bp\.?o\.? box"
    r"|^\d+\w?,? (?:(?:\w+ ){1,3}(?:street|st|road|rd|avenue|ave|lane|drive)|rue|avenue)\b"
    r"|^(?:herrn?|frau|mrs?|ms)\b\.?(?: \S+){0,3}$"
    r"|\b(?:tel|telefon|(?:tele)?phone|fax)\b\W{0,4}[\d(+]"
    r"|\biban\b|www\.|\w@\w)"
)
_DATE_LINE = re.compile(r"(?:\w+, (?:\w+ )?)?\d\d?[. /]+\w+[. /]+\d{4}$")
_COMPANY = re.compile(
    r"\b(?:AG|SE|KG|eG|S\.?A|N\.?V|B\.?V|(?i:gmbh|ltd|limited|inc|llc|plc|sarl|s\.p\.a|bhd))\b\.?$"
    r"|(?i:bank|sparkasse|banque|banco|banca)\b(?: \S+){0,2}$"
)
# What paperwork calls itself. German and Dutch put these at the end of compounds.
_KIND = re.compile(
    r"\b(?:invoice|statement|receipt|bill|confirmation|notice|advice|reminder|certificate|payslip"
    r"|quotation|estimate|(?:credit|contract|delivery) note|agreement|facture|relevé|avis"
    r"|devis|reçu|attestation|factura|extracto|recibo|liquidación|fattura|estratto|ricevuta|fatura"
    r"|faktura|wyciąg|счёт|счет|выписка)\b(?! (?:date|period|to)\b)"
    r"|(?:rechnung|auszug|mitteilung|bescheid|bescheinigung|bestätigung|gutschrift|beleg|quittung"
    r"|mahnung|kündigung|angebot|abschluss|anzeige|factuur|afschrift)\b|发票|請求書|領収書",
    re.IGNORECASE,
)
_BILL = re.compile(r"(?:\w+ )?(?:invoice|receipt|bill|rechnung|quittung|fa[ck]?t+u+r[ae]?)", re.I)
_SUBJECT = re.compile(r"(?:subject|re|betreff|betr|objet|asunto|oggetto|betreft)\.? ?: *", re.I)
_FIELD_OR_SENTENCE = re.compile(r"\d[.,]\d\d\b(?![.,]\d)|[,;:.]$|^[(a-zß-ÿ]|: .*: ")
_SALUTATION = re.compile(r"^(?:Herrn?|Frau) ")
_DIGIT = re.compile(r"[0-9]")
_COLUMN_GAP = re.compile(r"\t| {3,}")
_LETTERHEAD_LINES, _OPENING_LINES, _HEADING_WORDS = 12, 40, 8


def choose_title(stated: str, heading: str, front: str) -> str:
    """From the title in the metadata, the heading as it is set, and the opening of the text.

    A stated title that the page does not show came with a template, a scanner or a server.
    """
    stated = real_title(stated)
    is_part_of_heading = _terms(stated) < _terms(heading)
    # Paperwork may name its template in the small print.
    shown = front[:_TOP] if _KIND.search(heading) else front
    if stated and not is_part_of_heading and _is_printed(stated, shown):
        return stated
    if heading and not _is_letterhead(heading):
        return _numbered(heading, front)
    first = heading or _first_line(front)
    if _KIND.search(first) and not stated:
        return _numbered(_COLUMN_GAP.split(first)[0] if _KIND.search(first[:20]) else first, front)
    lines = [line for line in map(str.strip, front.split("\n")[:_OPENING_LINES]) if line]
    short = (line for line in lines[:_LETTERHEAD_LINES] if len(line) < 80 and _DIGIT.search(line))
    if (
        first
        and not _is_letterhead(first)
        and not (_DATE_LINE.match(first) or any(map(_ADDRESS.search, short)))
    ):
        return stated or first
    sender = "" if _ADDRESS.search(first) or first.endswith(":") else first
    if not (subject := _numbered(_subject(lines), front)):
        return stated or sender
    # "Tax invoice" alone would not tell one shop's from another's.
    is_bare = _BILL.fullmatch(subject)
    return f"{subject} – {sender}" if is_bare and sender and sender != subject else subject


def is_logo(heading: str) -> bool:
    """Whether the largest type is likely to be the sender's name."""
    return _is_letterhead(heading) or not (" " in heading or _KIND.search(heading))


def _is_letterhead(line: str) -> bool:
    return bool(_ADDRESS.search(line) or _COMPANY.search(line)) and not _KIND.search(line)


def _terms(text: str) -> set[str]:
    return set(_TERM.findall(text.lower()))


def _is_printed(title: str, text: str) -> bool:
    """Whether the text has nearly all of its words, and one pair of them side by side."""
    words, text = _TERM.findall(title.lower()), text.lower()
    if 5 * sum(word in text for word in words) < 4 * len(words):
        return False
    squeezed = "".join(text.split()).replace("-", "").replace(":", "")
    return len(words) < 2 or any(first + second in squeezed for first, second in pairwise(words))


def _numbered(heading: str, front: str) -> str:
    """A heading of one word, such as "Invoice", with the number that tells it from the others."""
    word = heading.strip(". ")
    if word.isalpha() and _KIND.search(word):
        label = rf"{word}s?\W{{0,2}}(?:n[or°º]|number|num[mé]+[er]+o?|#|:)[\s.:#]{{0,4}}"
        if number := re.search(rf"{label}([\w/-]{{0,12}}\d[\w/-]{{0,20}})", front, re.IGNORECASE):
            return f"{word} {number[1]}"
    return heading


def _subject(lines: list[str]) -> str:
    """Below a letterhead, the line that says what the document is."""
    for above, line in pairwise(["", *lines]):
        if marked := _SUBJECT.match(line):
            return line[marked.end() :][:_LONGEST_TITLE]
        if _GREETING.match(line):
            is_subject = " " in above and _is_heading(above) and not above[-1].isdigit()
            return above if is_subject else ""
        if len(line.split()) < 2 * _HEADING_WORDS and _KIND.search(line):
            for cell in _COLUMN_GAP.split(_FILLER.sub("", _SALUTATION.sub("", line))):
                if _KIND.search(cell) and _is_heading(cell := cell.strip(" *#=_-")):
                    return cell
    return ""


def _is_heading(line: str) -> bool:
    is_short = len(line.split()) <= _HEADING_WORDS
    return is_short and not (_FIELD_OR_SENTENCE.search(line) or _ADDRESS.search(line))


def _first_line(text: str) -> str:
    """If it is short and does not run on into the second."""
    tags = _TAG_LINE.match(text)
    match = _FIRST_LINE.match(text, tags.end() if tags else 0)
    if match is None:
        return ""
    line = _FILLER.sub(" ", match[1]).strip(" \t=*#_~-")
    following = match[2].lstrip()
    runs_on = line.endswith((",", ";")) or (following[:1].islower() and len(line) > 50)
    if runs_on or len(line) > _LONGEST_TITLE or _GREETING.match(line):
        return ""
    return line if _WORD.search(line) else ""
