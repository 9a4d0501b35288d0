"""All keys and passwords here are invented."""

import base64
import json
import random
from email.message import EmailMessage

import pytest

from docgrove.importers.clutter import Rule
from docgrove.importers.document import Document, Skip
from tests.importers import making
from tests.writing import prose

BODY = base64.encodebytes(random.Random(0).randbytes(400)).decode()


def pem(kind, headers=""):
    return f"-----BEGIN {kind}-----\n{headers}{BODY}-----END {kind}-----\n"


SECRETS = {
    "identity": pem("OPENSSH PRIVATE KEY"),
    "old.txt": pem("RSA PRIVATE KEY", "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n"),
    "chain.pem": pem("CERTIFICATE") * 40 + pem("EC PRIVATE KEY"),
    "me.asc": pem("PGP PRIVATE KEY BLOCK", "Version: 2\n\n").replace("\n", "\r\n"),
    "wide.key": pem("PRIVATE KEY").encode("utf-16"),
    "work.ppk": f"PuTTY-User-Key-File-3: ssh-rsa\nPublic-Lines: 8\n{BODY}Private-Lines: 8\n{BODY}",
    "age.txt": f"# created: 2024-01-01\nAGE-SECRET-KEY-1{'Q7' * 29}\n",
    "key.der": b"\x30\x82\x04\xa4\x02\x01\x00\x02\x82" + bytes(range(200)),
    "vault.kdbx": b"\x03\xd9\xa2\x9a\x67\xfb\x4b\xb5" + bytes(range(200)),
    "robot.json": json.dumps({"type": "service_account", "private_key": pem("PRIVATE KEY")}),
    "jwk.json": json.dumps({"kty": "OKP", "d": "nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZ"}),
    "firefox.csv": '"url","username","password","httpRealm"\n"https://a.example","jo","plum",\n',
    "safari.csv": "\ufeffTitle,URL,Username,Password,Notes\r\nShop,,jo,two words,\r\n",
    "bitwarden.csv": "folder,type,name,login_username,login_password\n,login,A,jo,plum\n",
    "excel.csv": "Konto;Benutzername;Passwort\nBank;jo;pflaume\n",
    "keeper.csv": "Home,Shop,jo@example.org,plum42!,https://a.example,\n",
    "aws.csv": "Access key ID,Secret access key\nAKIA0000,abc/def\n",
    "proton.json": json.dumps({"vaults": [{"content": {"password": "plum"}}]}, indent=2),
    "dashlane.json": json.dumps([{"login": "jo@example.org", "password": "Ripe plum"}]),
    "lastpass.csv": "url,username,password,totp\nhttps://a.example,jo,$plum(1),\n",
    "export.data": json.dumps({"fields": [{"value": "plum", "designation": "password"}]}),
    "keepass.xml": '<?xml version="1.0"?>\n<KeePassFile><Value>plum</Value></KeePassFile>',
    "sites.xml": '<?xml version="1.0"?><Server><Pass encoding="base64">cGx1bQ==</Pass></Server>',
    "kaspersky.txt": "Websites\n\nWebsite name: Shop\nLogin: jo\nPassword: plum\n\n---\n",
    "staging.env": "# Staging\nREGION=north\n",
    "deploy": "".join(f"NAME_{n} = {n}\n" for n in range(9)) + f"PWD=plum\nA={pem('PRIVATE KEY')}",
    "app.toml": '[mail]\npassword = "ripe plum"\n',
    "settings": "export STRIPE_KEY='sk_1234'\nDEBUG=1\n",
    "database.txt": "DATABASE_URL=postgres://jo:plum@db/shop\n",
    "credentials": "[default]\naws_access_key_id = AKIA0000\naws_secret_access_key = abc/def\n",
    "wg0.conf": "[Interface]\nAddress = 10.0.0.2/32\nPrivateKey = yAnz5TF+lXXJte14tji3=\n",
    "secrets.yml": "production:\n  user: shop\n  password: plum\n",
    "_netrc": "machine a.example\n  login jo\n  password plum\n",
    "pgpass.conf": "db.example:5432:*:jo:plum\n",
    "git-credentials": "https://jo:plum@a.example\n",
}
ORDINARY = {
    "policy.txt": "Password policy\n\nA password has 12 letters. Never share a private key.\n",
    "ssh.md": "# Keys\n\nIt starts with\n\n    -----BEGIN RSA PRIVATE KEY-----\n    ...\n",
    "setup.md": "# Setup\n\nPut this in your file:\n\nDB_PASSWORD=example1\n\nThen start it.\n",
    "login.txt": "Username, password, and a code\nYou need all three.\nAsk us, if in doubt.\n",
    "audit.csv": "user,password changed,password length\njo,2024-01-01,14\n",
    "systems.csv": "name,password\nMail,required\nWiki,no\n",
    "todo.txt": "Bank: call\nPassword: forgotten\nMilk: two\n",
    "results.txt": "Name: Jo\nPass: merit\nYear: 2020\n",
    "en.json": '{"user": "User", "password": "Password", "secret": "Secret"}',
    "ru.json": '{"password": "Пароль входа", "new_password": "Новый"}',
    "schema.json": '{"password": {"type": "string"}, "token": ""}',
    "app.ini": "[login]\npassword_length = 12\npassword =\ntoken = ${TOKEN}\n",
    "site.crt": pem("CERTIFICATE"),
    "form.html": '<html><p>Sign in</p><input type="password" value="x"></html>',
    "reset.eml": "From: a@example.org\nSubject: Welcome\n\nLogin: jo\nPassword: plum42\n",
}


@pytest.mark.parametrize("name", SECRETS)
def test_a_secret_is_left_out_by_its_content(read, name):
    assert read(name, SECRETS[name]) == [Skip(Rule.SECRET)]


@pytest.mark.parametrize("name", ORDINARY)
def test_a_document_that_speaks_of_secrets_is_read(read, name):
    assert list(map(type, read(name, ORDINARY[name]))) == [Document]


def test_secrets_are_left_out_of_archives_and_attachments(read):
    archive = making.zipped({"a/identity": SECRETS["identity"], "a/note.txt": "Plums"})
    message = EmailMessage()
    message["From"], message["Subject"] = "jo@example.org", "Access"
    message.set_content("Here you are.")
    message.add_attachment(archive, "application", "zip", filename="all.zip")
    message.add_attachment(SECRETS["firefox.csv"], filename="list.csv")
    [mail] = read("access.eml", message.as_bytes())
    key, note, table = mail.attachments
    assert note.text == "Plums"
    assert [key, table] == [Skip(Rule.SECRET, "all.zip/a/identity"), Skip(Rule.SECRET, "list.csv")]


@pytest.mark.parametrize("head", ["", "From: jo@example.org\nSubject: Server\n\n"])
def test_a_key_pasted_into_a_text_is_left_out_and_the_text_is_read(read, head):
    [document] = read("server", f"{head}{prose('baking', 1)}\n{pem('PRIVATE KEY')}Regards")
    assert "Regards" in document.text
    assert not any(line in document.text for line in BODY.split())
    assert document.attachments == (Skip(Rule.SECRET, "private key"),)
