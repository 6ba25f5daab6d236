-- A campaign's progress clocks. Buttons and deeds name them by id, so ids are never used twice.
CREATE TABLE clocks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL,
    home INTEGER NOT NULL,
    -- When it last changed.
    at INTEGER NOT NULL,
    -- The message that keeps up with it, or 0.
    channel INTEGER NOT NULL DEFAULT 0,
    message INTEGER NOT NULL DEFAULT 0,
    data TEXT NOT NULL
);
CREATE INDEX clocks_by_home ON clocks (guild, home);

-- Who took part in each fight that has ended, under the name that its tracker showed.
CREATE TABLE past_fighters (
    guild INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    at INTEGER NOT NULL,
    fight INTEGER NOT NULL,
    rounds INTEGER NOT NULL,
    sheet INTEGER NOT NULL REFERENCES sheets ON DELETE CASCADE,
    name TEXT NOT NULL,
    npc INTEGER NOT NULL
);
CREATE INDEX past_fighters_by_channel ON past_fighters (guild, channel, at);
CREATE INDEX past_fighters_by_sheet ON past_fighters (sheet);
CREATE INDEX past_fighters_by_time ON past_fighters (at);
