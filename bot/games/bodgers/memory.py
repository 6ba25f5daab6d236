"""Learning and forgetting spells, within what INT can hold."""

from msgspec.structs import replace

from bot.core.markup import code, escape
from bot.core.refusal import Refusal
from bot.games.bodgers import spells
from bot.games.bodgers.rolls import told
from bot.games.bodgers.spells import Named
from bot.rules.procedures.lines import Answer
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.applying import apply
from bot.sheets.changes import Change, Put, Remove
from bot.sheets.character import Character
from bot.sheets.sheet import SPELL, Entry


def learned(who: Character, named: Named, points: int = 0) -> Entry:
    """The sheet's entry with that many points; by default, one more than it has."""
    spell = named.spell
    if spell.use_of:
        raise Refusal(f"{code(spell.name)} is a use of {code(spell.use_of)}. Learn that.")
    fixed = spell.points or int(spell.school == "sorcery")
    if fixed and points not in (0, fixed):
        raise Refusal(f"{code(spell.name)} is always learned at {fixed}. Leave out the number.")
    entry = who.sheet.entry(SPELL, named.name) or Entry(SPELL, named.name)
    return replace(entry, amount=fixed or points or entry.amount + 1)


def require_room(before: Character, after: Character) -> None:
    held, room = spells.memory(after)
    if room is not None and held > max(room, spells.memory(before)[0]):
        raise Refusal(
            f"That would be {held} points of spells, and {escape(after.name)}'s INT holds {room}. "
            "Make room with `/bodgers learn`'s `forget`."
        )


class Learn(Step, frozen=True, tag="bodgers.learn"):
    who: int
    spell: str = ""
    points: int = 0
    forget: str = ""

    def run(self, scene: Scene, answer: Answer) -> Report:
        who = scene[self.who]
        changes: list[Change] = []
        lines = []
        if self.forget:
            gone = who.pick(SPELL, self.forget)
            changes.append(Remove(who.id, SPELL, gone.name))
            named = spells.recognised(gone.name)
            if named and named.spell.school == "spirit":
                lines.append(told("-# Only sorcery comes back from a book: this one is gone."))
        if self.spell:
            entry = learned(who, spells.spell_called(self.spell, who), self.points)
            changes.append(Put(who.id, entry))
        if not changes:
            raise Refusal("Name a `spell` to learn, or one to `forget`.")
        after, _ = apply(who, changes)
        require_room(who, after)
        held, room = spells.memory(after)
        if room is not None:
            lines.append(say("{} of {} INT is in use.", held, room, about=[who]))
        title = told("**{}**'s spells", who.name)
        return Report(title, tuple(lines), paid=tuple(changes), private=who.sheet.hidden)
