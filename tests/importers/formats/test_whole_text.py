"""Text that a file keeps beside its body is read, or else it is listed."""

import base64
import struct

import pytest

from docgrove.importers.document import Skip
from tests.importers import making
from tests.importers.promises import check_promises, everything, own_words, words

ADDRESS = "https://quince.example/jam?session=unseen"
SHEET = making.zipped({"[Content_Types].xml": "<a/>"})
CHART = "<chart><title><p><t>Yield</t></p></title><pt><v>quince</v></pt></chart>"


def links(*targets):
    rows = (
        f'<Relationship Id="r{number}" Type="x/{kind}" Target="{target}"'
        + ' TargetMode="External"' * ("://" in target)
        + "/>"
        for number, (kind, target) in enumerate(targets)
    )
    return f"<Relationships>{''.join(rows)}</Relationships>"


def docx(kind="none", name="none", content="", body=""):
    body = f"<w:body><w:p><w:t>Body</w:t></w:p>{body}</w:body>"
    return making.zipped(
        {
            "word/document.xml": f"<w:document {making.WORD}>{body}</w:document>",
            "word/_rels/document.xml.rels": links((kind, name)),
            f"word/{name}": content,
        }
    )


def pptx(kind, name, content):
    return making.zipped(
        {
            "ppt/presentation.xml": '<all xmlns:r="r"><sldId r:id="r0"/></all>',
            "ppt/_rels/presentation.xml.rels": links(("slide", "slides/one.xml")),
            "ppt/slides/one.xml": "<sld><p><t>Body</t></p></sld>",
            "ppt/slides/_rels/one.xml.rels": links((kind, f"../{name}")),
            f"ppt/{name}": content,
        }
    )


def odt(body="", parts=None):
    content = f"<all><body><text><p>Body</p>{body}</text></body></all>"
    return making.zipped({"META-INF/manifest.xml": "<a/>", "content.xml": content, **(parts or {})})


def doc_with(streams):
    return making.compound_file(making.word_streams(["Body"]) | {"ObjectPool": {"_1": streams}})


def sized(content):
    return struct.pack("<I", len(content)) + content


PACKAGED = (
    b"\2\0note.txt\0C:\\note.txt\0\0\0\3\0" + sized(b"C:\\note.txt\0") + sized(b"Ripe quince")
)
OLE_1 = struct.pack("<II", 0x501, 2) + sized(b"Package\0") + bytes(8) + sized(PACKAGED)
CHOICE = '<w:result w:val="1"/><w:listEntry w:val="unseen"/><w:listEntry w:val="quince"/>'

IN_THE_TEXT = {
    "front matter.md": "---\ntitle: Jam\nmain fruit:\n  - quince\n---\nBody",
    "link.md": f"[Body]({ADDRESS})",
    "local link.md": "[Body](fruit/quince.md)",
    "comment.md": "Body <!-- buy a quince -->",
    "comment.xml": "<a>Body<!-- buy a quince --></a>",
    "picture.md": "Body ![A quince](a.png)",
    "tab.html": '<p>Body</p><div style="display: none"><p>One</p><p>quince</p></div>',
    "no script.html": "<p>Body</p><noscript>quince</noscript>",
    "link.html": f'<p>Some <a href="{ADDRESS}">Body</a></p>',
    "form.html": '<p>Body<input value="quince"><input type="password" value="unseen">',
    "headers": "HTTP/1.1 200 OK\nContent-Type: text/html\nSet-Cookie: unseen\n\n<p>Body quince",
    "attribute.xml": '<list><note>Body</note><item fruit="quince"/></list>',
    "stray byte.txt": "Body für Jürgen: quince ".encode() + b"\xa9",
    "chart.docx": docx("chart", "charts/chart1.xml", CHART),
    "link.docx": docx("hyperlink", ADDRESS),
    "field.docx": docx(body=f'<w:instrText>HYPERLINK "{ADDRESS}"</w:instrText>'),
    "choice.docx": docx(body=f"<w:p><w:ddList>{CHOICE}</w:ddList></w:p>"),
    "description.docx": docx(body='<docPr descr="A quince"/>'),
    "html chunk.docx": docx("aFChunk", "chunk.html", "<p>quince</p>"),
    "rtf chunk.docx": docx("aFChunk", "chunk.rtf", r"{\rtf1 quince}"),
    "mhtml chunk.docx": docx("aFChunk", "chunk.mht", making.mhtml("Jam", ["quince"])),
    "docx chunk.docx": docx("aFChunk", "chunk.docx", making.docx("Jam", ["quince"])),
    "comment.pptx": pptx("comments", "c.xml", "<cmLst><cm><text>quince</text></cm></cmLst>"),
    "new comment.pptx": pptx("comments", "c.xml", "<cmLst><cm><p><t>quince</t></p></cm></cmLst>"),
    "chart.pptx": pptx("chart", "charts/chart1.xml", CHART),
    "comment.odt": odt("<p>A<annotation><p>quince</p></annotation></p>"),
    "link.odt": odt(f'<p><a href="{ADDRESS}">Jam</a></p>'),
    "form.odt": odt('<forms><form><text current-value="quince"/></form></forms>'),
    "chart.odt": odt(parts={"Object 1/content.xml": "<chart><p>quince</p></chart>"}),
    "first header.odt": odt(
        parts={
            "styles.xml": "<master-page><header-first><p>quince</p></header-first></master-page>"
        }
    ),
    "link.doc": making.doc("Body", [f'\x13HYPERLINK "{ADDRESS}"\x14Jam\x15']),
    "inner.doc": doc_with(making.word_streams(["quince"])),
    "link.rtf": rf'{{\rtf1{{\field{{\*\fldinst HYPERLINK "{ADDRESS}"}}{{\fldrslt Body}}}}}}',
    "comment.rtf": r"{\rtf1 Body{\*\annotation quince}}",
}
ATTACHED = {
    "package.docx": docx("package", "embeddings/a.docx", making.docx("Jam", ["Ripe quince"])),
    "object.pptx": pptx(
        "oleObject", "a.bin", making.compound_file({"\1Ole10Native": sized(PACKAGED)})
    ),
    "object.odt": odt(
        '<object-ole href="./Object 1"/>', {"Object 1": making.doc("Ripe quince", [])}
    ),
    "pdf.doc": doc_with({"CONTENTS": making.pdf("Ripe quince", [])}),
    "object.rtf": rf"{{\rtf1 Body{{\object{{\*\objdata {OLE_1.hex()}}}}}}}",
}
LISTED = {
    "sheet.docx": docx("package", "embeddings/a.xlsx", SHEET),
    "sheet.doc": doc_with({"Workbook": b"cells"}),
    "choice.doc": making.doc("Body", ["\x13 FORMDROPDOWN \x15"]),
    "scan.docx": docx("image", "media/image1.png", bytes(50_000)),
    "scan.odt": odt(parts={"Pictures/1.jpg": bytes(50_000)}),
    "lost notes.docx": docx("footnotes", "../lost.xml"),
}


@pytest.mark.parametrize("name", IN_THE_TEXT)
def test_text_beside_the_body_is_searchable(read_one, name):
    document = read_one(name, IN_THE_TEXT[name])
    check_promises([document])
    assert "Body" in document.text and "quince" in document.text
    assert "unseen" not in document.text and not document.attachments


@pytest.mark.parametrize("name", [name for name in IN_THE_TEXT if name.startswith(("link", "tab"))])
def test_what_is_not_on_show_decides_no_group(read_one, name):
    assert "quince" not in own_words(read_one(name, IN_THE_TEXT[name]))


@pytest.mark.parametrize("name", ATTACHED)
def test_an_embedded_file_is_an_attachment(read_one, name):
    [attached] = read_one(name, ATTACHED[name]).attachments
    assert words(attached.text) == "Ripe quince"


@pytest.mark.parametrize("name", LISTED)
def test_a_part_that_is_not_read_is_listed(read_one, name):
    document = read_one(name, LISTED[name])
    check_promises([document])
    [skip] = document.attachments
    assert "Body" in document.text and isinstance(skip, Skip) and skip.part


def test_each_note_of_an_evernote_export_is_a_document(read):
    def note(title, file=b""):
        data = f"<data>{base64.b64encode(file).decode()}</data><mime>text/plain</mime>"
        content = f"<content><![CDATA[<en-note><div>About {title}</div></en-note>]]></content>"
        resource = f"<resource>{data}</resource>" if file else ""
        return f"<note><title>{title}</title>{content}{resource}</note>"

    export = f"<en-export>{note('Jam')}{note('Pie', b'Bake it')}{note('Jam')}</en-export>"
    results = read("all.enex", export)
    check_promises(results)
    assert [(one.title, one.text) for one in everything(results)] == [
        ("Jam", "About Jam"),
        ("Pie", "About Pie"),
        ("Bake it", "Bake it"),
        ("Jam", "About Jam"),
    ]


@pytest.mark.parametrize("packing", ["zip", "tar"])
@pytest.mark.parametrize(
    ("name", "zip_codec", "tar_codec"),
    [
        ("議事録.txt", "cp932", "cp932"),
        ("Договор аренды.txt", "cp866", "cp1251"),
        ("会议记录.txt", "gbk", "gbk"),
        ("회의록 초안.txt", "cp949", "cp949"),
        ("Kündigung.txt", "cp850", "latin-1"),
        ("Résumé été.txt", "cp437", "latin-1"),
        ("Größe.txt", "utf-8", "utf-8"),
    ],
)
def test_names_in_an_archive_may_be_in_an_old_code_page(
    read_one, packing, name, zip_codec, tar_codec
):
    if packing == "zip":
        stored = name.encode(zip_codec)
        packed = making.zipped({"x" * len(stored): "Text"}).replace(b"x" * len(stored), stored)
    else:
        packed = making.tarred({name.encode(tar_codec).decode(errors="surrogateescape"): b"Text"})
    assert read_one(f"all.{packing}", packed).part == name


@pytest.mark.parametrize(
    ("written", "text"), [(r"d\'e9j\'e0", "déjà"), (r"\'cf\'f0\'e8\'e2\'e5\'f2", "Привет")]
)
def test_an_rtf_font_of_charset_0_is_western_if_its_text_can_be(read_one, written, text):
    start = r"{\rtf1\ansicpg1251{\fonttbl{\f1\fcharset0 Arial;}}\f1 "
    assert read_one("a.rtf", f"{start}{written}}}").text == text
