"""Writes a title and some paragraphs as a small file of each format."""

import gzip
import html
import io
import struct
import tarfile
import textwrap
import zipfile
import zlib
from email.message import EmailMessage

AUTHOR = "Zoë Müller"
DAY = "2024-03-05"
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
SEPARATOR = b"From zoe@example.org Tue Mar  5 10:00:00 2024\n"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_END_OF_CHAIN, _FREE = 0xFFFFFFFE, 0xFFFFFFFF


def _each(template, paragraphs):
    return "".join(template.format(html.escape(paragraph)) for paragraph in paragraphs)


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def tarred(members):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return file.getvalue()


def gzipped(content):
    return gzip.compress(content, mtime=0)


def compound_file(tree):
    """An OLE file of nested dictionaries of bytes."""
    sectors, table, mini, mini_table, entries = bytearray(), [], bytearray(), [], []

    def chain(content, space, links, size):
        first, count = len(links), -(-len(content) // size)
        space += content.ljust(count * size, b"\0")
        links += [*range(first + 1, first + count), _END_OF_CHAIN][:count]
        return first if count else _END_OF_CHAIN

    def enter(name, content, sibling):
        entry = [name, 2, sibling, _FREE, 0, 0]
        entries.append(entry)
        number = len(entries) - 1
        if isinstance(content, dict):
            entry[1] = 1 if number else 5
            for child in sorted(content, reverse=True):
                entry[3] = enter(child, content[child], entry[3])
        else:
            place = (mini, mini_table, 64) if len(content) < 4096 else (sectors, table, 512)
            entry[4:] = chain(content, *place), len(content)
        return number

    def packed(links):
        return struct.pack(f"<{len(links)}I", *links) + b"\xff" * (-4 * len(links) % 512)

    enter("Root Entry", tree, _FREE)
    entries[0][4:] = chain(bytes(mini), sectors, table, 512), len(mini)
    first_mini = chain(packed(mini_table), sectors, table, 512)
    directory = b"".join(
        struct.pack(
            "<64sHBB3I36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, _FREE, *rest
        )
        for name, kind, *rest in entries
    )
    first_entry = chain(directory, sectors, table, 512)
    own = range(len(table), len(table) + -(-len(table) // 127))
    head = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H6x", 0x3E, 3, 0xFFFE, 9, 6)
    head += struct.pack("<5I", 0, len(own), first_entry, 0, 4096)
    head += struct.pack("<4I", first_mini, -(-len(mini_table) // 128), _END_OF_CHAIN, 0)
    head += struct.pack(f"<{len(own)}I", *own)
    return head.ljust(512, b"\xff") + sectors + packed(table + [0xFFFFFFFD] * len(own))


def txt(title, paragraphs):
    return "\n\n".join([title, *paragraphs]).encode()


def md(title, paragraphs):
    front = f"---\ntitle: {title}\nauthor: {AUTHOR}\ndate: {DAY}\n---\n"
    return (front + _each("{}\n\n", paragraphs)).encode()


def page(title, paragraphs):
    return (
        f'<!DOCTYPE html>\n<html><head><meta charset="utf-8"><title>{title}</title>\n'
        f'<meta name="author" content="{AUTHOR}"><meta name="date" content="{DAY}">\n'
        "<style>p {color: red}</style><script>var unseen = 1</script></head>\n"
        f'<body><nav><a href="/">Unseen</a></nav>\n{_each("<p>{}</p>", paragraphs)}</body></html>'
    ).encode()


def mhtml(title, paragraphs):
    whole = EmailMessage()
    whole.set_content(page(title, paragraphs).decode(), "html", cte="quoted-printable")
    whole.add_related(b"GIF89a", "image", "gif")
    whole.set_boundary("part")
    return b"From: <Saved by Blink>\n" + whole.as_bytes()


def xml(title, paragraphs):
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<article><title>{title}</title>\n'
        f"<author>{AUTHOR}</author><date>{DAY}</date>\n{_each('<p>{}</p>', paragraphs)}</article>"
    ).encode()


def rtf(title, paragraphs):
    info = rf"{{\info{{\title {title}}}{{\author {AUTHOR}}}{{\creatim\yr2024\mo3\dy5}}}}"
    text = r"{\rtf1\ansi{\fonttbl{\f0 Unseen;}}" + info + r"\par ".join(paragraphs) + "}"
    return "".join(c if c.isascii() else rf"\u{ord(c)}?" for c in text).encode()


def word_streams(paragraphs, flags=0):
    text = "".join(f"{line}\r" for line in paragraphs).encode("utf-16-le")
    pieces = b"\x02" + struct.pack("<3I2xI2x", 16, 0, len(text) // 2, 1024)
    head = bytearray(1024)
    struct.pack_into("<4H2xH", head, 0, 0xA5EC, 193, 0, 0x409, flags)
    struct.pack_into("<I", head, 0x4C, len(text) // 2)
    struct.pack_into("<2I", head, 0x1A2, 0, len(pieces))
    return {"WordDocument": bytes(head) + text, "0Table": pieces}


def doc(title, paragraphs, flags=0):
    return compound_file(word_streams([title, *paragraphs], flags))


def _dublin_core(title):
    fields = f"<title>{title}</title><creator>{AUTHOR}</creator>"
    return f"<meta>{fields}<created>{DAY}</created><date>{DAY}</date></meta>"


def word_package(body, title=""):
    document = f"<w:document {WORD}><w:body>{body}</w:body></w:document>"
    return zipped({"word/document.xml": document, "docProps/core.xml": _dublin_core(title)})


def docx(title, paragraphs):
    return word_package(_each("<w:p><w:r><w:t>{}</w:t></w:r></w:p>", paragraphs), title)


def pptx(title, paragraphs):
    """The title is only in its place on the first slide, and the slides' names run backwards."""
    heading = f'<sp><nvSpPr><nvPr><ph type="title"/></nvPr></nvSpPr><p><t>{title}</t></p></sp>'
    numbers = range(len(paragraphs), 0, -1)
    order = "".join(f'<sldId id="{n}" r:id="r{n}"/>' for n in numbers)
    links = "".join(
        f'<Relationship Id="r{n}" Type="{_RELATIONSHIPS}/slide" Target="slides/slide{n}.xml"/>'
        for n in numbers
    )
    parts = {
        "ppt/presentation.xml": f'<all xmlns:r="{_RELATIONSHIPS}">{order}</all>',
        "ppt/_rels/presentation.xml.rels": f"<Relationships>{links}</Relationships>",
        "docProps/core.xml": _dublin_core("PowerPoint Presentation"),
    }
    for number, paragraph in zip(numbers, paragraphs, strict=True):
        shapes = _each("<sp><p><t>{}</t></p></sp>", [paragraph]) + heading * (number == numbers[0])
        parts[f"ppt/slides/slide{number}.xml"] = f"<sld><cSld><tree>{shapes}</tree></cSld></sld>"
    return zipped(parts)


def workbook(sheets, more=None):
    """An XLSX of rows of texts and numbers, by the sheets' names."""

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{html.escape(value)}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    listed, links, parts = "", "", {}
    for n, (name, rows) in enumerate(sheets.items(), 1):
        listed += f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>'
        links += f'<Relationship Id="r{n}" Type="{_RELATIONSHIPS}/worksheet" Target="worksheets/{n}.xml"/>'  # noqa: E501
        cells = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        parts[f"xl/worksheets/{n}.xml"] = f"<worksheet><sheetData>{cells}</sheetData></worksheet>"
    main = f'<Relationship Id="r" Type="{_RELATIONSHIPS}/officeDocument" Target="xl/workbook.xml"/>'
    parts["_rels/.rels"] = f"<Relationships>{main}</Relationships>"
    parts["xl/_rels/workbook.xml.rels"] = f"<Relationships>{links}</Relationships>"
    parts["xl/workbook.xml"] = (
        f'<workbook xmlns:r="{_RELATIONSHIPS}"><sheets>{listed}</sheets></workbook>'
    )
    return zipped(parts | (more or {}))


def xlsx(title, paragraphs):
    rows = [[paragraph] for paragraph in paragraphs]
    return workbook({html.escape(title): rows}, {"docProps/core.xml": _dublin_core(title)})


def ppt(title, paragraphs):
    """A slide for each paragraph, after a draft that a fast save has left behind."""

    def record(kind, data, options=0):
        return struct.pack("<HHI", options, kind, len(data)) + data

    def text(kind, words):
        return record(0xF9F, struct.pack("<I", kind)) + record(0xFA0, words.encode("utf-16-le"))

    slides = [text(0, title) * (n == 0) + text(1, one) for n, one in enumerate(paragraphs)]
    listed = b"".join(record(0x3F3, struct.pack("<I8xI4x", 2 + n, n)) for n in range(len(slides)))
    stream, places = record(0x3EE, text(1, "Unseen"), 0xF), []
    for kind, data in [(0x3E8, record(0xFF0, listed, 0xF)), *((0x3EE, one) for one in slides)]:
        places.append(len(stream))
        stream += record(kind, data, 0xF)
    directory = record(0x1772, struct.pack(f"<I{len(places)}I", len(places) << 20 | 1, *places))
    edit = record(0xFF5, struct.pack("<12x2I8x", len(stream), 1))
    user = struct.pack("<16xI", len(stream + directory))
    return compound_file({"PowerPoint Document": stream + directory + edit, "Current User": user})


def odt(title, paragraphs, manifest=""):
    return zipped(
        {
            "META-INF/manifest.xml": f"<manifest>{manifest}</manifest>",
            "content.xml": f"<all><body><text>{_each('<p>{}</p>', paragraphs)}</text></body></all>",
            "meta.xml": _dublin_core(title),
        }
    )


def epub(title, paragraphs):
    item = '<item id="one" href="chapter%201.xhtml" media-type="application/xhtml+xml"/>'
    chapter = f"<html><head><title/></head><body>{_each('<p>{}</p>', paragraphs)}</body></html>"
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="in/book.opf"/></container>',
            "in/book.opf": f'<package>{_dublin_core(title)}{item}<itemref idref="one"/></package>',
            "in/chapter 1.xhtml": chapter,
        }
    )


def _pdf_string(text):
    escaped = text.replace("\\", "\\\\").replace("(", r"\(").replace(")", r"\)")
    return b"(%s)" % escaped.encode("cp1252", "replace")


def typeset(lines):
    """What draws a page of lines, each a text or a size and a text."""
    sized = (line if isinstance(line, tuple) else (10, line) for line in lines)
    shown = (b"/F %d Tf 0 -%d Td %s Tj\n" % (size, size + 3, _pdf_string(s)) for size, s in sized)
    return b"BT 50 800 Td\n%sET" % b"".join(shown)


def pdf_of(pages, title="", *, catalog=b"", page=b"", font=b"", more=()):
    """The keywords add to those dictionaries. `more` objects are numbered on from the pages'."""
    kids = b" ".join(b"%d 0 R" % (5 + 2 * number) for number in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R%s>>" % catalog,
        b"<</Type/Pages/Kids[%s]/Count %d/MediaBox[0 0 595 842]>>" % (kids, len(pages)),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding%s>>" % font,
        b"<</Title%s/Author%s/CreationDate(D:20240305)>>"
        % tuple(map(_pdf_string, (title, AUTHOR))),
    ]
    for content in map(zlib.compress, pages):
        objects += [
            b"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R%s>>"
            % (len(objects) + 2, page),
            b"<</Length %d/Filter/FlateDecode>>\nstream\n%s\nendstream" % (len(content), content),
        ]
    file, table = bytearray(b"%PDF-1.4\n"), b"0000000000 65535 f \n"
    for number, content in enumerate([*objects, *more], 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    count = len(objects) + len(more) + 1
    trailer = b"trailer\n<</Size %d/Root 1 0 R/Info 4 0 R>>\nstartxref\n%d\n" % (count, len(file))
    return bytes(file) + b"xref\n0 %d\n%s%s%%%%EOF\n" % (count, table, trailer)


def pdf_stream(content):
    return b"<</Length %d>>\nstream\n%s\nendstream" % (len(content), content)


def unicode_map(meanings):
    """A font's ToUnicode stream, from each character as typeset to the text that it stands for."""
    pairs = "".join(f"<{ord(a):02x}><{b.encode('utf-16-be').hex()}>" for a, b in meanings.items())
    ranges = "1 begincodespacerange <00><ff> endcodespacerange"
    return pdf_stream(f"begincmap {ranges} {len(meanings)} beginbfchar {pairs} endbfchar".encode())


def _pages(title, paragraphs):
    lines = [(18, title), *(line for one in paragraphs for line in textwrap.wrap(one, 95))]
    return [lines[start : start + 55] for start in range(0, len(lines), 55)]


def pdf(title, paragraphs):
    return pdf_of([typeset(lines) for lines in _pages(title, paragraphs)])


def ps(title, paragraphs):
    program = (
        b"%!PS-Adobe-3.0\n/Helvetica findfont dup length dict copy dup /Encoding"
        b" ISOLatin1Encoding put /F exch definefont pop\n"
    )
    for lines in _pages(title, paragraphs):
        for number, line in enumerate(lines):
            size, text = line if isinstance(line, tuple) else (10, line)
            place = (size, 760 - 13 * number + size, _pdf_string(text))
            program += b"/F %d selectfont 50 %d moveto %s show\n" % place
        program += b"showpage\n"
    return program


def eml(title, paragraphs, attached=None, **headers):
    """`attached` gives each file's name and bytes."""
    message = EmailMessage()
    message["From"] = f"{AUTHOR} <zoe@example.org>"
    message["Subject"] = title
    message["Date"] = "Tue, 05 Mar 2024 10:00:00 +0100"
    for name, value in headers.items():
        message[name.replace("_", "-")] = value
    message.set_content("\n\n".join(paragraphs), cte="8bit")
    for name, content in (attached or {}).items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    if attached:
        message.set_boundary(f"part-{zlib.crc32(title.encode())}")
    return message.as_bytes()


def emlx(title, paragraphs):
    message = eml(title, paragraphs)
    return b'%d   \n%s<?xml version="1.0"?>\n<plist>unseen</plist>' % (len(message), message)


def mailbox(messages):
    return b"".join(SEPARATOR + message + b"\n" for message in messages)


def mbox(title, paragraphs):
    return mailbox([eml(title, paragraphs)])


def outlook_item(title, paragraphs, header=32):
    strings = {0x37: title, 0x1000: "\r\n".join(paragraphs), 0xC1A: AUTHOR}
    sent = struct.pack("<HH4xQ", 0x40, 0x39, 133541064000000000)
    return {
        "__properties_version1.0": bytes(header) + sent,
        **{f"__substg1.0_{n:04X}001F": text.encode("utf-16-le") for n, text in strings.items()},
    }


def msg(title, paragraphs):
    return compound_file(outlook_item(title, paragraphs))


def winmail(title, paragraphs, attached=None):
    def attribute(level, name, value):
        return struct.pack("<BII", level, name, len(value)) + value + bytes(2)

    text = title.encode("utf-16-le")
    subject = struct.pack("<IHHII", 1, 0x1F, 0x37, 1, len(text)) + text + bytes(-len(text) % 4)
    file = b"\x78\x9f\x3e\x22\0\0" + attribute(1, 0x69007, struct.pack("<II", 1252, 0))
    file += attribute(1, 0x2800C, "\r\n".join(paragraphs).encode("cp1252", "replace"))
    file += attribute(1, 0x69003, subject)
    for name, content in (attached or {}).items():
        file += attribute(2, 0x69002, bytes(14)) + attribute(2, 0x18010, name.encode() + b"\0")
        file += attribute(2, 0x6800F, content)
    return file


def ics(title, paragraphs):
    description = "\\n".join(paragraphs).replace(",", "\\,")
    return (
        f"BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nUID:unseen\r\nSUMMARY;LANGUAGE=en:{title}\r\n"
        f"DTSTART:20240305T100000Z\r\nDESCRIPTION:{description[:20]}\r\n {description[20:]}\r\n"
        "END:VEVENT\r\nEND:VCALENDAR\r\n"
    ).encode()


# By extension.
MAKERS = {
    **{one.__name__: one for one in (txt, md, mhtml, xml, rtf, doc, docx, pptx, odt, epub)},
    **{one.__name__: one for one in (xlsx, ppt, pdf, ps, eml, emlx, mbox, msg, ics)},
    "html": page,
    "dat": winmail,
}


def scan_of(line):
    """A PDF whose only page is a picture of that line."""
    import pypdfium2

    with pypdfium2.PdfDocument(pdf_of([typeset([(20, line)])])) as pdf:
        bitmap = pdf[0].render(3, crop=(0, 740, 275, 22), grayscale=True)
        picture = bitmap.stride, bitmap.height, bytes(bitmap.buffer).hex().encode()
    drawn = b"320 0 0 80 50 700 cm BI /W %d /H %d /CS /G /BPC 8 /F /AHx ID %s> EI"
    return pdf_of([drawn % picture])
