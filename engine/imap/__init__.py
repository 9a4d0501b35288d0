"""IMAP accounts: each is mirrored inside the library, where the ordinary import reads it."""
