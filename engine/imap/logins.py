"""How this user logs in to an account. None of it is kept in a library.

A login is saved for one library's folder. So a library from elsewhere runs nothing, reaches no
server, and is given none of this user's mail, until they add the account to it.
"""

import json
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from docgrove.engine.imap.addresses import Account
from docgrove.engine.records import Login
from docgrove.engine.runtime.errors import AccountError, PasswordWanted
from docgrove.engine.store import folder as folders

_SERVICE = "Docgrove"
# Long enough to type a passphrase for it.
_COMMAND_SECONDS = 120
_MICROSOFT = re.compile(
    r"(?:.*\.)?(?:(?:outlook|hotmail)(?:\.com?)?\.[a-z]{2,3}|(?:live|msn|office|office365)\.com)\.?"
)
_GOOGLE = re.compile(r"(?:.*\.)?(?:gmail|googlemail)\.com\.?")
_OAUTH_ONLY = (
    "Outlook.com and Microsoft 365 take only OAuth, which Docgrove does not have. Add an export "
    "(.pst) instead, or the local copy that a mail program such as Thunderbird keeps."
)
_APP_PASSWORD = (
    "Gmail takes an app password, not your usual one. "
    "Make one at myaccount.google.com/apppasswords."
)

# By library, then by URL: the password command and the certificate file.
_Saved = dict[str, dict[str, dict[str, str | None]]]


def refusal(host: str) -> str:
    """Why no password can work on that server, if that is known."""
    return _OAUTH_ONLY if _MICROSOFT.fullmatch(host) else ""


def advice(host: str) -> str:
    return _APP_PASSWORD if _GOOGLE.fullmatch(host) else ""


def saved(library: Path, account: Account) -> Login | None:
    entry = _read().get(str(library), {}).get(account.url)
    return Login(None, entry["password_command"], entry["ca_file"]) if entry else None


def save(library: Path, account: Account, login: Login) -> None:
    if login.password:
        import keyring

        try:
            keyring.set_password(_SERVICE, account.url, login.password)
        except keyring.errors.KeyringError as error:
            raise AccountError(
                "The system's keyring is missing or locked, so the password cannot be kept. "
                "Unlock it, or give a command that prints the password."
            ) from error
    with _editing() as logins:
        entry = {"password_command": login.password_command, "ca_file": login.ca_file}
        logins.setdefault(str(library), {})[account.url] = entry


def forget(library: Path, account: Account) -> None:
    """The password stays in the keyring while another library needs it."""
    if not saved(library, account):
        return
    import keyring

    with _editing() as logins:
        del logins[str(library)][account.url]
        if not any(account.url in accounts for accounts in logins.values()):
            with suppress(keyring.errors.KeyringError):
                keyring.delete_password(_SERVICE, account.url)


def password(account: Account, login: Login) -> str:
    if login.password:
        return login.password
    if login.password_command:
        return _printed_by(login.password_command, account)
    import keyring

    with suppress(keyring.errors.KeyringError):
        if kept := keyring.get_password(_SERVICE, account.url):
            return kept
    raise PasswordWanted(
        f"The system's keyring has no password for {account.url}. Add the account with its "
        "password, or with a command that prints it (--password-command). "
        f"{advice(account.host)}".strip()
    )


def _printed_by(command: str, account: Account) -> str:
    """Its first line, as `pass` prints more. No message quotes the command or its output."""
    failed = f"The password command for {account.url}"
    try:
        done = subprocess.run(
            command,
            shell=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            timeout=_COMMAND_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise AccountError(f"{failed} did not finish in {_COMMAND_SECONDS} seconds.") from None
    if done.returncode:
        raise AccountError(f"{failed} failed, with exit status {done.returncode}.")
    if not (lines := done.stdout.splitlines()) or not lines[0]:
        raise AccountError(f"{failed} printed no password.")
    return lines[0].decode("utf-8-sig", "replace")


def _file() -> Path:
    return platformdirs.user_config_path("docgrove", False) / "accounts.json"


def _read() -> _Saved:
    try:
        return json.loads(_file().read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise AccountError(
            f"{_file()} is damaged. Delete it, and add your mail accounts again."
        ) from error


@contextmanager
def _editing() -> Iterator[_Saved]:
    path = _file()
    path.parent.mkdir(parents=True, exist_ok=True)
    with folders.turn(path.parent, path.stem):
        logins = _read()
        yield logins
        draft = path.with_suffix(".tmp")
        draft.touch(0o600)
        with draft.open("wb") as file:
            in_use = {library: accounts for library, accounts in logins.items() if accounts}
            file.write(json.dumps(in_use, indent=2).encode())
            folders.flush(file)
        folders.replace(draft, path)
