"""Python before 3.11.5 misreads possessive quantifiers and atomic groups, and Debian 12 has it."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
ESCAPE_OR_CLASS = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]")
UNSAFE = re.compile(r"[*+?]\+|\{[\d,]+\}\+|\(\?>")


def unsafe_patterns(code):
    """Patterns are built from pieces, so every string but a docstring is looked at."""
    nodes = list(ast.walk(ast.parse(code)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    strings = (
        node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings
    )
    return [one for one in strings if isinstance(one, str | bytes) and is_unsafe(one)]


def is_unsafe(pattern):
    text = pattern.decode("latin-1") if isinstance(pattern, bytes) else pattern
    return UNSAFE.search(ESCAPE_OR_CLASS.sub("x", text))


@pytest.mark.parametrize("code", [r'p = r"\s*+"', 'p = rb"(?>a)"', 'p = rf"{a}{{2,}}+"'])
def test_such_a_pattern_is_noticed(code):
    assert unsafe_patterns(code)


def test_the_source_has_none():
    files = (
        file
        for name in ("cli", "engine", "gui", "importers")
        for file in (ROOT / name).rglob("*.py")
    )
    sources = (file.read_text(encoding="utf-8") for file in files)
    assert [one for code in sources if "import re\n" in code for one in unsafe_patterns(code)] == []
