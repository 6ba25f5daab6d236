-- What a user last picked in a character's panel.
CREATE TABLE panels (
    guild INTEGER NOT NULL,
    user INTEGER NOT NULL,
    sheet INTEGER NOT NULL REFERENCES sheets ON DELETE CASCADE,
    data TEXT NOT NULL,
    PRIMARY KEY (guild, user, sheet)
) WITHOUT ROWID;
CREATE INDEX panels_by_sheet ON panels (sheet);

CREATE TRIGGER trace_panel AFTER INSERT ON panels BEGIN
    INSERT OR IGNORE INTO traces VALUES (NEW.user, NEW.guild);
END;

-- A hidden NPC whose name a channel has seen, and so may be offered as a target there.
CREATE TABLE sightings (
    guild INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    sheet INTEGER NOT NULL REFERENCES sheets ON DELETE CASCADE,
    PRIMARY KEY (guild, channel, sheet)
) WITHOUT ROWID;
CREATE INDEX sightings_by_sheet ON sightings (sheet);

-- A new name has not been seen, and an NPC that is hidden again is meant to be forgotten.
CREATE TRIGGER forget_sightings AFTER UPDATE OF name, hidden ON sheets
WHEN OLD.name != NEW.name OR OLD.hidden != NEW.hidden BEGIN
    DELETE FROM sightings WHERE sheet = NEW.id;
END;
