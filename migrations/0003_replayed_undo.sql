-- Undo by replay, a bounded journal, and rights that rest on a choice.

-- The procedure that a deed belongs to, and whether it is that procedure's cost.
ALTER TABLE deeds ADD COLUMN play INTEGER NOT NULL DEFAULT 0;
ALTER TABLE deeds ADD COLUMN is_cost INTEGER NOT NULL DEFAULT 0;
-- An undo or a redo is a row too. Its `undoes` is the deed that it was asked for, and `reaches`
-- the earliest deed that it switched. A deed's `undone` is the id of the undo that holds it off.
ALTER TABLE deeds ADD COLUMN redoes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE deeds ADD COLUMN reaches INTEGER NOT NULL DEFAULT 0;
-- What a deed did to set-up or to a macro that is on no sheet.
ALTER TABLE deeds ADD COLUMN setting TEXT;
-- One of its sheets has dropped it from its journal.
ALTER TABLE deeds ADD COLUMN pruned INTEGER NOT NULL DEFAULT 0;

CREATE INDEX deeds_by_undone ON deeds (undoes) WHERE undoes IS NOT NULL;

-- An undo used to point at the undo before it.
CREATE TEMP TABLE chains AS
WITH RECURSIVE chain (id, root, depth, title) AS (
    SELECT id, id, 0, title FROM deeds WHERE undoes IS NULL AND undone
    UNION ALL
    SELECT deeds.id, root, depth + 1, chain.title FROM chain JOIN deeds ON undoes = chain.id
)
SELECT * FROM chain WHERE depth > 0;
UPDATE deeds SET undone = 0, reaches = undoes WHERE undoes IS NOT NULL;
UPDATE deeds SET undoes = root, reaches = root, redoes = depth % 2 = 0, title = chains.title
FROM chains WHERE chains.id = deeds.id;
UPDATE deeds SET undone = iif(last.depth % 2, last.id, 0)
FROM (SELECT root, id, max(depth) AS depth FROM chains GROUP BY root) AS last
WHERE last.root = deeds.id;
DROP TABLE chains;
DROP INDEX deeds_by_undone;

-- The first thing that a procedure's starter applied was its cost.
UPDATE deeds SET play = applied.play, is_cost = applied.place = 0 AND applied.starter = deeds.user
FROM (
    SELECT plays.id AS play, plays.user AS starter, key AS place,
        json_extract(value, '$.deed') AS deed
    FROM plays, json_each(plays.data, '$.applied')
) AS applied
WHERE applied.deed = deeds.id;

UPDATE deeds SET play = done.play FROM deeds AS done WHERE done.id = deeds.undoes AND done.play > 0;

CREATE INDEX deeds_by_play ON deeds (play) WHERE play > 0;
CREATE INDEX deeds_by_setting ON deeds (guild, user) WHERE setting IS NOT NULL;

-- What was asked for, to be carried out again. `total` is the size of the sheet's journal so far.
ALTER TABLE revisions ADD COLUMN asked TEXT;
ALTER TABLE revisions ADD COLUMN total INTEGER NOT NULL DEFAULT 0;

CREATE TRIGGER drop_emptied_deed AFTER DELETE ON revisions BEGIN
    DELETE FROM deeds WHERE id = OLD.deed
    AND NOT EXISTS (SELECT 1 FROM revisions WHERE deed = OLD.deed);
END;

-- A sheet's new owner gets its private notes as they stand, and none that were erased.
CREATE VIEW without_private_notes AS
SELECT deed, sheet, json_set(data, '$.edits', json((
    SELECT json_group_array(json(edit.value)) FROM json_each(data, '$.edits') AS edit
    WHERE NOT EXISTS (
        SELECT 1 FROM json_each(edit.value) AS side
        WHERE json_extract(side.value, '$.kind') = 'text'
        AND json_extract(side.value, '$.name') = 'private notes'
    )
))) AS data
FROM revisions WHERE instr(data, '"private notes"');

CREATE TRIGGER forget_erased_notes AFTER UPDATE OF owner ON sheets WHEN OLD.owner != NEW.owner BEGIN
    UPDATE revisions SET data = clean.data
    FROM (SELECT * FROM without_private_notes WHERE sheet = NEW.id) AS clean
    WHERE revisions.deed = clean.deed AND revisions.sheet = clean.sheet;
END;

CREATE TEMP TABLE gifts AS
SELECT sheet, deed, deeds.user AS giver, deeds.undoes,
    json_extract(data, '$.edits[0].before.data.owner') AS former,
    json_extract(data, '$.edits[0].after.data.owner') AS next
FROM revisions JOIN deeds ON deeds.id = deed
WHERE json_extract(data, '$.edits[0].after.kind') = 'about' AND former IS NOT NULL;

UPDATE revisions SET data = clean.data
FROM without_private_notes AS clean
JOIN (SELECT sheet, max(deed) AS deed FROM gifts GROUP BY sheet) AS last USING (sheet)
WHERE revisions.deed = clean.deed AND revisions.sheet = clean.sheet AND clean.deed < last.deed;

-- Someone whose character was given away by another, and who may take it back.
CREATE TABLE claims (
    guild INTEGER NOT NULL,
    user INTEGER NOT NULL,
    sheet INTEGER NOT NULL REFERENCES sheets ON DELETE CASCADE,
    deed INTEGER NOT NULL,
    PRIMARY KEY (guild, user, sheet)
) WITHOUT ROWID;
CREATE INDEX claims_by_sheet ON claims (sheet);

INSERT OR IGNORE INTO claims
SELECT guild, former, sheet, deed FROM gifts JOIN sheets ON sheets.id = sheet
WHERE undoes IS NULL AND former NOT IN (giver, 0) AND NOT EXISTS (
    SELECT 1 FROM gifts AS back
    WHERE back.sheet = gifts.sheet AND back.deed > gifts.deed AND back.next = gifts.former
);
DROP TABLE gifts;

-- The player made or picked this character here. Otherwise it is only the bot's guess.
ALTER TABLE playing ADD COLUMN chosen INTEGER NOT NULL DEFAULT 0;
UPDATE playing SET chosen = 1 FROM sheets WHERE sheets.id = sheet AND home = channel;

-- A fight keeps whether everyone acts at once, which used to be looked up from its game.
UPDATE fights SET data = json_set(data, '$.simultaneous', json('true'))
WHERE json_extract(data, '$.game') = 'bodgers' AND json_extract(data, '$.order') IS NULL;

-- Someone may be dismissed as a GM without ever having been one, and must still be found.
CREATE TRIGGER trace_setting AFTER INSERT ON deeds
WHEN json_extract(NEW.setting, '$.of') = 'gm' BEGIN
    INSERT OR IGNORE INTO traces VALUES (json_extract(NEW.setting, '$.key'), NEW.guild);
END;

-- One row: what this database shares with its backups, and how often a bot has started on it.
CREATE TABLE lineage (origin INTEGER NOT NULL, starts INTEGER NOT NULL);
INSERT INTO lineage VALUES (random(), 0);

-- A deed's title is JSON: a message that is worded when it is shown, or text to show as it is.
UPDATE deeds SET title = json_quote(title);

-- BODGERS' stores of MP go on refilling on a rest. The journal must agree, or undo would refuse.
CREATE TEMP VIEW stores (pattern) AS VALUES ('track mp_stor%'), ('track mp_matrix%'),
    ('track mp_crystal%'), ('track magic_point_stor%'), ('track magic_point_matrix%'),
    ('track magic_point_crystal%');
UPDATE sheets SET entries = (
    SELECT json_group_array(json(iif(
        EXISTS (SELECT 1 FROM stores
            WHERE json_extract(value, '$.kind') || ' ' || json_extract(value, '$.name') LIKE pattern),
        json_set(value, '$.data.rests', 1), value
    ))) FROM json_each(entries)
) WHERE game = 'bodgers';
UPDATE revisions SET data = json_set(data, '$.edits', json((
    SELECT json_group_array(json(iif(
        EXISTS (SELECT 1 FROM stores, json_each(edit.value) AS side WHERE
            json_extract(side.value, '$.kind') || ' ' || json_extract(side.value, '$.name') LIKE pattern),
        json_set(edit.value, '$.before.data.rests', 1, '$.after.data.rests', 1), edit.value
    ))) FROM json_each(data, '$.edits') AS edit
))) WHERE instr(data, '"track"') AND sheet IN (SELECT id FROM sheets WHERE game = 'bodgers');
DROP VIEW stores;

-- A player's rolls are found without reading other people's: their own in one channel, and those
-- that someone else's click threw for them. The first release did not record the second kind.
CREATE INDEX rolls_by_user_here ON rolls (guild, user, channel);
CREATE TABLE thrown_for (
    roll INTEGER NOT NULL REFERENCES rolls ON DELETE CASCADE,
    user INTEGER NOT NULL, -- The key comes first, or SQLite 3.40's integrity check sees NULLs.
    guild INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    PRIMARY KEY (roll, user)
) WITHOUT ROWID;
CREATE INDEX thrown_for_by_user ON thrown_for (guild, user, roll);
CREATE INDEX thrown_for_by_user_here ON thrown_for (guild, user, channel, roll);
