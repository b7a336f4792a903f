-- Named designs, since format 2. A version's number is never given to another, even once its design is removed.

CREATE TABLE IF NOT EXISTS designs (
    name TEXT PRIMARY KEY,
    state TEXT NOT NULL             -- 'saved', 'default' or 'removed'
);

CREATE TABLE IF NOT EXISTS design_versions (
    name TEXT NOT NULL REFERENCES designs,
    version INTEGER NOT NULL,
    table_number INTEGER NOT NULL REFERENCES table_versions,
    PRIMARY KEY (name, version)
);
