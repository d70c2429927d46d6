-- A study, format 1. Whatever came from a user is stored as JSON, which can hold any text.

CREATE TABLE facts (
    name TEXT PRIMARY KEY,  -- name, paused
    value TEXT NOT NULL
);

CREATE TABLE files (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    batch INTEGER NOT NULL,  -- shared by files that were added together
    added TEXT NOT NULL,  -- an ISO day
    reviews INTEGER NOT NULL,
    columns TEXT NOT NULL  -- the date and rating columns, or null to have them found
);

CREATE TABLE reviews (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    meta TEXT NOT NULL,
    review TEXT NOT NULL  -- text, id, id_scope, source, answers
);
CREATE INDEX reviews_by_file ON reviews (file);

CREATE TABLE results (
    review INTEGER PRIMARY KEY REFERENCES reviews ON DELETE CASCADE,
    setup TEXT NOT NULL,  -- stands for the model and the topics; a result of others is out of date
    result TEXT NOT NULL  -- status, language, model, opinions
);
CREATE INDEX results_by_setup ON results (setup);

-- What a person did. Undo deletes the last step, and with it the step's edits.
CREATE TABLE steps (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    wording TEXT NOT NULL
);

-- The last edit of a subject and key holds. A value of null removes the key.
CREATE TABLE edits (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    step INTEGER REFERENCES steps ON DELETE CASCADE,  -- null for what cannot be undone
    subject TEXT NOT NULL,  -- topics, model, point, product, move, correction
    key TEXT NOT NULL,
    value TEXT NOT NULL
);
CREATE INDEX edits_by_key ON edits (subject, key);
CREATE INDEX edits_by_step ON edits (step);
