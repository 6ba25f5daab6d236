-- A server's own games, each as the file that it came from. Replacing or removing one only retires
-- its row, so that an undo can bring it back. A deed names the rows by id.
CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL,
    key TEXT NOT NULL,
    -- Who added it, or 0 once they have had their data deleted. The game is the server's.
    author INTEGER NOT NULL,
    -- The channel whose GM has rights over it.
    home INTEGER NOT NULL,
    -- 0 while it is in use. Otherwise its place among the server's retired ones, the latest highest.
    retired INTEGER NOT NULL,
    text TEXT NOT NULL
);
CREATE UNIQUE INDEX games_in_use ON games (guild, key) WHERE NOT retired;
CREATE INDEX games_by_author ON games (guild, author);

-- A change cannot be undone or done again once either of its rows has gone.
CREATE TRIGGER drop_deeds_of_game AFTER DELETE ON games BEGIN
    DELETE FROM deeds WHERE id IN (
        SELECT id FROM deeds INDEXED BY deeds_by_setting
        WHERE guild = OLD.guild AND setting IS NOT NULL
        AND json_extract(setting, '$.of') = 'game' AND CAST(OLD.id AS TEXT)
        IN (json_extract(setting, '$.before'), json_extract(setting, '$.after'))
    );
END;
