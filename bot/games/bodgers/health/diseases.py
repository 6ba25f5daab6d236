"""A disease on a sheet: its form, and the rolls that fall due as time passes."""

from collections.abc import Iterator

from msgspec.structs import replace

from bot.core.message import Message, plural, term
from bot.sheets.as_typed.belongings import ROUNDS_IN
from bot.sheets.changing.changes import Change, Put
from bot.sheets.character import Character
from bot.sheets.sheet import Entry

DISEASE = "disease"
WAITED = "_waited"
"""The rounds that have passed and have not yet been rolled for."""
FORMS = term("normal"), term("acute"), term("terminal")
PERIODS = ROUNDS_IN["week"], ROUNDS_IN["day"], 4 * ROUNDS_IN["hour"]


def severity(illness: Entry) -> int:
    return next((at for at, form in enumerate(FORMS) if form == illness.data.get("form")), 0)


def waited(illness: Entry) -> int:
    return max(0, illness.number(WAITED))


def pass_time(who: Character, rounds: int) -> list[Change]:
    return [
        Put(who.id, replace(each, data={**each.data, WAITED: waited(each) + rounds}))
        for each in who.sheet.all(DISEASE)
    ]


def reminders(who: Character) -> Iterator[Message]:
    for illness in who.sheet.all(DISEASE):
        if due := waited(illness) // PERIODS[severity(illness)]:
            yield plural(
                "{who} is due {count} roll against {name}: {how}.",
                "{who} is due {count} rolls against {name}: {how}.",
                due,
                who=who,
                name=illness,
                how=who.command("bodgers disease", name=illness.name),
            )
