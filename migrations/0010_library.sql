-- Saved monsters and items. Replacing or removing one only retires its row, so that an undo can
-- bring it back. A deed names the rows by id, so ids are never used twice.
CREATE TABLE library (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL,
    -- 'bestiary' or 'armoury'.
    shelf TEXT NOT NULL,
    name_key TEXT NOT NULL,
    name TEXT NOT NULL,
    game TEXT NOT NULL,
    owner INTEGER NOT NULL,
    -- The campaign or channel whose GM has rights over it, and sees it if it is hidden.
    home INTEGER NOT NULL,
    hidden INTEGER NOT NULL,
    -- 0 while it is in use. Otherwise its place among the server's retired ones, the latest highest.
    retired INTEGER NOT NULL,
    entries TEXT NOT NULL
);
CREATE INDEX library_by_name ON library (guild, shelf, retired, name_key, hidden, owner, home);
CREATE INDEX library_by_owner ON library (guild, owner);
