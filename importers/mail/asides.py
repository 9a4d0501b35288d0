"""Finds what in a message its writer did not write for it: quotes, signatures and footers.

Each rule would rather miss an aside than take the writer's own words for one. Every pattern starts
at a line end, which lets the search leap from line to line.
"""

import re
from collections.abc import Iterable

from docgrove.importers.document import Span, merged

_MARK = r"[ \t]{0,8}(?:[|:]? ?>|[A-Za-z]{1,8}>)"
_QUOTE = re.compile(rf"\n{_MARK}.*(?:\n+{_MARK}.*)*")
_WROTE = (
    r"(?:writes|wrote|said|says|schrieb|a écrit|escribió|ha scritto|schreef|escreveu|skrev"
    r"|napisał|kirjoitti|писал|пишет|写道)"
)
_ATTRIBUTION = re.compile(rf"{_WROTE}\b.{{0,80}}[:：]$|{_WROTE}\W{{0,4}}$|@.*:$")
_ATTRIBUTION_START = re.compile(r"In (?:article|message|<)|(?:On|Am|Le|El|Il|Op|Em) .*\d")
# Other marks start tables and drawings too, so they count only after "... wrote:".
_ODD_QUOTE = re.compile(r":\n+ ?([:|#}\]*%$+=]).*(?:\n+ ?\1.*)*")

_FROM = r"\*?(?:From|Von|De|Da|Van|Fra|Från|Od|От|发件人|差出人) ?[:：]"
_FIELD = (
    r"[ \t]*\*?(?:Sent|Date|To|[Cc][Cc]|Subject|Gesendet|Datum|An|Betreff|Envoyé|À|Objet|Enviado"
    r"(?: el)?|Para|Asunto|Inviato|Oggetto|Verzonden|Aan|Onderwerp|Sendt|Skickat|Отправлено|Кому"
    r"|Тема|发送时间|收件人|主题|送信日時|宛先|件名) ?[:：]"
)
_LINE_RULES = {
    # An earlier message in full, as Outlook and Lotus Notes put it below a reply.
    "earlier": r"-{2,40} ?(?:Original Message|Ursprüngliche Nachricht|Message d'origine"
    r"|Mensaje original|Messaggio originale|Oorspronkelijk bericht|Mensagem original)"
    rf"|{_FROM}.*\n(?:.*\n)?{_FIELD}.*\n{_FIELD}"
    r"|To:.*\n(?:.+\n){0,8}?[ \t]*cc:.*\n(?:.*\n){0,8}?[ \t]*Subject:",
    "forwarded": r"-{2,40} ?(?:Forwarded (?:by|[Mm]essage)|begin forwarded"
    r"|Weitergeleitete Nachricht|Message transféré|Mensaje reenviado)|Begin forwarded message",
    "armour": r"-----BEGIN PGP SIGNED MESSAGE-----(?:\nHash:.*)?"
    r"|-----BEGIN [A-Z ]+-----(?:\n(?:\S+: .*|[\w+/=]*(?=\n)))*(?:\n-----END .*)?"
    r"|(?:begin [0-7]{3} .*\n)?(?:M[ -`]{59,61}\n){2,}(?:(?:[ -`]*\n){0,2}end\b)?"
    r"|(?:[A-Za-z0-9+/]{60,80}\n){2,}[A-Za-z0-9+/=]*(?=\n)",
    "signature": r"-- ?(?=\n)",
    "rule": r"[-_=*~+#][-_=*~+# ]{2,}(?![-_=*~+# ]).{0,60}(?=\n)",
    "farewell": r"(?:(?:Best|Kind|Warm) (?:[Rr]egards|wishes)|Regards|Best|Cheers|Sincerely|Thanks"
    r"|Mit freundlichen Grüßen|(?:Viele|Beste) Grüße|Cordialement|Saludos|Cordiali saluti"
    r"|Met vriendelijke groet)[,.!]? *(?=\n)",
    "device": r"(?:Sent from (?:my|Mail for|Outlook)|Get Outlook for|Von meinem|Envoyé de mon)"
    r" .{2,40}(?=\n)",
}
_LINE = re.compile(
    # No rule starts with a small letter or a quote mark, as most lines do.
    r"\n[ \t]{0,16}(?=[^ac-z> \t\n])(?:"
    + "|".join(f"(?P<{name}>{pattern})" for name, pattern in _LINE_RULES.items())
    + ")"
)
_CONTACT = re.compile(r"@\w|https?://|www\.|\d\d\d[ .-]\d{4}\b")
_REACH = re.compile(r"@|\d\d\d[ .-]\d{4}\b")
_SMALL_PRINT = re.compile(
    r"unsubscribe|subscribed|mailing list|sponsor|disclaimer|confidential|intended recipient"
)
# A full line of running text, as opposed to the columns and addresses of a signature.
_PROSE_LINE = re.compile(r"^(?=.{55})(?:[^\s@/|]+ {1,2}){7}", re.MULTILINE)
_SENTENCE = re.compile(r"^(?:P\.?S\b|.*?\b[a-z']+ [a-z']+ [a-z']+ [a-z]|.*\?$)", re.MULTILINE)
# Paragraphs that a list, a firm or a mail program puts last, with no line above them.
_FOOTER = re.compile(
    r"\s*(?:[Tt]o unsubscribe|Unsubscribe\b|Your use of .* is subject to|https?://\S+/listinfo/"
    r"|You(?: are|'re)? receiv(?:ed|ing) this|(?:Copyright|©).*[Aa]ll rights reserved"
    r"|<<.*\.\w+>>|- .*\.[a-z]{3,4}\s*\Z"
    r"|(?:Th(?:is|e)|CONFIDENTIAL|Confidential|DISCLAIMER|Disclaimer|NOTICE|Diese|Ce message)"
    r"(?s:.*?)(?:intended\s+(?:recipient|(?:only|solely)\s+for)|richtige\s+Adressat"
    r"|intention\s+exclusive))"
)
_HEADER_BLOCK = re.compile(r"(?:\n.{0,300}){1,40}?\n[ \t]*Subject:.*")
_WORD = re.compile(r"[^\W\d_]{2}")
_SIGNATURE_LINES = 12
_SIGNATURE_LENGTH = 1500


def asides(text: str, reply: bool, forward: bool) -> tuple[Span, ...]:
    """The asides of a clean body.

    What is forwarded, or pasted into a message that is no reply, is the point of it, and stays.
    """
    padded = f"\n{text.rstrip()}\n"
    quotes = [] if forward else _quotes(padded)
    if quotes and _first_word(padded, quotes) == len(padded):
        quotes = []
    spans = merged(quotes + _below(padded, quotes, forward or not reply))
    # Each span starts at the line end before it, and `padded` is one character ahead of `text`.
    return tuple([(start, min(end, len(text))) for start, end in spans if start < len(text)])


def has_quote(text: str) -> bool:
    padded = f"\n{text}\n"
    return bool(_quotes(padded)) or any(one["earlier"] for one in _LINE.finditer(padded))


def _first_word(text: str, spans: Iterable[Span]) -> int:
    """Where the first word outside the ordered `spans` is, or else the end."""
    position = 0
    for start, stop in (*spans, (len(text), 0)):
        if word := _WORD.search(text, position, start):
            return word.start()
        position = stop
    return len(text)


def _quotes(text: str) -> list[Span]:
    spans = [(_attribution_start(text, one.start()), one.end()) for one in _QUOTE.finditer(text)]
    for quote in _ODD_QUOTE.finditer(text):
        end_of_line = quote.start() + 1
        start = _attribution_start(text, end_of_line)
        if start < end_of_line:
            spans.append((start, quote.end()))
    return sorted(spans)


def _attribution_start(text: str, quote: int) -> int:
    """Where the "Ann wrote:" before a quote starts, or else the quote."""
    end = quote
    while end and text[end - 1] == "\n":
        end -= 1
    start = text.rfind("\n", 0, end)
    line = text[start + 1 : end].rstrip()
    if start < 0 or len(line) > 250:
        return quote
    if _ATTRIBUTION_START.match(line) and (line.endswith(":") or "@" in line):
        return start
    if line[-1:] not in ":：.se" or not _ATTRIBUTION.search(line):
        return quote
    above = text.rfind("\n", 0, start)
    return above if above >= 0 and _ATTRIBUTION_START.match(text, above + 1, start) else start


def _below(text: str, quotes: list[Span], forward: bool) -> list[Span]:
    """Earlier messages, encoded blocks, and the signatures that end the writer's own text."""
    spans: list[Span] = []
    closings, end = [], len(text) - 1
    for match in _LINE.finditer(text):
        rule, start = match.lastgroup, match.start()
        if rule in ("armour", "device"):
            spans.append(match.span())
        elif rule == "forwarded":
            forward = True
            spans.append(_paragraph(text, start))
        elif rule != "earlier":
            closings.append(match)
        elif spans and start < spans[-1][1]:
            continue
        elif forward or not _is_top_posted(text, start):
            spans.append(_paragraph(text, start))
        else:
            spans.append((start, len(text)))
            end = start
            break
    return spans + _signatures(text, closings, merged(quotes + spans), end)


def _paragraph(text: str, start: int) -> Span:
    """A block of header lines."""
    # Lotus Notes wraps and spaces out the lines before the subject in many ways.
    block = _HEADER_BLOCK.match(text, start)
    end = text.rfind("\n", start, block.end()) if block else start
    if _SENTENCE.search(text, start + 1, end):
        end = start
    for number, line in enumerate(text[end + 1 : end + 2000].split("\n")):
        if number and not re.match(r"[\w* -]{2,20}[:：]|[ \t]+\S", line):
            break
        end += len(line) + 1
    return start, end


def _is_top_posted(text: str, start: int) -> bool:
    """Whether the reply is above the earlier message, rather than between or below its lines."""
    is_marked = _QUOTE.match(text, _paragraph(text, start)[1] + 1)
    return not is_marked and _WORD.search(text, 0, start) is not None


def _signatures(
    text: str, closings: list[re.Match[str]], others: tuple[Span, ...], end: int
) -> list[Span]:
    """Work up from the end, since a list's footer often follows the writer's signature."""
    spans: list[Span] = []
    above = [span for span in others if span[0] < end]
    last_closing = closings[-1].start() if closings else 0
    while (start := _last_paragraph(text, end)) > last_closing and _FOOTER.match(text, start, end):
        spans.append((start, end))
        end = start
    for closing in reversed(closings):
        start = closing.start()
        while above and above[-1][0] > start and not text[above[-1][1] : end].strip():
            end = above.pop()[0]
        if end - start > _SIGNATURE_LENGTH or (above and above[-1][0] > start):
            break
        if _is_signature(closing, text[closing.end() : end]):
            spans.append((start, end))
            end = start
    # A name and an address make a signature even with no line above them.
    start = text.rfind("\n\n", 0, end) + 1
    block = text[start:end]
    if 1 < block.count("\n") <= 6 and _REACH.search(block) and not _SENTENCE.search(block):
        spans.append((start, end))
    # A signature closes something. With nothing before it, it is the message.
    first = _first_word(text, others) if spans else 0
    return [span for span in spans if span[0] > first]


def _last_paragraph(text: str, end: int) -> int:
    """Where it starts, or 0 if it is too long to be a footer."""
    limit = max(0, end - _SIGNATURE_LENGTH)
    found = text[limit:end].rstrip().rfind("\n\n")
    return limit + found + 1 if found >= 0 else 0


def _is_signature(closing: re.Match[str], block: str) -> bool:
    lines = block.strip().count("\n") + 1
    if closing.lastgroup == "farewell":
        return lines <= _SIGNATURE_LINES and not _SENTENCE.search(block)
    if closing.lastgroup == "signature":
        # "-- " is the standard's mark. Without its space it may be a break in the text.
        return closing[0].endswith(" ") or len(_PROSE_LINE.findall(block)) < 4
    if lines > _SIGNATURE_LINES:
        return False
    if _SMALL_PRINT.search(f"{closing[0]}{block}".lower()) or not _WORD.search(block):
        return True
    return _CONTACT.search(block) is not None and len(_PROSE_LINE.findall(block)) < 2
