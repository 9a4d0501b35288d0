"""Names of files and folders that nobody thinks of as their documents."""

import re

from docgrove.importers.document import Options

_FOLDERS = frozenset(
    {"__macosx", "__pycache__", "$recycle.bin", "node_modules", "system volume information"}
)
_SYSTEM_FILES = frozenset({".ds_store", ".directory", "desktop.ini", "thumbs.db", "ehthumbs.db"})
_FILES = frozenset(
    {*_SYSTEM_FILES, "icon\r"}
    # What mail programs and servers keep beside the mail.
    | {"msgfilterrules.dat", "popstate.dat", "filterlog.html", "table_of_contents"}
    | {"maildirfolder", "maildirsize", "courierimapuiddb", "info.plist"}
)
_BEGINNINGS = (".", "~$", "dovecot-uid", "dovecot-keywords", "dovecot.index", "dovecot.list.")
_ENDINGS = ("~", ".tmp", ".part", ".crdownload", ".msf", ".cmeta", ".lnk", ".pyc")
# Browsers name the folder beside a saved page in the user's language.
PAGE_FOLDER = re.compile(
    r"(.+)[_.-](?:files?|dateien|fichiers|archivos|arquivos|ficheiros|bestanden|pliki|filer)",
    re.IGNORECASE,
)
PICTURES = frozenset(
    {"avif", "bmp", "cr2", "dng", "emf", "gif", "heic", "heif", "ico", "jpeg", "jpg", "nef"}
    | {"png", "psd", "svg", "tif", "tiff", "webp", "wmf"}
)
_SPAM_OR_TRASH = re.compile(
    r"(?:spam|junk|junk e?-?mail|bulk mail|trash|bin|deleted (?:items|messages)"
    r"|papierkorb|gelöschte (?:elemente|objekte)|corbeille|éléments supprimés"
    r"|(?:courrier )?indésirables?|papelera|elementos eliminados|correo no deseado|cestino"
    r"|posta (?:eliminata|indesiderata)|prullenbak|verwijderde items|ongewenste e-mail"
    r"|lixeira|lixo|kosz|papperskorgen|skräppost|корзина|спам|удаленные"
    r"|ゴミ箱|迷惑メール|垃圾邮件|已删除邮件)(?:\.mbox|\.sbd)?",
    re.IGNORECASE,
)


def is_clutter_folder(name: str) -> bool:
    return name.startswith(".") or name.lower() in _FOLDERS


def is_left_by_the_system(name: str) -> bool:
    """Whether a file manager leaves it in any folder that it shows, even an empty one."""
    return name.lower() in _SYSTEM_FILES


def is_wanted_file(name: str, options: Options) -> bool:
    name = name.lower()
    if name.startswith(_BEGINNINGS) or name.endswith(_ENDINGS) or name in _FILES:
        return False
    return options.images or "." not in name or name.rpartition(".")[2] not in PICTURES


def is_wanted_member(path: str, options: Options) -> bool:
    """Whether a file in an archive would be read if it were on the disk."""
    *folders, name = path.replace("\\", "/").split("/")
    if len(folders) > 1 and folders[-1] in ("cur", "new"):
        if not is_wanted_maildir(folders[-2], options):
            return False
        del folders[-2:]
    if name.endswith((".css", ".js", ".download")) and any(map(PAGE_FOLDER.fullmatch, folders)):
        return False
    in_clutter = any(is_clutter_folder(folder) for folder in folders if folder.strip("."))
    return not in_clutter and is_wanted_file(name, options)


def is_wanted_maildir(name: str, options: Options) -> bool:
    # Maildir++ names its folders ".Sent" and ".Archive.2020".
    return options.spam_and_trash or not any(map(is_spam_or_trash, name.split(".")))


def is_spam_or_trash(mail_folder: str) -> bool:
    return _SPAM_OR_TRASH.fullmatch(mail_folder) is not None
