"""Pictures, which are left out unless the user asks for them to be read by OCR."""

import io
import re
from collections.abc import Iterator

from docgrove.importers import ocr
from docgrove.importers.clutter import PICTURES, Rule
from docgrove.importers.document import Document
from docgrove.importers.prose import prose
from docgrove.importers.source import Evidence, Format, Source, Unreadable

_SIGNATURE = re.compile(
    rb"(?P<png>\x89PNG\r\n)|(?P<jpg>\xff\xd8\xff)|(?P<tiff>II\*\0|MM\0\*)|(?P<gif>GIF8[79]a)"
    rb"|(?P<bmp>BM....\0\0\0\0)|(?P<webp>RIFF....WEBP)",
    re.DOTALL,
)


def recognises(source: Source) -> bool:
    return source.extension in PICTURES or _SIGNATURE.match(source.head) is not None


def read(source: Source) -> Iterator[Document]:
    if not source.options.images:
        raise Unreadable(Rule.PICTURE)
    kind = _SIGNATURE.match(source.head)
    if kind is None:
        raise Unreadable("unsupported kind of picture")
    [text] = ocr.read(map(_upright, [source.data()]), source.options)
    yield prose(str(kind.lastgroup), text)


def _upright(picture: bytes) -> bytes:
    """A camera stores how it was held and leaves the pixels unturned. Tesseract ignores that."""
    from PIL import ExifTags, Image, ImageOps

    with Image.open(io.BytesIO(picture)) as image:
        # Tesseract does turn a TIFF, which may have many pages.
        if image.format == "TIFF" or image.getexif().get(ExifTags.Base.Orientation, 1) == 1:
            return picture
        turned = io.BytesIO()
        ImageOps.exif_transpose(image).convert("L").save(turned, "PPM")
        return turned.getvalue()


FORMAT = Format(Evidence.SHARED_SIGNATURE, recognises, read)
