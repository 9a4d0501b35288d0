"""Asks for a mail account, and stays open until its server has let the user in."""

from urllib.parse import quote

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from docgrove.engine.imap import logins
from docgrove.engine.imap.addresses import parse_url
from docgrove.engine.records import Login
from docgrove.engine.runtime.errors import DocgroveError
from docgrove.gui.dialogs.files import choose_file
from docgrove.gui.dialogs.frame import Dialog, form
from docgrove.gui.widgets import Link, button, framed, label, row

_PROMISE = (
    "Docgrove keeps a copy of the mail, so that you can search it offline. Nothing is marked as "
    "read, and nothing moves until you file it."
)
_KEYRING = "It is kept in the system's keyring."


class AccountDialog(Dialog):
    # With the account's URL and a Login.
    login_wanted = Signal(str, object)

    def __init__(self, parent: QWidget, url: str = "") -> None:
        """With a `url`, it is for an account that the library has already."""
        title, verb = ("Sign in again", "Sign in") if url else ("Add a mail account", "Add")
        super().__init__(parent, title, verb, width=520)
        self._waiting = False
        self.user = QLineEdit(placeholderText="ana@example.org")
        self.server = QLineEdit(placeholderText="imap.example.org")
        self.password = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.command = QLineEdit(placeholderText="One that prints the password")
        self.ca_file = QLineEdit(placeholderText="For a server of your own")
        self.advice = label(_KEYRING, "small", wrap=True)
        choose = button("Choose…", self._choose_certificate)
        certificate = framed(row(self.ca_file, choose))
        certificate.setFocusProxy(self.ca_file)
        self._fields = form(
            {"&User name": self.user, "IMAP &server": self.server, "&Password": self.password}
        )
        self._fields.addRow("", self.advice)
        self._rare = {"Or a &command": self.command, "Certificate &file": certificate}
        for caption, field in self._rare.items():
            self._fields.addRow(caption, field)
            self._fields.setRowVisible(field, False)
        self.more = Link("More options", self._show_more)
        self.fill(label(_PROMISE, "muted", wrap=True), self._fields, row(self.more, None))

        if url:
            self.user.setText(parse_url(url)[0].user)
            self.server.setText(url.rpartition("@")[2])
            self.server.setModified(True)
            self.password.setFocus()
        self.user.textEdited.connect(self._guess_server)
        for line in (self.user, self.server, self.password, self.command):
            line.textChanged.connect(self._check)
        self._check()

    def accept(self) -> None:
        url = f"imaps://{quote(self.user.text().strip(), safe='')}@{self._host_and_port()}"
        command = self.command.text().strip() or None
        password = None if command else self.password.text() or None
        login = Login(password, command, self.ca_file.text().strip() or None)
        try:
            parse_url(url)
        except DocgroveError:
            self.complain(
                "Give the server's name, with any port after a colon: imap.example.org:993"
            )
            return
        self._waiting = True
        self._check()
        self.login_wanted.emit(url, login)

    def let_in(self) -> None:
        super().accept()

    def refuse(self, sentence: str) -> None:
        self._waiting = False
        self._check()
        self.complain(sentence)

    def _host_and_port(self) -> str:
        return self.server.text().strip().lower().removeprefix("imaps://").rstrip("/")

    def _guess_server(self, user: str) -> None:
        if not self.server.isModified():
            domain = user.partition("@")[2].strip()
            self.server.setText(domain and f"imap.{domain}")

    def _check(self) -> None:
        host = self._host_and_port().partition(":")[0]
        self.advice.setText(logins.advice(host) or _KEYRING)
        self.complain(logins.refusal(host))
        self.password.setEnabled(not self.command.text().strip())
        is_complete = host and self.user.text().strip()
        self.proceed.setEnabled(bool(is_complete) and not (self._waiting or logins.refusal(host)))

    def _show_more(self) -> None:
        self.more.hide()
        for field in self._rare.values():
            self._fields.setRowVisible(field, True)
        self.command.setFocus()

    def _choose_certificate(self) -> None:
        kinds = "Certificates (*.pem *.crt *.cer);;All files (*)"
        choose_file(self, "Certificate file", kinds, lambda path: self.ca_file.setText(str(path)))
