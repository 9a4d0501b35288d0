"""Telling a title from what is not one."""

import re

_FIRST_LINE = re.compile(r"[\s=*#_~-]*(\S.*)\n?(.*)")
_LONGEST_TITLE = 150
_GREETING = re.compile(r"(?:dear|hi|hello|hallo|liebe[rs]?|cher|chère)\b.*[,!:]$", re.IGNORECASE)


def first_line_title(text: str) -> str:
    """The first line, if it is short and does not run on into the second."""
    match = _FIRST_LINE.match(text, 0, 2000)
    if match is None:
        return ""
    line, following = match[1].rstrip(" \t=*#_~-"), match[2].lstrip()
    runs_on = line.endswith((",", ";")) or (following[:1].islower() and len(line) > 50)
    if runs_on or len(line) > _LONGEST_TITLE or _GREETING.match(line):
        return ""
    return line if any(map(str.isalpha, line)) else ""
