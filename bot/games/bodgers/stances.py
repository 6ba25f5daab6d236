"""How a character fights until they say otherwise, and what a shield held still covers."""

from bot.core.markup import escape
from bot.core.refusal import Refusal
from bot.games.bodgers import gear, harm, wounds
from bot.games.bodgers.melee import STYLES, Style
from bot.games.bodgers.rolls import told
from bot.games.bodgers.tables import TABLES, has_word, part_of
from bot.rules.procedures.lines import Answer, Menu, Option, Prompt
from bot.rules.procedures.procedure import Report
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changes import Put, Remove
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry, Property


def _covers(shield: gear.Weapon) -> int:
    """How many locations beside the shield arm."""
    sizes = [n for size, n in TABLES.shield_covers.items() if has_word(shield.name, [size])]
    if count := shield.number("covers") or next(iter(sizes), 0):
        return max(1, count)
    raise Refusal(
        f"How big is {escape(shield.name)}? Give it `covers` with `/item`: 1 for a small shield, "
        "2 for a medium one and 3 for a large."
    )


def _under_hoplite_shield(at: str) -> bool:
    upper_leg = part_of(at) == "leg" and not has_word(at, ("lower", "shin", "foot", "knee"))
    return upper_leg or part_of(at) in ("chest", "abdomen")


class Stance(Step, frozen=True, tag="bodgers.stance"):
    who: int
    style: Style | None = None
    weapon: str = ""
    cover: bool = False

    def run(self, scene: Scene, answer: Answer) -> Report:
        who = scene[self.who]
        data: dict[str, Property] = {"style": STYLES[self.style].lower()} if self.style else {}
        if self.weapon:
            data["weapon"] = gear.weapon_for(who, self.weapon).name
        title = told("**{}** takes a stance", who.name)
        if self.cover:
            covered = self._covered(scene, who, answer)
            if isinstance(covered, Prompt):
                return Report(title, prompt=covered, then=self, private=who.sheet.hidden)
            data["cover"] = ", ".join(covered)
        if not data:
            title = told("**{}** keeps no stance", who.name)
            return Report(
                title, paid=(Remove(who.id, EFFECT, gear.STANCE),), private=who.sheet.hidden
            )
        kept = Put(who.id, Entry(EFFECT, gear.STANCE, data=data))
        return Report(title, paid=(kept,), private=who.sheet.hidden)

    def _covered(self, scene: Scene, who: Character, answer: Answer) -> list[str] | Prompt:
        shield = gear.shield(who)
        if shield is None:
            how = who.command("item", name="Shield")
            raise Refusal(f"{escape(who.name)} has no shield in use. Add one with {how}.")
        table = list(dict.fromkeys(harm.locations(scene)[::-1]))
        if has_word(shield.name, ["hoplite"]):
            return list(filter(_under_hoplite_shield, table))
        most = _covers(shield)
        arm = [at for at in table if wounds.limb_at(at) == wounds.SHIELD_ARM]
        if 0 < len(answer.values) <= most:
            return [*arm, *answer.values]
        options = tuple(Option(at, at) for at in table if at not in arm)
        menu = Menu("cover", f"Cover up to {most}", options, most=most)
        return Prompt(told("What does the shield cover, beside its arm?"), menus=(menu,))
