-- Format 1. Times are microseconds since 1970.

CREATE TABLE attachments (
  id      TEXT PRIMARY KEY,
  created INTEGER NOT NULL,
  size    INTEGER NOT NULL,
  sent    INTEGER NOT NULL DEFAULT 0, -- whether it has a row in holds
  meta    TEXT NOT NULL               -- the same as its meta.json
) STRICT;
CREATE INDEX attachments_unsent ON attachments (created) WHERE NOT sent;

-- One row, so that an upload's cost doesn't grow with the number of others.
CREATE TABLE totals (unsent INTEGER NOT NULL) STRICT;
INSERT INTO totals VALUES (0);
CREATE TRIGGER totals_insert AFTER INSERT ON attachments BEGIN
  UPDATE totals SET unsent = unsent + new.size * (1 - new.sent);
END;
CREATE TRIGGER totals_update AFTER UPDATE OF sent ON attachments BEGIN
  UPDATE totals SET unsent = unsent + new.size * (old.sent - new.sent);
END;
CREATE TRIGGER totals_delete AFTER DELETE ON attachments BEGIN
  UPDATE totals SET unsent = unsent - old.size * (1 - old.sent);
END;

CREATE TABLE chats (
  id      TEXT PRIMARY KEY,
  title   TEXT NOT NULL,
  engine  TEXT NOT NULL,
  model   TEXT NOT NULL,
  created INTEGER NOT NULL,
  used    INTEGER NOT NULL,
  seq     INTEGER NOT NULL DEFAULT 0 -- of its last event
) STRICT;
CREATE INDEX chats_used ON chats (used, id);

CREATE TABLE events (
  chat    TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
  seq     INTEGER NOT NULL,
  type    TEXT NOT NULL,
  time    INTEGER NOT NULL,
  payload TEXT NOT NULL,
  PRIMARY KEY (chat, seq)
) STRICT;

-- Which chat holds which attachment, and since which event.
CREATE TABLE holds (
  chat       TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
  attachment TEXT NOT NULL REFERENCES attachments (id),
  seq        INTEGER NOT NULL,
  PRIMARY KEY (chat, attachment)
) STRICT, WITHOUT ROWID;
CREATE INDEX holds_attachment ON holds (attachment);

-- Idempotency keys, and what was sent under each, as hashes.
CREATE TABLE sends (
  key     BLOB PRIMARY KEY,
  message BLOB NOT NULL,
  chat    TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
  seq     INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX sends_chat ON sends (chat);

CREATE TABLE drafts (
  chat   TEXT PRIMARY KEY, -- empty for a new chat
  edited INTEGER NOT NULL,
  text   TEXT NOT NULL,
  data   TEXT NOT NULL
) STRICT;

-- A card outlives its attachment, to say that it has expired.
CREATE TABLE cards (
  draft      TEXT NOT NULL REFERENCES drafts ON DELETE CASCADE,
  place      INTEGER NOT NULL,
  attachment TEXT NOT NULL,
  name       TEXT NOT NULL,
  data       TEXT NOT NULL,
  PRIMARY KEY (draft, place)
) STRICT;
CREATE INDEX cards_attachment ON cards (attachment);

-- What can be searched: an event's words, a chat's title (seq 0), or an
-- attachment's name and text.
CREATE TABLE passages (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  chat       TEXT REFERENCES chats ON DELETE CASCADE,
  seq        INTEGER,
  attachment TEXT REFERENCES attachments (id) ON DELETE CASCADE,
  text       TEXT NOT NULL
) STRICT;
CREATE INDEX passages_chat ON passages (chat) WHERE chat IS NOT NULL;
CREATE UNIQUE INDEX passages_attachment ON passages (attachment) WHERE attachment IS NOT NULL;

-- The index of passages, by hashes of their grams: see index.go.
CREATE TABLE shelves (
  last  INTEGER PRIMARY KEY,
  after INTEGER NOT NULL,
  stale INTEGER NOT NULL DEFAULT 0 -- whether it lists a passage that is gone
) STRICT;
CREATE TABLE postings (id INTEGER PRIMARY KEY, lists BLOB NOT NULL) STRICT;
CREATE TRIGGER passages_delete AFTER DELETE ON passages BEGIN
  UPDATE shelves SET stale = 1 WHERE last = (SELECT min(last) FROM shelves WHERE last >= old.id);
END;

-- Attachments and chats whose rows are gone, while their bytes may not be.
CREATE TABLE trash (
  id   TEXT PRIMARY KEY,
  kind TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- Hashes of sign-in codes and of tokens.
CREATE TABLE codes (hash BLOB PRIMARY KEY, expires INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE tokens (hash BLOB PRIMARY KEY, created INTEGER NOT NULL) STRICT, WITHOUT ROWID;
