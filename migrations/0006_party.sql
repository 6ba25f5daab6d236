-- Who has been put in a campaign's party, or taken out of it. A campaign is a channel's id, or a
-- negative number for one that has a name.
CREATE TABLE party (
    guild INTEGER NOT NULL,
    campaign INTEGER NOT NULL,
    sheet INTEGER NOT NULL REFERENCES sheets ON DELETE CASCADE,
    is_in INTEGER NOT NULL,
    PRIMARY KEY (guild, campaign, sheet)
) WITHOUT ROWID;
CREATE INDEX party_by_sheet ON party (sheet);
