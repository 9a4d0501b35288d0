"""Parses XML without the network or outside entities, and finds things in it by local name."""

from typing import TYPE_CHECKING

from docgrove.importers.source import DAMAGED, Unreadable

if TYPE_CHECKING:
    from lxml.etree import _Element


def parse_xml(data: bytes) -> "_Element":
    from lxml import etree

    parser = etree.XMLParser(
        recover=True,
        huge_tree=True,
        no_network=True,
        resolve_entities="internal",
        remove_comments=True,
        remove_pis=True,
    )
    root = etree.fromstring(data, parser)
    if any(
        error.type_name in ("ERR_RESOURCE_LIMIT", "ERR_ENTITY_LOOP") for error in parser.error_log
    ):
        raise Unreadable("over the limit on nesting or entities in XML")
    if root is None:
        raise Unreadable(DAMAGED)
    return root


def local_name(element: "_Element") -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def texts(root: "_Element", name: str) -> tuple[str, ...]:
    found = ("".join(element.itertext()).strip() for element in root.iter(f"{{*}}{name}"))
    return tuple(filter(None, found))


def first_text(root: "_Element", *names: str) -> str:
    """The text of the first element of the first of these names that has any."""
    return next((text for name in names for text in texts(root, name)), "")
