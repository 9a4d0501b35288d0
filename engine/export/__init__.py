"""Writes the organised library out as folders, mailboxes, a web page or a table."""
