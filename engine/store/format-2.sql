-- From format 1 to format 2. It must leave the same tables as schema.sql, on SQLite 3.31.
-- Foreign keys are enforced meanwhile, so dropping a table deletes the rows that refer to it.

CREATE TABLE checksums (revision INTEGER PRIMARY KEY, crc INTEGER NOT NULL);

-- Format 1 took near-copies for copies. The next sync compares the texts.
UPDATE documents SET copy_of = (
    SELECT CASE WHEN count(*) > 1 THEN min(id) END FROM documents same
    WHERE same.copy_of = documents.copy_of AND same.digest = documents.digest
) WHERE copy_of IS NOT NULL;
INSERT OR REPLACE INTO settings VALUES ('links due', 'true');

-- Format 1 read secrets. Opening the library purges them.
INSERT OR REPLACE INTO settings VALUES ('purge due', 'true');

ALTER TABLE sources ADD COLUMN folder_id TEXT;
ALTER TABLE files RENAME COLUMN modified TO stamp;
ALTER TABLE departed ADD COLUMN text_digest BLOB;
ALTER TABLE departed ADD COLUMN topic INTEGER;
INSERT INTO settings SELECT 'last confirmed id', coalesce(max(document), 0) FROM places;

ALTER TABLE forgotten RENAME TO forgotten_before;
CREATE TABLE forgotten (
    path BLOB NOT NULL,
    part TEXT NOT NULL,
    digest BLOB,
    text_digest BLOB,
    sketch BLOB,
    root BLOB,
    missing INTEGER NOT NULL DEFAULT 0
);
CREATE TEMP TABLE roots AS SELECT path FROM forgotten_before WHERE part = '' AND digest IS NULL;
INSERT INTO forgotten (path, part, digest, root) SELECT path, part, digest, (
    SELECT max(root.path) FROM roots root WHERE instr(item.path, root.path) = 1
    AND hex(substr(item.path, length(root.path) + 1, 1)) IN ('', '2F', '5C')
) FROM forgotten_before item;
DROP TABLE roots;
DROP TABLE forgotten_before;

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

-- The next sync reads every file again, and finds better dates and the sizes of parts.
ALTER TABLE documents ADD COLUMN date_from TEXT;
ALTER TABLE documents ADD COLUMN byte_count INTEGER NOT NULL DEFAULT 0;
ALTER TABLE documents ADD COLUMN site TEXT NOT NULL DEFAULT '';
ALTER TABLE documents ADD COLUMN as_read TEXT;
CREATE INDEX documents_corrected ON documents (id) WHERE as_read NOT NULL;
UPDATE documents SET date_from = 'metadata' WHERE date NOT NULL;
UPDATE documents SET byte_count = (SELECT size FROM files WHERE files.id = file) WHERE part IS NULL;

ALTER TABLE edits ADD COLUMN displaced TEXT DEFAULT '[]';
UPDATE edits SET displaced = NULL WHERE undone AND kind IN ('teach', 'reject', 'sort');

-- The next sync reads all mail again, and merges the copies of each message.
ALTER TABLE documents ADD COLUMN flags TEXT;
ALTER TABLE documents ADD COLUMN message_key BLOB;
CREATE INDEX documents_by_message ON documents (message_key) WHERE message_key IS NOT NULL;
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
