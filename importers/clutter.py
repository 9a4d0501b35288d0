"""The rules that leave files and folders out by name and place, on a disk or in an archive."""

import fnmatch
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Set
from enum import StrEnum
from functools import cache

from docgrove.importers.document import Options

# In an export, it lists the files that the export wrote. Empty, or in an export of mail, whose
# files mail programs change, it stands for its whole folder.
MARKER = ".docgrove"


class Rule(StrEnum):
    """Why something is left out. A rule stands where a skip has its reason, and is stored."""

    SECRET = "secret"
    HIDDEN = "hidden"
    SYSTEM = "system file"
    TEMPORARY = "temporary file"
    DEPENDENCIES = "software dependencies"
    MAIL_PROGRAM = "mail program's own file"
    SPAM_OR_TRASH = "spam or trash"
    PICTURE = "picture"
    PAGE_FILES = "part of a saved page"
    EMPTY = "empty"
    LINK = "link"
    LINK_OUTSIDE = "link that leads outside"
    EXPORT = "made by Docgrove"
    PATTERN = "your pattern"
    REMOVED = "removed by you"


RULES = frozenset(Rule)

_SYSTEM_FILES = frozenset(
    {".ds_store", ".directory", ".localized", "desktop.ini", "thumbs.db", "ehthumbs.db", "icon\r"}
)
_FILES = re.compile(
    r"(?P<SYSTEM>\._.*|ntuser\.(?:dat.*|ini))"
    r"|(?P<TEMPORARY>(?:~\$|\.~lock\.|\.#).*|.*(?:~|\.(?:tmp|part|crdownload|swp)))"
    r"|(?P<LINK>.*\.lnk)|(?P<DEPENDENCIES>.*\.pyc|pyvenv\.cfg)"
    r"|(?P<MAIL_PROGRAM>.*\.(?:msf|cmeta|ibex\.index(?:\.data)?|ev-summary(?:-meta)?)"
    r"|(?:msgfilterrules|popstate|hostinfo|panacea|virtualfolders)\.dat|(?:filter|junk)log\.html"
    r"|table_of_contents|info\.plist|folder(?:cache|tree)\.json"
    r"|maildir(?:folder|size)|courierimap\w+|dovecot(?:-uid|-keywords|\.(?:index|list|mailbox)).*)"
)
_FOLDERS = re.compile(
    r"(?P<SYSTEM>__macosx|\$recycle\.bin|system volume information|lost\+found|@eadir)"
    r"|(?P<DEPENDENCIES>__pycache__|__pypackages__|node_modules|bower_components|jspm_packages"
    r"|(?:site|dist)-packages|.*\.(?:dist|egg)-info)"
    r"|(?P<MAIL_PROGRAM>.*\.mozmsgs|courierimap\w+)"
)
# Names that people use too. Each has its rule only with one of these in it, or beside it.
_BY_CHILDREN = {
    "appdata": (Rule.SYSTEM, {"local", "locallow", "roaming"}),
    "library": (Rule.SYSTEM, {"application support", "caches", "group containers", "keychains"}),
    "maildata": (Rule.MAIL_PROGRAM, {"envelope index", "signatures"}),
}
_BY_SIBLINGS = {
    **dict.fromkeys(
        ("bin", "etc", "include", "lib", "lib64", "scripts", "share"),
        (Rule.DEPENDENCIES, {"pyvenv.cfg"}),
    ),
    "vendor": (Rule.DEPENDENCIES, {"go.mod", "composer.json", "gemfile", "cargo.toml"}),
    "target": (Rule.DEPENDENCIES, {"cargo.toml", "pom.xml"}),
    "pods": (Rule.DEPENDENCIES, {"podfile"}),
    "deps": (Rule.DEPENDENCIES, {"mix.exs"}),
    "renv": (Rule.DEPENDENCIES, {"renv.lock"}),
    **dict.fromkeys(
        ("profiles.ini", "installs.ini", "crash reports"), (Rule.MAIL_PROGRAM, {"profiles.ini"})
    ),
}
# Thunderbird's profile, in which all but the mail is the program's own.
_PROFILE_SIGNS = frozenset({"mail", "imapmail", "key4.db", "abook.sqlite", "times.json"})
_PROFILE_MAIL = frozenset({"mail", "imapmail", "news"})
_DOCUMENT = re.compile(r".*\.(?:pdf|docx?|od[tsp]|rtf|pptx?|xlsx?|epub|eml|msg|mbox)")
# ".NET" and "...and so on" begin with a dot, but not in order to hide.
_TITLE = re.compile(r"\.[A-Z]{2,}(?![A-Za-z0-9])|\.\.\.|\..* .*\.(?:txt|md|html?)$")
# Browsers name the folder beside a saved page in the user's language.
_PAGE_FOLDER = re.compile(
    r"(.+)(?:[_.]files|-dateien|-filer|_(?:file|fichiers|ar[cq][hu]ivos|ficheiros|bestanden|pliki))"
)
_PAGE_PART = re.compile(r"[^.]*|.*\.(?:css|js|json|download|html?|php|woff2?|ttf)")
_MAILDIR_FOLDER = re.compile(r"([^/\\]+)[/\\](?:cur|new)$")
_MAILDIR_MESSAGE = re.compile(r"\d{9,}[._]|.*[:;!]2,")
_MODIFIED_UTF7 = re.compile(r"&([A-Za-z0-9+,]+)-")
PICTURES = frozenset(
    {"avif", "bmp", "cr2", "dng", "emf", "gif", "heic", "heif", "ico", "jpeg", "jpg", "nef"}
    | {"png", "psd", "svg", "tif", "tiff", "webp", "wmf"}
)
_SPAM_OR_TRASH = re.compile(
    r"(?:(?:inbox|\[g(?:oogle )?mail\])\.)?"
    r"(?:spam|junk|junk e?-?mail|bulk mail|trash|bin|deleted (?:items|messages)"
    r"|papierkorb|gelöschte (?:elemente|objekte)|corbeille|éléments supprimés"
    r"|(?:courrier )?indésirables?|papelera|elementos eliminados|correo no deseado|cestino"
    r"|posta (?:eliminata|indesiderata)|prullenbak|verwijderde items|ongewenste e-mail"
    r"|lixeira|lixo|kosz|papperskorgen|skräppost|корзина|спам|удал[её]нные"
    r"|itens exclu[ií]dos|papirkurv|roskakori|roskaposti|koš|çöp kutusu|휴지통|스팸함|废件箱"
    r"|ゴミ箱|迷惑メール|垃圾邮件|已删除邮件)(?:\.mbox|\.sbd)?",
    re.IGNORECASE,
)


def file_rule(name: str, folder: str, siblings: Set[str], options: Options) -> Rule | None:
    """The rule that leaves a file out, if any. `siblings` are the names beside it, lowercased."""
    lower = name.lower()
    if lower in _SYSTEM_FILES:
        return Rule.SYSTEM
    if found := _FILES.fullmatch(lower):
        return Rule[str(found.lastgroup)]
    if not options.images and _is_picture(lower):
        return Rule.PICTURE
    is_mailbox = lower.endswith(".mbox") or f"{lower}.msf" in siblings
    if is_mailbox and not options.spam_and_trash and is_spam_or_trash(name):
        return Rule.SPAM_OR_TRASH
    # A copy of a Maildir may lack the empty folders by which `folder_rule` knows one.
    maildir = _MAILDIR_MESSAGE.match(name) and _MAILDIR_FOLDER.search(folder)
    if maildir and not options.spam_and_trash and is_spam_or_trash_maildir(maildir[1]):
        return Rule.SPAM_OR_TRASH
    if _DOCUMENT.fullmatch(lower):
        return None
    if lower.endswith((".css", ".js", ".download")) and _PAGE_FOLDER.fullmatch(folder.lower()):
        return Rule.PAGE_FILES
    return _rule_by_place(name, siblings, frozenset())


def folder_rule(name: str, siblings: Set[str], children: Set[str], options: Options) -> Rule | None:
    """The rule that leaves a whole folder out, if any."""
    lower = name.lower()
    if found := _FOLDERS.fullmatch(lower):
        return Rule[str(found.lastgroup)]
    if not children.isdisjoint(("conda-meta", "cachedir.tag")):
        return Rule.DEPENDENCIES
    if "cur" in children and (name.startswith(".") or {"new", "tmp"} <= children):
        is_unwanted = not options.spam_and_trash and is_spam_or_trash_maildir(name)
        return Rule.SPAM_OR_TRASH if is_unwanted else None
    if lower.endswith((".sbd", ".mbox")) and not options.spam_and_trash and is_spam_or_trash(name):
        return Rule.SPAM_OR_TRASH
    if (
        (page := _PAGE_FOLDER.fullmatch(lower))
        and not siblings.isdisjoint((f"{page[1]}.html", f"{page[1]}.htm"))
        and all(_PAGE_PART.fullmatch(child) or _is_picture(child) for child in children)
        and any("." in child for child in children)
    ):
        return Rule.PAGE_FILES
    return _rule_by_place(name, siblings, children)


class ArchiveListing:
    """The folders of an archive, as far as its members have been seen."""

    def __init__(self, options: Options, paths: Iterable[str] = ()) -> None:
        self._options = options
        self._children = defaultdict[str, set[str]](set)
        self._rules: dict[tuple[str, int, int], Rule | None] = {}
        for path in paths:
            self._add(path)

    def left_out(self, path: str) -> tuple[Rule, str] | None:
        """The rule that leaves a member out, and the member or folder that it applies to."""
        *folders, name = self._add(path)
        parent = ""
        for folder in folders:
            siblings, children = self._children[parent], self._children[parent + folder + "/"]
            parent += folder + "/"
            state = parent, len(siblings), len(children)
            if state not in self._rules:
                self._rules[state] = folder_rule(folder, siblings, children, self._options)
            if rule := self._rules[state]:
                return rule, parent[:-1]
        rule = file_rule(name, parent[:-1], self._children[parent], self._options)
        return (rule, parent + name) if rule else None

    def _add(self, path: str) -> list[str]:
        names = [name for name in re.split(r"[/\\]", path) if name.strip(".")] or [""]
        parent = ""
        for name in names:
            self._children[parent].add(name.lower())
            parent += name + "/"
        return names


def matches(path: str, patterns: tuple[str, ...]) -> bool:
    """Whether a pattern fits, in any letter case, a name or a run of names in the path."""
    if not patterns:
        return False
    return bool(_compiled(patterns).search(unicodedata.normalize("NFC", path).replace("\\", "/")))


def page_folders(folder: str) -> dict[str, list[str]]:
    """The folders in it that are named as a saved page's, by that page's lowercased stem."""
    found = defaultdict(list)
    for name in os.listdir(folder):
        if (page := _PAGE_FOLDER.fullmatch(name.lower())) and os.path.isdir(f"{folder}/{name}"):
            found[page[1]].append(name)
    return found


def is_left_by_the_system(name: str) -> bool:
    """Whether a file manager leaves it in any folder that it shows, even an empty one."""
    return name.lower() in _SYSTEM_FILES


def imap_name(mail_folder: str) -> str:
    """Undoes IMAP's spelling of other letters than ASCII: RFC 3501, 5.1.3."""
    if "&" not in mail_folder:
        return mail_folder
    return _MODIFIED_UTF7.sub(
        lambda run: f"+{run[1].replace(',', '/')}-".encode().decode("utf-7", "replace"),
        mail_folder,
    ).replace("&-", "&")


def is_spam_or_trash(mail_folder: str) -> bool:
    name = unicodedata.normalize("NFC", imap_name(mail_folder))
    return _SPAM_OR_TRASH.fullmatch(name) is not None


def is_spam_or_trash_maildir(name: str) -> bool:
    # Maildir++ names its folders ".Sent" and ".Archive.2020".
    return any(map(is_spam_or_trash, name.split(".")))


def _rule_by_place(name: str, siblings: Set[str], children: Set[str]) -> Rule | None:
    lower = name.lower()
    for table, names in ((_BY_CHILDREN, children), (_BY_SIBLINGS, siblings)):
        if lower in table and not names.isdisjoint(table[lower][1]):
            return table[lower][0]
    if lower in ("subscriptions", "tmp") and {"cur", "new"} <= siblings:
        return Rule.MAIL_PROGRAM
    # Apple Mail keeps attachments by message number. They are read with their messages.
    is_beside_messages = lower == "attachments" and "messages" in siblings
    if is_beside_messages and _are_numbered({*siblings, *children} - {lower, "messages"}):
        return Rule.MAIL_PROGRAM
    if "prefs.js" in siblings and lower not in _PROFILE_MAIL and _PROFILE_SIGNS & siblings:
        return Rule.MAIL_PROGRAM
    return Rule.HIDDEN if name.startswith(".") and not _TITLE.match(name) else None


def _are_numbered(names: Set[str]) -> bool:
    return bool(names) and all(name.isdigit() or name in _SYSTEM_FILES for name in names)


def _is_picture(lower: str) -> bool:
    return "." in lower and lower.rpartition(".")[2] in PICTURES


@cache
def _compiled(patterns: tuple[str, ...]) -> re.Pattern[str]:
    globs = (unicodedata.normalize("NFC", pattern).replace("\\", "/") for pattern in patterns)
    # Without its anchor, so that a folder's pattern also fits what is in the folder.
    regexes = (fnmatch.translate(glob.removeprefix("./").strip("/"))[:-2] for glob in globs)
    return re.compile(f"(?:^|/)(?:{'|'.join(regexes)})(?:/|$)", re.IGNORECASE)
