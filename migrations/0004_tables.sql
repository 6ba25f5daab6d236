-- Random tables and decks. Replacing or removing one only retires its row, so that an undo can
-- bring it back as it was. A deed names the rows by id, so ids are never used twice.
CREATE TABLE tables_and_decks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL,
    kind TEXT NOT NULL,
    name_key TEXT NOT NULL,
    name TEXT NOT NULL,
    owner INTEGER NOT NULL,
    -- The channel whose GM has rights over it.
    home INTEGER NOT NULL,
    -- 0 while it is in use. Otherwise its place among its owner's retired ones, the latest highest.
    retired INTEGER NOT NULL,
    -- The names of the tables that it rolls, so that they can be followed without reading `data`.
    calls TEXT NOT NULL,
    -- A deck's cards that are out, each with the id of the roll that drew it.
    drawn TEXT NOT NULL,
    data TEXT NOT NULL
);
CREATE UNIQUE INDEX tables_and_decks_in_use ON tables_and_decks (guild, kind, name_key)
WHERE NOT retired;
CREATE INDEX tables_and_decks_by_owner ON tables_and_decks (guild, owner);

-- A change cannot be undone or done again once either of its rows has gone.
CREATE TRIGGER drop_deeds_of_table AFTER DELETE ON tables_and_decks BEGIN
    DELETE FROM deeds WHERE id IN (
        SELECT id FROM deeds INDEXED BY deeds_by_setting
        WHERE guild = OLD.guild AND setting IS NOT NULL
        AND json_extract(setting, '$.of') = OLD.kind AND CAST(OLD.id AS TEXT)
        IN (json_extract(setting, '$.before'), json_extract(setting, '$.after'))
    );
END;
