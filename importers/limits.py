"""How much one file may ask of a reader. Each limit is above what people really bring."""

MB = 1 << 20

# One document, message or archive member, which is held in memory while it is read.
DOCUMENT_BYTES = 512 * MB
# Text, or the markup that holds it, costs many times its size to parse and index.
TEXT_BYTES = 128 * MB
# Of one document, and the length of its different words together. The rest is listed as not read.
# The longest books stay well below both, but a dump of a database does not.
WORDS = 6_000_000
VOCABULARY_CHARACTERS = 4_000_000
# All that comes out of one file, at every level of packing. A file larger than a hundredth of
# this may unpack to UNPACKED_RATIO times its size.
UNPACKED_BYTES = 1024 * MB
UNPACKED_RATIO = 100
# Archives in archives, and messages attached to messages.
NESTING = 16
# Multiparts inside one message, and groups inside an RTF file.
MIME_NESTING = 64
RTF_NESTING = 10_000

# Whoever runs a reader ends it after this long: for a file or a message, and for a scan.
SECONDS_PER_FILE = 120
SECONDS_PER_SCAN = 3600
# A PostScript file is a program, and may never end.
SECONDS_PER_POSTSCRIPT = 60
POSTSCRIPT_BYTES = 1024 * MB
SECONDS_PER_SCANNED_PAGE = 120
# A scanned page is drawn at 300 dpi, or less if it would have more pixels than this.
SCAN_PIXELS = 40_000_000


def unpacked_bytes(size: int) -> int:
    return max(UNPACKED_BYTES, size * UNPACKED_RATIO)
