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
