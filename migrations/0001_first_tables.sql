-- Everything that a table stores. `guild` is a server's id, or minus a user's id for their DMs.

-- Servers that the bot has been a member of, so that a removal can be told from a user install.
CREATE TABLE guilds (
    guild INTEGER PRIMARY KEY,
    removed_at INTEGER
);

-- Channel 0 is the whole server.
CREATE TABLE settings (
    guild INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (guild, channel, key)
) WITHOUT ROWID;

CREATE TABLE gms (
    guild INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    who INTEGER NOT NULL,
    is_role INTEGER NOT NULL,
    PRIMARY KEY (guild, channel, who)
) WITHOUT ROWID;

-- AUTOINCREMENT, because old buttons and rolls must never point at a newer sheet.
CREATE TABLE sheets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL,
    owner INTEGER NOT NULL,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    game TEXT NOT NULL,
    npc INTEGER NOT NULL,
    hidden INTEGER NOT NULL,
    home INTEGER NOT NULL,
    deleted INTEGER NOT NULL,
    entries TEXT NOT NULL
);
CREATE INDEX sheets_by_owner ON sheets (guild, owner);
CREATE INDEX sheets_by_name ON sheets (guild, name_key);

-- The character that a player uses in a channel.
CREATE TABLE playing (
    guild INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    user INTEGER NOT NULL,
    sheet INTEGER NOT NULL REFERENCES sheets ON DELETE CASCADE,
    PRIMARY KEY (guild, channel, user)
) WITHOUT ROWID;
CREATE INDEX playing_by_sheet ON playing (sheet);

-- User 0 is the whole server. A character's macros are entries of its sheet.
CREATE TABLE macros (
    guild INTEGER NOT NULL,
    user INTEGER NOT NULL,
    name_key TEXT NOT NULL,
    name TEXT NOT NULL,
    expression TEXT NOT NULL,
    PRIMARY KEY (guild, user, name_key)
) WITHOUT ROWID;

-- The journal: a deed is one command or click, with a revision for each sheet that it changed.
CREATE TABLE deeds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL,
    user INTEGER NOT NULL,
    at INTEGER NOT NULL,
    title TEXT NOT NULL,
    undoes INTEGER,
    undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX deeds_by_user ON deeds (guild, user);

CREATE TABLE revisions (
    deed INTEGER NOT NULL REFERENCES deeds ON DELETE CASCADE,
    sheet INTEGER NOT NULL REFERENCES sheets ON DELETE CASCADE,
    guild INTEGER NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (deed, sheet)
);
CREATE INDEX revisions_by_sheet ON revisions (sheet, deed);

-- The id is that of the interaction or message that asked, so ids are in order of time.
CREATE TABLE rolls (
    id INTEGER PRIMARY KEY,
    guild INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    user INTEGER NOT NULL,
    sheet INTEGER NOT NULL,
    at INTEGER NOT NULL,
    data BLOB NOT NULL
);
CREATE INDEX rolls_by_channel ON rolls (guild, channel);
CREATE INDEX rolls_by_user ON rolls (guild, user);

-- A procedure under way, or finished with changes that can still be applied or undone.
CREATE TABLE plays (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL,
    user INTEGER NOT NULL,
    at INTEGER NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX plays_by_user ON plays (guild, user);

CREATE TABLE fights (
    guild INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (guild, channel)
);

CREATE TABLE fighters (
    guild INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    sheet INTEGER NOT NULL REFERENCES sheets ON DELETE CASCADE,
    PRIMARY KEY (guild, channel, sheet),
    FOREIGN KEY (guild, channel) REFERENCES fights ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX fighters_by_sheet ON fighters (sheet);
