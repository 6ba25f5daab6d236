-- Each sheet's latest deed when a fight that it was in last moved on. An effect that was gone by
-- then has missed that turn, so an undo cannot bring it back.
CREATE TABLE last_turns (
    sheet INTEGER PRIMARY KEY REFERENCES sheets ON DELETE CASCADE,
    guild INTEGER NOT NULL,
    deed INTEGER NOT NULL
);
