import base64
import re
from email.message import EmailMessage

import pytest

from docgrove.importers.richtext.converting import CONVERTERS, rich_text
from tests.importers import making
from tests.importers.promises import words

PROSE = "The tide comes in twice a day. " * 10


def shown(format, content):
    return "".join(
        rich_text(format, content.encode() if isinstance(content, str) else content).parts
    )


def text_of(markup):
    return words(re.sub("<[^>]*>", " ", markup))


def test_markdown_keeps_its_structure_and_drops_its_front_matter():
    markup = shown("md", "---\ndraft: yes\n---\n# Tides\n- ebb\n\na|b\n-|-\n1|2\n\n    code\n")
    assert text_of(markup) == "Tides ebb a b 1 2 code"
    assert {"h1", "li", "th", "td", "pre"} <= set(re.findall(r"<(\w+)", markup))


def test_nothing_survives_that_runs_or_names_an_outside_resource():
    picture = base64.b64encode(b"own").decode()
    page = f"""<link rel=stylesheet href=a.css><style>p {{background: url(a.png)}}</style>
        <body background=a.png onload=go()><script>go()</script><iframe src=a.html></iframe>
        <p style="background-image: url(a.png)"><img src=a.png><img src="file:///a.png">
        <a href="javascript:go()">Tides</a><img src="data:image/png;base64,{picture}">"""
    rich = rich_text("html", page.encode())
    assert re.findall(r' \w+="[^"]*"', rich.parts[0]) == [' src="picture0"']
    assert (text_of(rich.parts[0]), rich.pictures) == ("Tides", {"picture0": b"own"})


@pytest.mark.parametrize(
    "page",
    [
        f"<p>Sign in</p><main><h1>Tides</h1><p>{PROSE}</p></main><p>Imprint</p>",
        f"<div><a href=a>Home</a> <a href=b>Shop</a></div><h1>Tides</h1><p>{PROSE}<footer>Imprint",
    ],
)
def test_a_saved_page_opens_on_its_article(page):
    assert text_of(shown("html", page)) == words(f"Tides {PROSE}")


def test_html_mail_shows_its_own_pictures_and_only_its_real_tables():
    message = EmailMessage()
    message.set_content("Plain")
    grid = "<table><tr><td>Tea<td>3<tr><td>Jam<td>4</table>"
    message.add_alternative(f"<table><tr><td><img src=cid:a>{grid}</table>", subtype="html")
    message.get_payload()[1].add_related(b"logo", "image", "png", cid="<a>")
    rich = rich_text("email", message.as_bytes())
    assert (rich.parts[0].count("<table"), text_of(rich.parts[0])) == (1, "Tea 3 Jam 4")
    assert list(rich.pictures.values()) == [b"logo"]
    assert rich_text("email", making.eml("Plain", ["Only text"])) is None


def test_a_long_document_is_cut_into_short_parts_and_loses_no_word():
    rows = "".join(f"<tr><td>row{n}<td>{n}" for n in range(5000))
    page = f"<div><table>{rows}</table><pre>{'word ' * 30_000}</pre></div>"
    parts = rich_text("html", page.encode()).parts
    assert max(map(len, parts)) < 40_000
    assert text_of("".join(parts)) == text_of(page)


@pytest.mark.parametrize("kind", ["docx", "doc", "rtf"])
def test_a_word_processors_lists_and_tables_are_kept(shared, kind):
    [file] = (shared / "formats" / kind).glob("test*arious.*")
    markup = shown(kind, file.read_bytes())
    assert re.search(r"<li>Bullet 2", markup)
    assert re.search(r"<tr><td>(<p>)?Row 2 Col 1", markup)


def test_headings_are_kept_in_rtf_and_odt():
    rtf = rb"{\rtf1 {\fs40 Tides\par}\fs20 The tide {\b comes} in twice a day.\par}"
    assert "<h1>Tides</h1><p>The tide <b>comes</b> in" in shown("rtf", rtf)
    body = '<h outline-level="2">Tides</h><list><list-item><p>1 &lt; 2</p></list-item></list>'
    odt = making.zipped({"content.xml": f"<all><body>{body}</body></all>"})
    assert "<h2>Tides</h2><ul><li><p>1 &lt; 2" in shown("odt", odt)


def test_every_real_sample_converts(shared, read):
    for file in (shared / "formats").glob("*/*"):
        document = read(file.name, file.read_bytes())[0] if file.suffix != ".ps" else None
        is_mail = file.suffix in (".msg", ".emlx", ".mbox")
        if getattr(document, "format", None) in CONVERTERS and not is_mail:
            rich = rich_text(document.format, file.read_bytes())
            assert not rich or text_of("".join(rich.parts)) or not document.text, file.name
