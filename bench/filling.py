"""Sheets, macros, journals and house rules at their limits.

They are written straight into the database, since typing them in would take hours. A full sheet
is first passed by the bot's own validation.
"""

from functools import cache
from itertools import product
from string import ascii_lowercase

import msgspec

from bot.core.names import name_key
from bot.dice.limits import MAX_LENGTH
from bot.play.admin.setting_edits import MAX_MACROS
from bot.sheets import limits
from bot.sheets.changing.validation import validate
from bot.sheets.files.armoury import MAX_ITEMS
from bot.sheets.sheet import (
    EFFECT,
    ITEM,
    MACRO,
    NOTES,
    PRIVATE_NOTES,
    RESTS,
    TEXT,
    TRACK,
    VALUE,
    Entry,
    Sheet,
)
from tests.shipped import character_of

JAB, COMBO = "d6" + "+x" * 96, "+".join(["Jab"] * 48)
COMBO_VALUES = f"x 1, Jab = {JAB}, Combo = {COMBO}"
ROOM = 30
"""Entries and marks that a full sheet leaves free, so that commands can still add some."""
WORDS = ["".join(letters) for letters in product(ascii_lowercase, repeat=2)]


def names(stem, count):
    return [stem + word for word in WORDS[:count]]


def formulas(count, first="d6"):
    """Each is as long as may be, and like no other."""
    return [
        Entry(VALUE, name, text=f"{first}+{100 + number}" + "+x" * 97)
        for number, name in enumerate(names("Qf", count))
    ]


def counters(count, maximum):
    """Half spent, and refilled by a rest. `maximum` gives the formula for each one's number."""
    for number, name in enumerate(names("Qc", count)):
        yield Entry(VALUE, name, text=maximum(number))
        yield Entry(TRACK, name, -50, data={RESTS: 1})


@cache
def filler():
    """What fills a sheet: some of every kind that costs, up to the limits on entries and text."""
    boosted = names("Qboostedvalue", limits.MAX_PROPERTIES)
    properties = dict.fromkeys(names("a long property ", limits.MAX_PROPERTIES), 1)
    note = "🎲 *" * (limits.MAX_ENTRY_NOTE // 3)
    entries = (
        Entry(VALUE, "x", text="1"),
        Entry(VALUE, "Jab", text=JAB),
        Entry(VALUE, "Combo", text=COMBO),
        *(Entry(VALUE, name, text="1") for name in boosted),
        *formulas(150),
        *counters(100, lambda number: f"{100 + number}" + "+x" * 97),
        *(Entry(MACRO, name, text="d6" + "+x" * 499) for name in names("Qm", 30)),
        *(Entry(ITEM, name, 1, note, properties) for name in names("Qi", 140)),
        *(
            Entry(EFFECT, name, 10**6, data=dict.fromkeys(boosted[:24], 1))
            for name in names("Qe", limits.MAX_MARKS - ROOM)
        ),
        *(
            Entry(TEXT, name, text="🎲\n" * (limits.MAX_NOTE // 2))
            for name in (NOTES, PRIVATE_NOTES)
        ),
    )
    validate(character_of(Sheet("Full", "freeform", entries)), entries)
    return entries


def add_entries(watch, entries, where="1"):
    """To each sheet that does not have them yet."""
    more = msgspec.json.encode(entries).decode()
    watch.sql(
        "UPDATE sheets SET entries = iif(entries = '[]', ?1, rtrim(entries, ']') || ',' || "
        f"substr(?1, 2)) WHERE {where} AND NOT instr(entries, ?2)",
        more,
        f'"{entries[-1].name}"',
    )


def copy_sheet(watch, name, stem, count, **columns):
    """Copies called `stem 1` and so on. `columns` are SQL, in which `n` is the copy's number."""
    c = {each: each for each in ("owner", "npc", "hidden", "deleted")} | columns
    watch.sql(
        "WITH copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < ?) "
        f"INSERT INTO sheets SELECT NULL, guild, {c['owner']}, ? || n, ? || n, game, {c['npc']}, "
        f"{c['hidden']}, home, {c['deleted']}, entries FROM sheets, copies WHERE name = ?",
        count,
        f"{stem} ",
        f"{name_key(stem)} ",
        name,
    )


def repeat_last_deed(watch, times):
    """As if it had been done again and again. Each copy says what the first one did."""
    ((last,),) = watch.sql("SELECT max(id) FROM deeds")
    copies = f"WITH copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < {times})"
    for table, key in (("deeds", "id"), ("revisions", "deed")):
        columns = [name for (name,) in watch.sql("SELECT name FROM pragma_table_info(?)", table)]
        copied = ", ".join(f"{name} + n" if name == key else name for name in columns)
        source = f"{table}, copies WHERE {key} = {last}"
        watch.sql(f"{copies} INSERT INTO {table} SELECT {copied} FROM {source}")


def fill_macros(watch, user, text_of=None):
    """As many as may be, with some room left. Each is long, and reads another sheet."""
    for name in names(f"Qmacro{'s' * (not user)}", MAX_MACROS - 2 * ROOM):
        text = ("Raven.Jab" + "+1" * MAX_LENGTH)[: MAX_LENGTH - 1]
        text = text_of(name) if text_of else text
        values = watch.player.guild, user, name_key(name), name, text
        watch.sql("INSERT INTO macros VALUES (?, ?, ?, ?, ?)", *values)


def fill_library(watch, user, game="2d6"):
    """A nearly full bestiary, and several hundred items."""
    for shelf, most in (("bestiary", limits.MAX_NPCS_A_PLAYER), ("armoury", MAX_ITEMS)):
        for name in names("Qsaved", most - 50):
            entries = f'[{{"kind":"item","name":"{name}","amount":1,"data":{{"damage":2}}}}]'
            values = watch.player.guild, shelf, name_key(name), name, game, user, entries
            watch.sql("INSERT INTO library VALUES (NULL, ?, ?, ?, ?, ?, ?, 0, 0, 0, ?)", *values)
