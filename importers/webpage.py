"""The text of HTML as a reader sees it.

It is gathered from lxml's events as they come, with no tree: mailboxes and books hold a great deal
of HTML, and building a tree costs several times as much.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from docgrove.importers.characters import clean
from docgrove.importers.document import Span, merged
from docgrove.importers.prose import link_targets

_NOT_TEXT = frozenset(
    {"datalist", "iframe", "noembed", "rp", "rt", "script", "style", "title", "xml"}
)
# Shown on a click or in another browser, like whatever is styled as hidden.
_HIDDEN_TAGS = frozenset({"noscript", "select", "svg", "template"})
_NOT_TYPED = frozenset({"button", "checkbox", "hidden", "password", "radio", "reset", "submit"})
_PARAGRAPHS = frozenset(
    {"blockquote", "dl", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "ol", "p", "pre", "table", "ul"}
)
LINES = frozenset(
    {"address", "article", "aside", "body", "button", "caption", "center", "dd", "details", "div"}
    | {"dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "legend", "li"}
    | {"main", "menu", "nav", "section", "summary", "td", "textarea", "th", "tr"}
)
_STYLING = frozenset({"b", "code", "em", "font", "i", "span", "strong", "tt", "var"})
_LABELS = ("br", "option", "text")
_HEADLINES = ("h1", "h2")
_FRAME_TAGS = frozenset({"aside", "footer"})
_FRAME_ROLES = frozenset({"banner", "complementary", "contentinfo", "navigation", "search"})
_FRAME_NAME = re.compile(
    r"(?<![a-z])(?:(?:top|main|site|sub)?(?:nav(?:bar|igation)?|menu)|breadcrumbs?|sidebar|footer"
    r"|cookies?[-_]?(?:banner|bar|consent|notice)|masthead|pagination|skip-link)(?![a-z])",
    re.IGNORECASE,
)
# What DocBook and Texinfo, which make most manuals, call the bar that turns their pages.
_PAGE_TURNERS = frozenset({"nav-panel", "navfooter", "navheader"})
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
# XHTML may close these at once. To an HTML parser they would swallow the page.
SELF_CLOSED = re.compile(r"<(?:title|script|style|iframe|textarea)\b[^<>]*/>")
_SPACES = re.compile("  +")
# A <nav> with more text than this outside its links was left unclosed.
_LONGEST_NAVIGATION = 500


def page_text(markup: str) -> tuple[str, tuple[Span, ...], str]:
    """The clean text without the site's navigation, the rest of the site's frame, and margins."""
    page = _Page()
    text = _gather(markup, page)
    # Frames are told by names such as "sidebar", which a page may also give to its whole layout.
    frames = [span for span in page.frames if span[1] - span[0] < 0.8 * len(text)]
    start, end = page.main
    if end - start > 0.2 * len(text):
        frames += [(0, start), (end, len(text))]
    return text, merged((start, min(end, len(text))) for start, end in frames), page.margins()


def text_and_margins(markup: str) -> tuple[str, str]:
    """The margins are what is not on show: hidden tabs, pictures' descriptions, link targets."""
    target = _Text()
    return _gather(markup, target), target.margins()


def plain_text(markup: str) -> str:
    return _gather(markup, _Text())


def mail_text(markup: str) -> str:
    """With quotes marked as they are in plain mail."""
    return _gather(markup, _Mail())


def _gather(markup: str, target: "_Text") -> str:
    from lxml import etree

    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True, no_network=True)
    return etree.fromstring(f"{SELF_CLOSED.sub('', clean(markup))} ".encode(), parser)


class _Text:
    """A target for lxml's parser."""

    def __init__(self) -> None:
        self.chunks: list[str] = []
        self.length = 0
        self._depth = 0
        self._unseen_from = 0
        self._hidden_from = 0
        self._hidden: list[str] = []
        self._targets: list[str] = []
        self._preformatted = 0
        self._line_ends = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        if not self._unseen_from and tag in _NOT_TEXT:
            self._unseen_from = self._depth
        if not self._hidden_from and (tag in _HIDDEN_TAGS or _is_hidden(tag, attributes)):
            self._hidden_from = self._depth
        if tag == "a":
            self._targets.append(attributes.get("href", ""))
        elif tag == "img":
            self._hidden.append(f"\n{attributes.get('alt', '')}\n")
        elif tag == "input" and attributes.get("type", "").lower() not in _NOT_TYPED:
            self.data(f" {attributes.get('value', '')} ")
        if tag == "br":
            self._line_ends = min(2, self._line_ends + 1)
        self._preformatted += tag == "pre"
        self._break_at(tag)

    def end(self, tag: str) -> None:
        self._break_at(tag)
        self._preformatted -= tag == "pre"
        if self._unseen_from == self._depth:
            self._unseen_from = 0
        if self._hidden_from == self._depth:
            self._hidden_from = 0
            self._hidden.append("\n")
        self._depth -= 1

    def data(self, text: str) -> None:
        if self._unseen_from:
            return
        if self._hidden_from:
            self._hidden.append(text)
            return
        if self._preformatted:
            text = clean(text)
        else:
            text = text.replace("\n", " ")
            # The markup is clean, but a character reference may stand for anything.
            if not (text.isascii() and text.isprintable()):
                text = clean(text).replace("\n", " ").replace("\t", " ")
            if "  " in text:
                text = _SPACES.sub(" ", text)
            if self._line_ends or not self.chunks or self.chunks[-1].endswith(" "):
                text = text.lstrip(" ")
        if text:
            self.write("\n" * self._line_ends + text if self.chunks else text)
            self._line_ends = 0

    def write(self, text: str) -> None:
        self.chunks.append(text)
        self.length += len(text)

    def close(self) -> str:
        return "".join(self.chunks).rstrip()

    def margins(self) -> str:
        lines = (" ".join(line.split()) for line in "".join(self._hidden).split("\n"))
        return "\n".join(
            [*dict.fromkeys(filter(None, lines)), link_targets(" ".join(self._targets))]
        )

    def _break_at(self, tag: str) -> None:
        if self._hidden_from and (tag in _PARAGRAPHS or tag in LINES or tag in _LABELS):
            self._hidden.append("\n")
        if tag in _PARAGRAPHS:
            self._line_ends = 2
        elif tag in LINES:
            self._line_ends = self._line_ends or 1


def is_unseen(tag: str, attributes: Mapping[str, str]) -> bool:
    return tag in _NOT_TEXT or tag in _HIDDEN_TAGS or _is_hidden(tag, attributes)


def _is_hidden(tag: str, attributes: Mapping[str, str]) -> bool:
    # Some pages hide their whole body until a script has run.
    if not attributes or tag in ("html", "body", "main"):
        return False
    return "hidden" in attributes or _HIDDEN_STYLE.search(attributes.get("style", "")) is not None


class _Mail(_Text):
    def __init__(self) -> None:
        super().__init__()
        self._quoted = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        super().start(tag, attributes)
        self._quoted += tag == "blockquote"

    def end(self, tag: str) -> None:
        super().end(tag)
        self._quoted -= tag == "blockquote"

    def write(self, text: str) -> None:
        if self._quoted:
            text = re.sub(r"\n(?!\n)", "\n> ", text if self.chunks else f"\n{text}")
        super().write(text)


@dataclass(frozen=True, slots=True)
class _Opened:
    """How much had been gathered when an element that may be the site's frame or content began."""

    is_named: bool
    is_navigation: bool
    is_main: bool
    chunks: int
    length: int
    linked: int
    targets: int


class _Page(_Text):
    def __init__(self) -> None:
        super().__init__()
        self.frames: list[Span] = []
        # What the page itself marks as its content.
        self.main: Span = (0, 0)
        self._open: list[_Opened | None] = []
        self._links = 0
        self._headings = 0
        self._linked = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        # Most elements only style some words.
        if tag in _STYLING and not (attributes and _may_matter(*attributes.items())):
            self._depth += 1
            self._open.append(None)
            return
        super().start(tag, attributes)
        self._links += tag == "a"
        self._headings += tag in _HEADLINES
        navigates = is_navigation(tag, attributes)
        is_named = navigates or is_frame(tag, attributes)
        is_main = tag == "main" or attributes.get("role") == "main"
        if is_named or is_main or tag in ("header", "ul"):
            self._open.append(
                _Opened(
                    is_named,
                    navigates,
                    is_main,
                    len(self.chunks),
                    self.length,
                    self._linked,
                    len(self._targets),
                )
            )
        else:
            self._open.append(None)

    def end(self, tag: str) -> None:
        opened = self._open.pop()
        if tag in _STYLING and not (opened or self._hidden_from):
            self._depth -= 1
            return
        super().end(tag)
        self._links -= tag == "a"
        self._headings -= tag in _HEADLINES
        if opened is None:
            return
        length, linked = self.length - opened.length, self._linked - opened.linked
        is_links = linked > (0.5 if opened.is_named else 0.9) * length
        if opened.is_main:
            self.main = max(self.main, (opened.length, self.length), key=lambda s: s[1] - s[0])
        elif (is_links and (opened.is_named or tag == "header")) or (
            opened.is_navigation and length - linked < _LONGEST_NAVIGATION
        ):
            self._drop_since(opened)
        elif is_links or opened.is_named:
            self.frames.append((opened.length, self.length))

    def write(self, text: str) -> None:
        super().write(text)
        # An article's headline is often a link to the article.
        if self._links and not self._headings:
            self._linked += len(text)

    def _drop_since(self, opened: _Opened) -> None:
        del self.chunks[opened.chunks :], self._targets[opened.targets :]
        self.length, self._linked = opened.length, opened.linked
        if self.main[1] > self.length:
            self.main = (0, 0)
        while self.frames and self.frames[-1][0] >= self.length:
            self.frames.pop()


@lru_cache(maxsize=1000)
def _may_matter(*pairs: tuple[str, str]) -> bool:
    given = dict(pairs)
    return "role" in given or any(test("", given) for test in (_is_hidden, is_navigation, is_frame))


def is_navigation(tag: str, attributes: Mapping[str, str]) -> bool:
    return tag == "nav" or attributes.get("class") in _PAGE_TURNERS


def is_frame(tag: str, attributes: Mapping[str, str]) -> bool:
    if tag in _FRAME_TAGS:
        return True
    if not attributes or tag in ("html", "body", "main", "article"):
        return False
    names = attributes.get("id"), attributes.get("class")
    return attributes.get("role") in _FRAME_ROLES or any(map(_names_frame, filter(None, names)))


@lru_cache(maxsize=1000)
def _names_frame(name: str) -> bool:
    return _FRAME_NAME.search(name) is not None
