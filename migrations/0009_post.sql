-- Whom each public play waits for. It is rewritten with the play, and only indexes it.
-- `who` is a user's id, minus a sheet's id, or 0 for the GM or for anyone.
CREATE TABLE waits (
    guild INTEGER NOT NULL,
    play INTEGER NOT NULL REFERENCES plays ON DELETE CASCADE,
    who INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    parent INTEGER NOT NULL,
    message INTEGER NOT NULL,
    is_ask INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (play, who)
) WITHOUT ROWID;
CREATE INDEX waits_by_who ON waits (guild, who);
CREATE INDEX waits_by_channel ON waits (guild, channel, play, parent);

-- Whether a user has muted their pings in a server, and when a GM last nudged them there.
CREATE TABLE pings (
    guild INTEGER NOT NULL,
    user INTEGER NOT NULL,
    muted INTEGER NOT NULL DEFAULT 0,
    nudged_at INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (guild, user)
) WITHOUT ROWID;
CREATE INDEX pings_by_time ON pings (nudged_at) WHERE NOT muted;

CREATE TRIGGER trace_pings AFTER INSERT ON pings BEGIN
    INSERT OR IGNORE INTO traces VALUES (NEW.user, NEW.guild);
END;

-- A user's message that starts with the prefix rolls as the character.
CREATE TABLE prefixes (
    guild INTEGER NOT NULL,
    user INTEGER NOT NULL,
    prefix TEXT NOT NULL,
    sheet INTEGER NOT NULL REFERENCES sheets ON DELETE CASCADE,
    PRIMARY KEY (guild, user, prefix)
) WITHOUT ROWID;
CREATE INDEX prefixes_by_sheet ON prefixes (sheet);

CREATE TRIGGER trace_prefix AFTER INSERT ON prefixes BEGIN
    INSERT OR IGNORE INTO traces VALUES (NEW.user, NEW.guild);
END;
