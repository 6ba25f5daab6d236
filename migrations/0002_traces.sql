-- /privacy must find a user's data in every server without reading them all, and upkeep old plays.

-- A user has, or had, something stored in a guild. Triggers keep it, so no writer can forget to.
CREATE TABLE traces (
    user INTEGER NOT NULL,
    guild INTEGER NOT NULL,
    PRIMARY KEY (user, guild)
) WITHOUT ROWID;
CREATE INDEX traces_by_guild ON traces (guild);

INSERT INTO traces
SELECT owner, guild FROM sheets
UNION SELECT user, guild FROM macros
UNION SELECT who, guild FROM gms WHERE NOT is_role
UNION SELECT user, guild FROM deeds
UNION SELECT user, guild FROM rolls
UNION SELECT user, guild FROM plays
UNION SELECT CAST(key AS INTEGER), guild FROM plays, json_each(data, '$.players')
UNION SELECT value, guild FROM fights, json_tree(data) WHERE key = 'user';

CREATE TRIGGER trace_new_sheet AFTER INSERT ON sheets BEGIN
    INSERT OR IGNORE INTO traces VALUES (NEW.owner, NEW.guild);
END;
CREATE TRIGGER trace_given_sheet AFTER UPDATE OF owner ON sheets BEGIN
    INSERT OR IGNORE INTO traces VALUES (NEW.owner, NEW.guild);
END;
CREATE TRIGGER trace_macro AFTER INSERT ON macros BEGIN
    INSERT OR IGNORE INTO traces VALUES (NEW.user, NEW.guild);
END;
CREATE TRIGGER trace_gm AFTER INSERT ON gms WHEN NOT NEW.is_role BEGIN
    INSERT OR IGNORE INTO traces VALUES (NEW.who, NEW.guild);
END;
CREATE TRIGGER trace_deed AFTER INSERT ON deeds BEGIN
    INSERT OR IGNORE INTO traces VALUES (NEW.user, NEW.guild);
END;
CREATE TRIGGER trace_roll AFTER INSERT ON rolls BEGIN
    INSERT OR IGNORE INTO traces VALUES (NEW.user, NEW.guild);
END;
CREATE TRIGGER trace_play AFTER INSERT ON plays BEGIN
    INSERT OR IGNORE INTO traces
    SELECT NEW.user, NEW.guild
    UNION SELECT CAST(key AS INTEGER), NEW.guild FROM json_each(NEW.data, '$.players');
END;
CREATE TRIGGER trace_fight AFTER INSERT ON fights BEGIN
    INSERT OR IGNORE INTO traces
    SELECT value, NEW.guild FROM json_tree(NEW.data) WHERE key = 'user';
END;

CREATE INDEX plays_by_time ON plays (at);
