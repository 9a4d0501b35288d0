"""Tells private keys, password exports and credentials files by their content.

A secret is known by its form and its values, so a text about passwords or keys is none.
"""

import csv
import re
from collections.abc import Iterator

from docgrove.importers.document import Span

# The part under which a private key inside a longer text is listed.
PASTED_KEY = "private key"

_OPENING = 8192
_SHORTEST_KEY = 50
_KEY_STORE = re.compile(
    rb"\x30(?:\x82..|\x81.|[\x20-\x80])\x02\x01(?:\x00[\x02\x30]|\x01\x04|\x03\x30)"  # DER, PKCS 12
    rb"|\x30.{2,6}\x30.{1,2}\x06.\x2a\x86\x48\x86\xf7\x0d\x01[\x05\x0c]"  # Encrypted PKCS 8
    rb"|(?:\x95..|\x94.|\xc5.{1,2})\x04....[\x01\x11\x13\x16]"  # OpenPGP
    rb"|\(\d\d:(?:protected-)?private-key|(?:Created: \w+\n)?Key: \((?:protected-)?private-key"
    rb"|\xfe\xed\xfe\xed|\xce\xce\xce\xce\0|\x03\xd9\xa2\x9a|kych\0|PWS3|GnomeKeyring\n|KWALLET\n",
    re.DOTALL,
)
# Lines of base 64, however they are quoted, escaped or indented.
_BASE64 = r"(?:(?:[\s>\"',]|\\[nr]){0,40}[A-Za-z0-9+/=]{16,})+(?:(?:\s|\\[nr])+[\w+/]*=+)?"
_PRIVATE_KEY = re.compile(
    r"BEGIN (?:[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?|OpenVPN Static key V1) ?-{4,5}"
    rf"(?:[\s>]{{1,40}}[A-Z][\w-]{{1,20}}: .{{0,200}}){{0,5}}(?P<pem>{_BASE64})"
    rf"|Private-Lines: \d+(?P<putty>{_BASE64})"
    r"|AGE-SECRET-KEY-1(?P<age>[0-9A-Z]{50,})"
)
_KEY_MARKERS = ("PRIVATE KEY", "Static key V1", "Private-Lines: ", "AGE-SECRET-KEY-1")
_ARMOUR = re.compile(r"-{4,5} ?(?:BEGIN|END) [\w ]{1,40}-{4,5}|(?:[A-Za-z0-9+/]{40,}\s*)+\S*")
# A key file has no more than this beside its keys and certificates.
_MOST_WORDS_BESIDE_KEY = 20

_PASSWORD = (
    r"pass(?:word|wd|phrase|wort)?|pwd|kennwort|mot de passe|contraseña|senha|wachtwoord|hasło"
    r"|lösenord|пароль|パスワード|密码"
)
_SECRET_NAME = re.compile(
    rf"(?:.*[\W_])?(?:{_PASSWORD}|psk|auth|totp)"
    r"|.*(?:password|secret|token|(?:api|access|secret|private|client|preshared)[ _-]?key(?:-data)?"
    r"|secret_key_base)|(?-i:[A-Z0-9_]+_KEY)",
    re.IGNORECASE,
)
_PASSWORD_COLUMN = re.compile(rf"(?:login[ _])?(?:{_PASSWORD})s?|secret access key", re.IGNORECASE)
_LOGIN_NAME = re.compile(
    r"user|login|account|site|url|e-?mail|name|title|host|service|key id|konto|usu[aá]rio|логин",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"(?-i:\$[A-Z_]+)|\$?\{.*\}|<.*>|%.*%|\[.*\]|[\w.]+\(.*\)|(.)\1*|.{0,2}|(?:your|enter)[ _-].*"
    rf"|(?:{_PASSWORD}):?|true|false|yes|none|null|required|optional|string",
    re.IGNORECASE,
)
_SETTING = re.compile(
    r"(?:export |set |- )?([\w./:@-]{1,80}?|\w{1,30}(?: \w+){1,2}) *(=|:(?= |$)) *(.*)"
)
_JSON_FIELD = re.compile(r'"([\w .-]{1,60})"\s*:\s*"([^"]*)"')
_XML_FIELD = re.compile(r"<([\w-]{1,60})(?: [^<>]{0,200})?>([^<\s]+)</")
_ADDRESS = re.compile(r"https?://\S+|[^\s@]+@\S+")
_WORDS = re.compile(r"[^\x00-@\[-~][^\W\d_A-Z]*:?|.*\s.*")
_URL_WITH_PASSWORD = re.compile(r"[\w+]{2,20}://[^\s:/@]*:[^\s/@$<{]+@\S+")
_EXPORT = re.compile(
    r"(?:<\?xml[^>]*>\s*)?<(?:KeePassFile|pwlist|!DOCTYPE KEEPASSX|RSAKeyValue>.*<D>)"
    r"|KeePass(?:XC)?\n.*\nPassword\n"  # The same, without its markup.
    r'|\{\s*"encrypted":\s*false,\s*"(?:folders|collections|items)"'  # Bitwarden
    r'|[{\[].*"(?:designation|type)":\s*"password"(?=[^{}]*"value":\s*"[^"])'  # 1Password, Enpass
    r'|[{\[].*"value":\s*"[^"]+"[^{}]{0,200}"designation":\s*"password"'
    r'|[{\[](?=.*"kty":).*"[dk]":\s*"[\w-]{20}'  # JSON Web Key
    r"|untrusted comment: [\w ]*secret key",
    re.DOTALL,
)
_NETRC = re.compile(r"(?:(?:machine|login|account|password) +\S+\s*|default\s+)+")
_CREDENTIALS_LINE = re.compile(
    rf"{_URL_WITH_PASSWORD.pattern}"  # Git
    r"|(?!\d+:)[\w.*-]+:(?:\d{4,5}|\*):[\w*-]+:[\w*@.-]+:\S+"  # PostgreSQL
    r"|[\w.-]+:(?:\$\w+\$|\{SHA\})\S+"  # htpasswd
)
_ENV_FILE = re.compile(r"(?:^|[./])env(?:rc)?(?:\.[\w-]+)?$", re.IGNORECASE)


def is_key_store(head: bytes) -> bool:
    """Whether a file starts as a binary private key or password database does."""
    return _KEY_STORE.match(head) is not None


def is_secret(name: str, text: str) -> bool:
    """Whether a file with this text is there to hold keys or passwords."""
    opening = text[:_OPENING].lstrip()
    if _EXPORT.match(opening):
        return True
    if any(private_keys(text)):
        opening = _ARMOUR.sub("", text).lstrip()[:_OPENING]
        is_alone = len(opening.split()) <= _MOST_WORDS_BESIDE_KEY
        if is_alone or opening.startswith(("PuTTY-", "Bag Attributes")):
            return True
    if opening.startswith(("{", "[", "<")):
        fields = (_XML_FIELD if opening[0] == "<" else _JSON_FIELD).findall(opening)
        # The translation of a login form has a field "password" too, but with words in it.
        if not any(_ADDRESS.fullmatch(value) for name, value in fields if _LOGIN_NAME.search(name)):
            fields = [(name, value) for name, value in fields if not _WORDS.fullmatch(value)]
        if any(_is_credential(name, value) for name, value in fields):
            return True
    lines = [line for line in map(str.strip, opening.splitlines()) if line and line[0] not in "#;"]
    return bool(lines) and (_is_password_table(lines) or _is_credentials_file(name, lines))


def pasted_key_in(part: str | None) -> str:
    """The name under which a key that was cut from that part's text is listed."""
    return f"{part}/{PASTED_KEY}" if part else PASTED_KEY


def private_keys(text: str) -> Iterator[Span]:
    """Where the text holds the body of a private key."""
    if any(marker in text for marker in _KEY_MARKERS):
        for key in _PRIVATE_KEY.finditer(text):
            start, end = key.span(str(key.lastgroup))
            if end - start >= _SHORTEST_KEY:
                yield start, end


def without_private_keys(text: str) -> str:
    """The text at the same length, so that offsets into it hold."""
    kept, position = [], 0
    for start, end in private_keys(text):
        kept += [text[position:start], " " * (end - start)]
        position = end
    return "".join([*kept, text[position:]])


def _is_credential(name: str, value: str) -> bool:
    if _URL_WITH_PASSWORD.match(value):
        return True
    if _PLACEHOLDER.fullmatch(value):
        return False
    if name.lower() in ("pass", "token", "auth"):  # Exams and linguists have these too.
        return _is_password(value)
    return _SECRET_NAME.fullmatch(name) is not None


def _is_password_table(lines: list[str]) -> bool:
    lines = lines[lines[0].startswith("sep=") :] or [""]
    delimiter = max(",;\t", key=lines[0].count)
    if delimiter not in lines[0]:
        return False
    header, *rows = csv.reader(lines[:50], delimiter=delimiter)
    if any(map(_LOGIN_NAME.search, header)):
        for column, cell in enumerate(header):
            if _PASSWORD_COLUMN.fullmatch(cell.strip()):
                values = [row[column].strip() for row in rows if column < len(row) <= len(header)]
                # A comma in prose is followed by a space.
                is_table = not cell.startswith(" ") or all(len(row) > column for row in rows)
                return is_table and not all(map(_PLACEHOLDER.fullmatch, values))
    # Keeper writes no header: folder, title, login, password, address.
    return all(
        len(row) > 5 and "@" in row[2] and _is_password(row[3]) and row[4].startswith("http")
        for row in (header, *rows[:1])
    )


def _is_password(value: str) -> bool:
    return re.fullmatch(r"(?=.*[a-zA-Z])(?=.*[\d!#$%&*])[^\s/]{6,}", value) is not None


def _is_credentials_file(name: str, lines: list[str]) -> bool:
    if all(map(_CREDENTIALS_LINE.fullmatch, lines)):
        return True
    if lines[0].startswith(("machine ", "default")) and _NETRC.fullmatch(" ".join(lines[:20])):
        return "password" in " ".join(lines)
    lines = [line for line in lines if not line.startswith(("[", "--", "=="))][:200]
    if not any(map(_SETTING.fullmatch, lines[:5])):
        return False
    settings = [found.groups() for line in lines if (found := _SETTING.fullmatch(line))]
    if len(settings) < 0.7 * len(lines):
        return False
    if _ENV_FILE.search(name) and any(sign == "=" for _, sign, _ in settings):
        return True
    # People write "Password: forgotten" in their notes, too.
    has_login = any(_LOGIN_NAME.search(key) for key, _, _ in settings)
    return any(
        _is_credential(key, value.partition(" #")[0].strip("\"' "))
        for key, sign, value in settings
        if (sign == "=" and (key.isupper() or " " not in value or value[0] in "\"'"))
        or (" " not in value and (has_login or not value.isalpha()))
    )
