"""Failures whose message is a plain sentence for the user."""


class DocgroveError(Exception):
    """It could not be done."""


class WrongCall(DocgroveError):
    """The request makes no sense, such as an unknown method or a setting out of range."""


class AccountError(DocgroveError):
    """A mail account cannot be used now."""


class ServerUnreachable(AccountError):
    """Most often, this computer is offline."""


class PasswordWanted(AccountError):
    """There is none for the account, or its server did not accept it."""


class Cancelled(DocgroveError):
    """The user stopped it. What was finished by then is kept."""

    def __init__(self, message: str = "Cancelled.") -> None:
        super().__init__(message)


class LibraryDamaged(DocgroveError):
    """The database cannot be read, and the next sync will build it again."""

    def __init__(
        self,
        message: str = "The library's database is damaged. "
        "Sync builds it again from your files, and keeps your edits.",
    ) -> None:
        super().__init__(message)
