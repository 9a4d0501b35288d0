"""A real Dovecot on a loopback port, and a relay that watches or cuts a connection to it."""

import grp
import itertools
import os
import pwd
import re
import shutil
import socket
import ssl
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import trustme
from imapclient import IMAPClient

from docgrove.engine.imap.addresses import shown
from docgrove.engine.records import Login, Source
from tests.writing import message, prose

HOST = "127.0.0.1"
PASSWORD = "sésame-ouvre-toi"
PROGRAM = shutil.which("dovecot", path=f"{os.environ.get('PATH', '')}:/usr/sbin:/usr/local/sbin")

_SETTINGS = """
protocols = imap
listen = {host}
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
default_internal_user = {user}
default_login_user = {user}
default_internal_group = {group}
first_valid_uid = 1
first_valid_gid = 0
ssl = required
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.pem
auth_failure_delay = 0
mail_fsync = never
mail_location = maildir:{folder}/mail/%u
passdb {{
  driver = static
  args = password={password} nodelay=y
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/mail/%u
}}
namespace inbox {{
  inbox = yes
  prefix = {prefix}
  mailbox Unwanted {{
    special_use = \\Junk
  }}
  mailbox Posted {{
    special_use = \\Sent
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  service_count = 0
  inet_listener imap {{
    port = 0
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
imap_capability = {capabilities}
"""


def why_not():
    """The reason why no Dovecot can be started here, if there is one."""
    if not PROGRAM:
        return "Dovecot is not installed (Debian: dovecot-imapd)"
    version = subprocess.run([PROGRAM, "--version"], capture_output=True, text=True).stdout
    return None if version.startswith("2.3") else "these settings are for Dovecot 2.3"


class Dovecot:
    """Any user name is an account. It runs as the caller or, for root, as nobody."""

    def __init__(self, capabilities="", prefix=""):
        self._user = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")
        # Not under pytest's own folder, which nobody else may enter.
        self.folder = Path(tempfile.mkdtemp(prefix="dovecot-"))
        self.ca_file = str(self.folder / "ca.pem")
        self.authority = authority = trustme.CA()
        authority.cert_pem.write_to_path(self.ca_file)
        certificate = authority.issue_cert(HOST).private_key_and_cert_chain_pem
        certificate.write_to_path(self.folder / "server.pem")
        with socket.create_server((HOST, 0)) as free:
            self.port = free.getsockname()[1]
        settings = _SETTINGS.format(
            host=HOST,
            port=self.port,
            folder=self.folder,
            user=self._user.pw_name,
            group=grp.getgrgid(self._user.pw_gid).gr_name,
            password=PASSWORD,
            prefix=prefix,
            capabilities=capabilities,
        )
        (self.folder / "dovecot.conf").write_text(settings, encoding="utf-8")
        self.hand_over(self.folder)
        self._numbers = itertools.count(1)
        self._start()

    def account(self):
        return MailAccount(self, f"user{next(self._numbers)}@example.org")

    def hand_over(self, folder):
        for path in (folder, *folder.rglob("*")):
            os.chown(path, self._user.pw_uid, self._user.pw_gid)

    def close(self):
        self._process.terminate()
        self._process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _start(self):
        ids = {"user": self._user.pw_uid, "group": self._user.pw_gid, "extra_groups": []}
        self._process = subprocess.Popen(
            [PROGRAM, "-F", "-c", self.folder / "dovecot.conf"], **({} if os.getuid() else ids)
        )
        while self._process.poll() is None:
            with suppress(OSError), socket.create_connection((HOST, self.port)):
                return
            time.sleep(0.02)
        raise RuntimeError("Dovecot did not start")


class MailAccount:
    """An account as its user's other mail program sees it. Docgrove comes through the relay."""

    def __init__(self, server, user):
        self.server = server
        self.user = user
        self.relay = Relay(server)
        self.url = f"imaps://{user}@{HOST}:{self.relay.port}"

    @contextmanager
    def client(self, folder=None):
        context = ssl.create_default_context(cafile=self.server.ca_file)
        with IMAPClient(HOST, self.server.port, ssl_context=context) as client:
            client.plain_login(self.user, PASSWORD)
            if folder:
                client.select_folder(folder)
            yield client

    def deliver(self, folders):
        """By folder: messages, each as bytes or as bytes and flags."""
        with self.client() as client:
            for folder, messages in folders.items():
                if not client.folder_exists(folder):
                    client.create_folder(folder)
                for one in messages:
                    content, *flags = one if isinstance(one, tuple) else (one,)
                    client.append(folder, content, flags)

    def contents(self):
        """By folder that has any: the bytes, flags and time of arrival of each message."""
        found = {}
        with self.client() as client:
            for attributes, _, folder in client.list_folders():
                if b"\\Noselect" not in attributes:
                    client.select_folder(folder, readonly=True)
                    told = client.fetch(client.search(), ["BODY.PEEK[]", "FLAGS", "INTERNALDATE"])
                    found[folder] = sorted(
                        (
                            one[b"BODY[]"],
                            sorted({*one[b"FLAGS"]} - {b"\\Recent"}),
                            one[b"INTERNALDATE"],
                        )
                        for one in told.values()
                    )
        return {folder: messages for folder, messages in found.items() if messages}


class Relay:
    """Notes each command, less its tag. `on_command` sees it before and after the server has."""

    def __init__(self, server):
        self._server = server
        self._listener = socket.create_server((HOST, 0))
        self.port = self._listener.getsockname()[1]
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(server.folder / "server.pem")
        self.connections = 0
        self.commands = []
        # Called with a command and whether the server has answered. True cuts the connection.
        self.on_command = lambda command, answered: False
        threading.Thread(target=self._serve, daemon=True).start()

    def cut_at(self, pattern, *, answered, then=lambda: None):
        """Once, so that the client never hears whether that command was carried out."""

        def once(command, was_answered):
            if due := was_answered == answered and re.match(pattern, command):
                self.on_command = lambda *_: False
                then()
            return due

        self.on_command = once

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _serve(self):
        outward = ssl.create_default_context(cafile=self._server.ca_file)
        while self._listener.fileno() >= 0:
            with suppress(OSError):
                caller, _ = self._listener.accept()
                self.connections += 1
                with (
                    self.tls.wrap_socket(caller, server_side=True) as client,
                    socket.create_connection((HOST, self._server.port)) as plain,
                    outward.wrap_socket(plain, server_hostname=HOST) as server,
                ):
                    self._pass_on(client, server)

    def _pass_on(self, client, server):
        questions, answers = client.makefile("rb"), server.makefile("rb")
        client.sendall(answers.readline())
        with questions, answers:
            for line in questions:
                tag, _, command = line.decode().strip().partition(" ")
                self.commands.append(command)
                if self.on_command(command, False):
                    return
                server.sendall(line)
                answer = []
                while not (answer and answer[-1].startswith(f"{tag} ".encode())):
                    if not (line := answers.readline()):
                        return
                    if line.startswith(b"+"):
                        client.sendall(line)
                        server.sendall(questions.readline())
                        continue
                    answer.append(line)
                    if literal := re.search(rb"\{(\d+)\}\r\n$", line):
                        answer[-1] += answers.read(int(literal[1]))
                if self.on_command(command, True):
                    return
                client.sendall(b"".join(answer))


def letter(subject, number):
    """A message on one of the subjects in `tests.writing`, as a server stores it."""
    text = message(f"{subject} {number}", prose(subject, number), f"{subject}{number}")
    return text.replace("\n", "\r\n").encode()


def add_account(library, account, **options):
    library.sign_in(account.url, Login(PASSWORD, ca_file=account.server.ca_file))
    return library.add(Source(account.url, **options))


def places(library):
    """By title: each document's id and the URL of its folder."""
    entries = library.entries(library.tree().members())
    return {one.title: (one.id, shown(one.path).partition("/;")[0]) for one in entries}


def traces(folder, text):
    """The files under it that hold the text, or have it in their path."""
    # If this process opened and closed a database, it would lose its locks on it.
    found = subprocess.run(["grep", "-rlF", "--", text, folder], capture_output=True, text=True)
    return found.stdout.splitlines() + [path for path in folder.rglob("*") if text in path.name]
