-- Times that the views show are text in the space's zone. Those in state, projects and tasks are Unix seconds.

CREATE TABLE state (
    zone TEXT NOT NULL DEFAULT '',
    me INT NOT NULL DEFAULT 0,
    feed_id INT NOT NULL DEFAULT 0,       -- the newest activity that has been seen
    feed_read INT NOT NULL DEFAULT 0,
    projects_read INT NOT NULL DEFAULT 0,
    generation INT NOT NULL DEFAULT 0,    -- rises whenever a change is noticed
    read_limit INT NOT NULL DEFAULT 0,    -- Backlog's reads a minute, for the time left
    problem TEXT NOT NULL DEFAULT '',     -- why the last fill stopped
    reads_files INT NOT NULL DEFAULT 0,
    passages INT NOT NULL DEFAULT 0,
    terms INT NOT NULL DEFAULT 0
);
INSERT INTO state DEFAULT VALUES;

-- Every project of the user, kept or not, so that a change of settings needs no request.
CREATE TABLE joined_projects (id INTEGER PRIMARY KEY, key TEXT NOT NULL, name TEXT NOT NULL);

CREATE TABLE projects (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    swept INT NOT NULL,
    reread INT NOT NULL,
    warning TEXT NOT NULL DEFAULT ''      -- about a field that came in an unexpected form since the last sweep
);

CREATE TABLE tasks (
    project INT NOT NULL REFERENCES projects ON DELETE CASCADE,
    job INT NOT NULL,
    kind TEXT NOT NULL,
    ref TEXT NOT NULL,
    need INT NOT NULL,
    updated TEXT NOT NULL DEFAULT '',
    progress TEXT NOT NULL DEFAULT '{}',
    problem TEXT NOT NULL DEFAULT '',
    failed INT NOT NULL DEFAULT 0,
    PRIMARY KEY (project, job, kind, ref)
) WITHOUT ROWID;
CREATE INDEX tasks_in_order ON tasks (need, job, updated DESC);

CREATE TABLE people (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE members (project INT REFERENCES projects ON DELETE CASCADE, id INT, PRIMARY KEY (project, id)) WITHOUT ROWID;
CREATE TABLE statuses (project INT REFERENCES projects ON DELETE CASCADE, id INT, name TEXT, PRIMARY KEY (project, id)) WITHOUT ROWID;

-- What search can find.

CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    project INT NOT NULL REFERENCES projects ON DELETE CASCADE,
    kind TEXT NOT NULL,
    ref TEXT NOT NULL,                    -- what Backlog is asked for: an id, repository#number, or a file's API path
    suffix TEXT,                          -- what follows the project's key in its name: -3, or /repository#3
    owner INT REFERENCES items ON DELETE CASCADE,
    title TEXT NOT NULL,
    status TEXT NOT NULL,
    status_id INT NOT NULL,
    updated TEXT NOT NULL,
    size INT NOT NULL DEFAULT 0,
    stamp INT NOT NULL,                   -- differs when the thread has to be read again
    unlisted INT NOT NULL DEFAULT 0,      -- the listing that is under way has not shown it yet
    UNIQUE (project, kind, ref)
);
CREATE INDEX items_by_owner ON items (owner) WHERE owner IS NOT NULL;

CREATE TABLE texts (
    id INTEGER PRIMARY KEY,
    item INT NOT NULL REFERENCES items ON DELETE CASCADE,
    comment INT NOT NULL,                 -- 0 for the item's own text; below 0 for a comment that has no id
    hash INT NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (item, comment)
);

CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text INT NOT NULL REFERENCES texts ON DELETE CASCADE,
    item INT NOT NULL,
    start INT NOT NULL,                   -- in bytes, as is length
    length INT NOT NULL,
    terms INT NOT NULL
);
CREATE INDEX passages_by_text ON passages (text);

CREATE VIRTUAL TABLE passage_terms USING fts5 (title, body, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '_'");
CREATE VIRTUAL TABLE vocabulary USING fts5vocab (passage_terms, row);

CREATE TRIGGER passage_added AFTER INSERT ON passages BEGIN
    UPDATE state SET passages = passages + 1, terms = terms + new.terms;
END;
CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN
    UPDATE state SET passages = passages - 1, terms = terms - old.terms;
    DELETE FROM passage_terms WHERE rowid = old.id;
END;

-- What the views of views.go show. History is stored under the issue's key, which is what queries join by.

CREATE TABLE issue_rows (
    key TEXT PRIMARY KEY,
    item INT NOT NULL UNIQUE REFERENCES items ON DELETE CASCADE,
    id INT NOT NULL UNIQUE,
    project_id INT NOT NULL,
    project TEXT, summary TEXT, type TEXT, status TEXT, priority TEXT, resolution TEXT, assignee TEXT,
    parent_id INT, start_date TEXT, due_date TEXT, estimated_hours REAL, actual_hours REAL,
    created TEXT, creator INT, updated TEXT,
    closed TEXT, reopened INT, postponed INT
) WITHOUT ROWID;
CREATE INDEX issues_by_parent ON issue_rows (parent_id) WHERE parent_id IS NOT NULL;

CREATE TABLE value_rows (
    issue TEXT REFERENCES issue_rows ON DELETE CASCADE ON UPDATE CASCADE, position INT,
    field TEXT, value, milestone_id INT,
    PRIMARY KEY (issue, position)
) WITHOUT ROWID;

CREATE TABLE comment_rows (
    issue TEXT REFERENCES issue_rows ON DELETE CASCADE ON UPDATE CASCADE, id INT,
    author INT, at TEXT, text INT,
    PRIMARY KEY (issue, id)
) WITHOUT ROWID;

CREATE TABLE change_rows (
    issue TEXT REFERENCES issue_rows ON DELETE CASCADE ON UPDATE CASCADE, position INT,
    at TEXT, author INT, field TEXT, old_value TEXT, new_value TEXT,
    PRIMARY KEY (issue, position)
) WITHOUT ROWID;

CREATE TABLE period_rows (
    issue TEXT REFERENCES issue_rows ON DELETE CASCADE ON UPDATE CASCADE, position INT,
    status TEXT, since TEXT, until TEXT, is_closed INT,
    PRIMARY KEY (issue, position)
) WITHOUT ROWID;

CREATE TABLE hour_rows (
    issue TEXT REFERENCES issue_rows ON DELETE CASCADE ON UPDATE CASCADE, position INT,
    at TEXT, author INT, hours REAL,
    PRIMARY KEY (issue, position)
) WITHOUT ROWID;

CREATE TABLE mention_rows (
    issue TEXT REFERENCES issue_rows ON DELETE CASCADE ON UPDATE CASCADE, position INT,
    at TEXT, author INT, person INT, answered INT, comment INT,
    PRIMARY KEY (issue, position)
) WITHOUT ROWID;

CREATE TABLE milestone_rows (
    project INT REFERENCES projects ON DELETE CASCADE, id INT,
    name TEXT, description TEXT, start_date TEXT, due_date TEXT, archived INT,
    PRIMARY KEY (project, id)
) WITHOUT ROWID;

CREATE TABLE page_rows (item INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE, created TEXT, creator INT, updater INT);

CREATE TABLE pull_rows (
    item INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    repository TEXT, number INT, base TEXT, branch TEXT, assignee TEXT, issue_id INT,
    created TEXT, creator INT, merged TEXT, closed TEXT
);
