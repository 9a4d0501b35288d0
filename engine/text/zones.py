"""The parts of a document that a token can come from."""

from enum import IntEnum


class Zone(IntEnum):
    # What groups are made from.
    HEADING = 0
    OWN = 1
    # With OWN, and in order, the whole text: quotes, signatures, addresses, reference lists.
    ASIDE = 2
    # For search alone.
    TITLE = 3
    AUTHORS = 4
    RECIPIENTS = 5
    FILE_NAME = 6


GROUPING_ZONES = (Zone.HEADING, Zone.OWN)

# Stands for punctuation and paragraph ends, which no phrase of a label may cross.
BREAK = 0

# A stored token is its word's id, with its zone in the bits above.
ZONE_SHIFT = 29
WORD_MASK = (1 << ZONE_SHIFT) - 1
