-- Format 2. Events now hold picked places and rules for masking, and a version
-- that ignored those would send what the person kept back.

ALTER TABLE drafts ADD revision INTEGER NOT NULL DEFAULT 1;
ALTER TABLE drafts ADD replaces INTEGER NOT NULL DEFAULT 0;
ALTER TABLE drafts ADD send TEXT NOT NULL DEFAULT 'null'; -- JSON

-- A card without an upload has an empty attachment. In format 1, the web app kept
-- a card's key and its switch for masking in its own data.
ALTER TABLE cards ADD state TEXT NOT NULL DEFAULT '{}'; -- JSON
UPDATE cards SET state = json_object('key', attachment);
UPDATE cards SET state = json_set(state, '$.noRedact', json('true'))
  WHERE CASE WHEN json_valid(data) THEN json_type(data, '$.noRedact') = 'true' END;

-- The last edit of each window, by a hash of its name.
CREATE TABLE editors (
  id     BLOB PRIMARY KEY,
  number INTEGER NOT NULL,
  used   INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
