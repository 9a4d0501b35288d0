import io

import pypdfium2
import pytest
from PIL import ExifTags, Image

from docgrove.importers import ocr, programs
from docgrove.importers.document import Options
from tests.importers.making import pdf_of, typeset
from tests.importers.promises import needs, words

MANY = "afr ara chi_sim deu ell eng fra ita jpn nld osd pol por rus spa swe tur ukr"


@needs("tesseract")
@pytest.mark.parametrize(("orientation", "angle"), [(3, 180), (6, 90), (8, 270)])
def test_a_photo_is_turned_as_the_camera_was_held(read_one, orientation, angle):
    with pypdfium2.PdfDocument(pdf_of([typeset([(20, "Seed list")])])) as pdf:
        upright = pdf[0].render(3, crop=(0, 740, 400, 22)).to_pil()
    exif, photo = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = orientation
    upright.rotate(angle, expand=True).save(photo, "JPEG", exif=exif)
    assert words(read_one("a.jpg", photo.getvalue(), ocr=True, images=True).text) == "Seed list"


@pytest.mark.parametrize(
    ("installed", "user", "script", "trial", "expected"),
    [
        ("deu eng osd", "C", "Latin", "", {"deu", "eng"}),
        (MANY, "en_GB.UTF-8", "Latin", "to nie jest tak ale jak dla nas oraz", {"pol", "eng"}),
        (MANY, "sv_SE.UTF-8", "Latin", "12 34", {"swe", "eng"}),
        (MANY, "en_GB.UTF-8", "Greek", "", {"ell", "eng"}),
        (MANY, "en_GB.UTF-8", "Cyrillic", "", {"rus", "ukr"}),
    ],
)
def test_languages_follow_the_page_and_the_user(
    monkeypatch, installed, user, script, trial, expected
):
    """Tesseract is stood in for, since few machines have so many languages."""
    asked = []

    def tesseract(command, given, seconds):
        asked.append(command[-1])
        answers = {
            "--list-langs": "\n".join(["List", *installed.split()]),
            "0": f"Script: {script}\n",
        }
        return answers.get(command[-1], trial).encode()

    monkeypatch.setenv("LC_ALL", user)
    monkeypatch.setattr(programs, "find", str)
    monkeypatch.setattr(programs, "run", tesseract)
    ocr.read([b"picture"], Options(ocr=True))
    languages = asked[-1].split("+")
    assert expected <= set(languages) and len(languages) <= 5
