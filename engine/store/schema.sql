-- Paths are BLOBs, because a file name need not be valid Unicode. Lists are joined by newlines.

CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE sources (
    path BLOB PRIMARY KEY,
    leave_out TEXT NOT NULL,
    spam_and_trash INTEGER NOT NULL,
    images INTEGER NOT NULL,
    -- The device and inode of its folder when it was last seen.
    folder_id TEXT
) WITHOUT ROWID;

-- Exclusions: the fingerprint of each removed document, in each place where it has been seen.
-- With neither part nor digest, a row keeps out all that is at or under its path.
CREATE TABLE forgotten (
    path BLOB NOT NULL,
    part TEXT NOT NULL,
    digest BLOB,
    text_digest BLOB,
    sketch BLOB,
    -- The folder, mailbox or archive with which it was removed.
    root BLOB,
    -- It has left this place, which is free for another document.
    missing INTEGER NOT NULL DEFAULT 0
);

-- Folders and files that the last look at the sources could not get at.
CREATE TABLE unreachable (path BLOB PRIMARY KEY, reason TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE,
    size INTEGER NOT NULL,
    -- Made from its times: see importers.walk.stamp.
    stamp INTEGER NOT NULL,
    -- The versions and options that it was read with.
    reader TEXT NOT NULL,
    -- 0 until all of it has been read.
    complete INTEGER NOT NULL
);

-- The messages of large mailboxes that have been dealt with, and where each was last seen.
CREATE TABLE pieces (
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    key BLOB NOT NULL,
    offset INTEGER NOT NULL,
    length INTEGER NOT NULL,
    PRIMARY KEY (file, key)
) WITHOUT ROWID;

CREATE TABLE skips (
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    piece BLOB,
    part TEXT,
    reason TEXT NOT NULL
);
CREATE INDEX skips_by_file ON skips (file, piece);

CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file INTEGER NOT NULL REFERENCES files,
    piece BLOB,
    part TEXT,
    parent INTEGER,
    -- Rises whenever what search knows of the document changes. Never used twice.
    revision INTEGER NOT NULL,
    -- Of its bytes, and of its words.
    digest BLOB NOT NULL,
    text_digest BLOB NOT NULL,
    title TEXT NOT NULL,
    heading TEXT NOT NULL,
    abstract TEXT NOT NULL,
    excerpt TEXT NOT NULL,
    format TEXT NOT NULL,
    date TEXT,
    authors TEXT NOT NULL,
    recipients TEXT NOT NULL,
    message_id TEXT,
    replies_to TEXT NOT NULL,
    is_reply INTEGER NOT NULL,
    mailing_list TEXT NOT NULL,
    bulk INTEGER NOT NULL,
    labels TEXT NOT NULL,
    thread INTEGER,
    copy_of INTEGER,
    -- Its file or message is gone. It is deleted when a whole import has not found it elsewhere.
    missing INTEGER NOT NULL DEFAULT 0,
    -- One of importers.document.DateSource.
    date_from TEXT,
    byte_count INTEGER NOT NULL DEFAULT 0,
    site TEXT NOT NULL DEFAULT '',
    -- While the user's correction is in force: the title, date and date_from as read, as JSON.
    as_read TEXT,
    -- Maildir's letters: see importers.mail.flags.
    flags TEXT,
    -- The same for every copy of one message.
    message_key BLOB
);
CREATE INDEX documents_by_message ON documents (message_key) WHERE message_key IS NOT NULL;
CREATE INDEX documents_by_file ON documents (file, part);
CREATE INDEX documents_by_revision ON documents (revision);
CREATE INDEX documents_missing ON documents (missing) WHERE missing;
CREATE INDEX documents_corrected ON documents (id) WHERE as_read NOT NULL;
CREATE INDEX documents_by_parent ON documents (parent) WHERE parent IS NOT NULL;
CREATE INDEX documents_by_thread ON documents (thread) WHERE thread IS NOT NULL;
CREATE INDEX documents_by_copy ON documents (copy_of) WHERE copy_of IS NOT NULL;

-- Where a message or an attachment lies besides the place in its own row.
CREATE TABLE other_locations (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    piece BLOB,
    part TEXT,
    digest BLOB NOT NULL,
    labels TEXT NOT NULL,
    flags TEXT,
    missing INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX other_locations_by_document ON other_locations (document);
CREATE INDEX other_locations_by_file ON other_locations (file);
CREATE VIEW locations AS
    SELECT id AS document, file, piece, part, digest, labels, flags FROM documents
    UNION ALL SELECT document, file, piece, part, digest, labels, flags FROM other_locations;

CREATE TABLE texts (id INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE, text TEXT NOT NULL);

CREATE TABLE tokens (
    id INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    -- A sample of its word runs, by which near-copies are found. Null for mail.
    sketch BLOB,
    -- Little-endian 32-bit numbers: see engine.text.corpus.
    tokens BLOB NOT NULL
);

CREATE TABLE words (id INTEGER PRIMARY KEY, word TEXT NOT NULL UNIQUE);

-- The automatic tree. The user sees it with the edits laid over it.
CREATE TABLE topics (
    id INTEGER PRIMARY KEY,
    parent INTEGER,
    label TEXT NOT NULL,
    keywords TEXT NOT NULL,
    concept TEXT,
    new INTEGER NOT NULL,
    -- The split that made it. While that edit is undone, it counts as part of its parent.
    edit INTEGER
);

-- A document has no row here until it has been placed. A null topic means unsorted.
CREATE TABLE places (
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    topic INTEGER,
    typicality REAL NOT NULL,
    taught INTEGER,
    certainty REAL
);

-- Tombstones: the fingerprints of documents that are gone, but may come back.
CREATE TABLE departed (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL,
    part TEXT,
    digest BLOB NOT NULL,
    message_id TEXT,
    sketch BLOB,
    text_digest BLOB,
    topic INTEGER
);

-- The one thing that cannot be rebuilt.
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    details TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0,
    -- For each document that its sort moved, the taught group and certainty that undo, or else
    -- redo, gives it. Null until that sort has been made.
    displaced TEXT DEFAULT '[]'
);

-- Of each revision of a document. SQLite itself notices damage only to its own structures.
CREATE TABLE checksums (revision INTEGER PRIMARY KEY, crc INTEGER NOT NULL);

-- The moves of each filing, which is an edit. `done` says that the file is at its target.
CREATE TABLE moves (
    edit INTEGER NOT NULL,
    position INTEGER NOT NULL,
    document INTEGER NOT NULL,
    source BLOB NOT NULL,
    target BLOB NOT NULL,
    kind TEXT NOT NULL,
    details TEXT NOT NULL,
    done INTEGER NOT NULL,
    PRIMARY KEY (edit, position)
) WITHOUT ROWID;
