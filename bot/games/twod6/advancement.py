"""Experience: awarding it, and spending it on values, talents, spells and special items."""

from msgspec.structs import replace

from bot.core.markup import escape
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.games.twod6 import gear
from bot.games.twod6.magic import MAX_LEVEL, magnitude
from bot.games.twod6.spellbook import (
    SYSTEM,
    TALENT,
    TALENTS,
    casts_freely,
    has_talent,
    known_tiers,
    over_limit,
    require_tier,
    sample_spell,
    spell_meant,
    torata_entry,
    torata_spell,
)
from bot.games.twod6.working import GAME, Working, heading
from bot.rules.procedures.lines import Answer, Option, Prompt
from bot.rules.procedures.procedure import Report, say
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changes import Change, Put, Raise, Shift
from bot.sheets.character import Character
from bot.sheets.sheet import ITEM, SPELL, Entry

XP = "XP"
USUAL_QUALITIES = 3
STARTING_GEAR_XP = 3


def shortfall(character: Character, cost: int) -> str:
    has = character.gauge(XP).current
    return f"That costs {cost} XP, and the sheet has {has}." * (cost > max(0, has))


def xp_cost(character: Character, cost: int, otherwise: str = "") -> list[Change]:
    if short := shortfall(character, cost):
        raise Refusal(f"{short} `/2d6 xp award` gives more (characters start with 50).{otherwise}")
    return [Shift(character.id, XP, -cost, cost=True)] * bool(cost)


class Award(Step, frozen=True, tag="2d6.award"):
    characters: tuple[int, ...]
    amount: int
    reason: str = ""

    def run(self, scene: Scene, answer: Answer) -> Report:
        title = heading("**{} XP**" + " · {}" * bool(self.reason), self.amount, self.reason)
        working = Working(scene, title)
        for each in self.characters:
            working.charge(scene[each], Shift(each, XP, self.amount))
        return working.report(private=all(scene[each].sheet.hidden for each in self.characters))


class Spend(Step, frozen=True, tag="2d6.spend"):
    character: int
    cost: int
    on: str

    def run(self, scene: Scene, answer: Answer) -> Report:
        character = scene[self.character]
        payment = xp_cost(character, self.cost)
        values = character.vocabulary.candidates(self.on, prefixes=False)
        values = [name for name in values if character.role(name) != "item" and name != XP]
        talents = [name for name in TALENTS if name_key(name) == name_key(self.on)]
        name = next(iter(values[:1] * (len(values) == 1) or talents), self.on)
        kind = answer.key or ("skill" if len(values) == 1 else "talent" if talents else "")
        name = name[0].upper() + name[1:] if name.islower() else name
        working = Working(scene, heading("**{}** spends XP on **{}**", character.name, name))
        if kind == "skill":
            working.paid += [*payment, Raise(character.id, name, 1)]
        elif kind == "talent":
            if has_talent(character, name):
                raise Refusal(f"{escape(character.name)} has {escape(name)} already.")
            working.paid += [*payment, Put(character.id, Entry(TALENT, name))]
        elif kind:
            working.paid += payment
        else:
            like = ", ".join(values or character.vocabulary.like(self.on)[:4])
            question = "That is not on the sheet" + " (it has {})" * bool(like) + ". What is it?"
            buttons = (
                Option("skill", "A new skill"),
                Option("talent", "A talent"),
                Option("other", "Something else"),
            )
            question += "\n-# Spells are bought with `/2d6 learn`, and items with `/2d6 gear`."
            working.ask(Prompt(say(question, like, about=[character]), buttons), self)
        return working.report(private=character.sheet.hidden)


class Learn(Step, frozen=True, tag="2d6.learn"):
    character: int
    spell: str
    level: int = 0
    """0 for the next one."""
    free: bool = False
    ritual: bool = False

    def run(self, scene: Scene, answer: Answer) -> Report:
        character = scene[self.character]
        meant = spell_meant(character, self.spell, scene.rule(GAME, "magic"), new=True)
        if meant.system == "instant":
            raise Refusal("Instant spells have no levels. Change one with `/2d6 instant`.")
        working = Working(scene)
        learn = self._torata if meant.system == "torata" else self._sample
        entry, cost = learn(working, character, meant.name)
        entry = replace(entry, data={**entry.data, SYSTEM: meant.system})
        working.title = heading("**{}** learns **{} {}**", character.name, entry.name, entry.amount)
        if not self.free and not casts_freely(character):
            working.paid += xp_cost(character, cost, " If it is paid for already, set `free`.")
        working.paid.append(Put(character.id, entry))
        return working.report(private=character.sheet.hidden)

    def _torata(self, working: Working, character: Character, name: str) -> tuple[Entry, int]:
        spell = torata_spell(name)
        if self.ritual:
            raise Refusal("Only sample spells are learned as rituals. See `/2d6 ritual`.")
        if self.level:
            require_tier(spell.name, self.level, spell.tiers)
        known = known_tiers(character, spell)
        unknown = spell.tiers[len(known) :]
        bought = [tier for tier in unknown if tier <= self.level] if self.level else unknown[:1]
        if not bought:
            raise _known_already(character, spell.name, known[-1])
        if len(bought) > 1:
            tiers = " + ".join(map(str, bought))
            working.say("-# Tiers come in order: {} = {} XP", tiers, sum(bought), about=[character])
        entry = torata_entry(character, spell) or Entry(SPELL, spell.name)
        return replace(entry, amount=bought[-1]), sum(bought)

    def _sample(self, working: Working, character: Character, name: str) -> tuple[Entry, int]:
        old = character.sheet.entry(SPELL, name)
        known = max(1, old.amount) if old else 0
        level = self.level or known + 1
        if level <= known or level > MAX_LEVEL:
            raise _known_already(character, name, known)
        working.say("-# {}", sample_spell(name).does.format(magnitude(level)), about=[character])
        if warning := over_limit(character, adding=old is None):
            working.say("⚠ {}", warning, about=[character])
        entry = old or Entry(SPELL, name)
        data = {**entry.data, "ritual": 1} if self.ritual else entry.data
        return replace(entry, amount=level, data=data), level - known


def _known_already(character: Character, name: str, level: int) -> Refusal:
    return Refusal(f"{escape(character.name)} already knows {escape(name)} {level}.")


class BuyGear(Step, frozen=True, tag="2d6.gear"):
    """Only what is added to the sheet is paid for, so the click works the price out again."""

    character: int
    name: str
    qualities: str = ""
    technical: bool | None = None
    free: bool = False
    quoted: int | None = None

    def run(self, scene: Scene, answer: Answer) -> Report:
        character = scene[self.character]
        old = character.sheet.entry(ITEM, self.name)
        had = gear.qualities_of(old) if old else ()
        both = (*had, *gear.read_qualities(self.qualities))
        qualities = tuple({name_key(quality.name): quality for quality in both}.values())
        item = old or Entry(ITEM, self.name, 1)
        data = dict(item.data)
        if qualities:
            data["qualities"] = gear.listed(gear.read_qualities(gear.listed(qualities)))
        if self.technical is not None:
            data["technical"] = int(self.technical)
        item = replace(item, data=data)

        working = Working(scene, heading("**{}** · special item", item.name))
        prices = {
            "Item": int(old is None),
            "qualities": gear.levels_gained(had, qualities),
            "slots": gear.slots(qualities) - gear.slots(had),
        }
        cost = sum(prices.values())
        if cost:
            sums = " + ".join(f"{what} {price}" for what, price in prices.items() if price)
            working.say("{} = **{} XP**", sums, cost, about=[character])
        _explain(working, character, item, cost)
        cost *= not self.free and not casts_freely(character)
        if short := shortfall(character, cost):
            working.say(short + " `free` adds it at no cost.", about=[character])
        elif item == old:
            working.say("{} has it already.", character.name, about=[character])
        elif cost == self.quoted:
            working.paid += [*xp_cost(character, cost), Put(character.id, item)]
        elif character.id > 0:
            has = character.gauge(XP).current
            question = say("{} has {} XP.", character.name, has, about=[character])
            if not cost:
                question = say("It costs {} nothing.", character.name, about=[character])
            buy = Option("buy", "Buy" if cost else "Add", chosen=True)
            working.ask_owner(character, question, [buy], replace(self, quoted=cost))
        return working.report(restart=True, private=character.sheet.hidden)


def _explain(working: Working, character: Character, item: Entry, cost: int) -> None:
    qualities, stat = gear.qualities_of(item), gear.wielding_stat(item)
    if qualities:
        template = "{} · needs **{} {}**"
        working.say(
            template, gear.listed(qualities), stat, gear.levels(qualities), about=[character]
        )
    if qualities and (character.id > 0 or character.is_set(stat)):
        choices = gear.usable(qualities, character.whole(stat))
        uses = " or ".join(map(gear.listed, choices)) or "none of it"
        uses = "all of it" if choices == [qualities] else uses
        template = "With {} {}, {} can use {}."
        working.say(template, stat, character.whole(stat), character.name, uses, about=[character])
    if len(qualities) > USUAL_QUALITIES:
        working.say("-# Items seldom have over {} qualities.", USUAL_QUALITIES, about=[character])
    if cost > STARTING_GEAR_XP:
        template = "-# That is over the {} XP suggested for starting gear."
        working.say(template, STARTING_GEAR_XP, about=[character])
