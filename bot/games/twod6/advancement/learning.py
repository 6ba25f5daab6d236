"""Learning a spell, or more of one."""

from typing import Annotated

from msgspec.structs import replace

from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.games.twod6.advancement.experience import xp_cost
from bot.games.twod6.game import GAME
from bot.games.twod6.options import Actor
from bot.games.twod6.rolls import SPELLCASTING, subjects
from bot.games.twod6.spells import spellbook
from bot.games.twod6.spells.tables import MAX_LEVEL
from bot.rules.actions import Numeric, Parameter, Typing, Words, action
from bot.rules.procedures.lines import CANCEL, Answer, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changing.changes import Put
from bot.sheets.character import Character
from bot.sheets.sheet import SPELL, Entry


def _spells(typing: Typing) -> list[str]:
    house, spells = typing.rule("magic"), typing.who.sheet.all(SPELL)
    own = [each.name for each in spells if spellbook.system_of(each, house) != "instant"]
    return own + spellbook.listed_names(house, uses=False)


@action("Learn a spell, or more of one, for XP")
def learn(
    scene: Scene,
    *,
    spell: Annotated[
        str,
        Words(
            "A listed spell, or a name for a sample spell of your own", longest=60, suggest=_spells
        ),
    ],
    level: Annotated[int, Numeric("The level or tier to reach; by default the next", 1, 20)] = 0,
    free: Annotated[bool, Parameter("It is paid for already")] = False,
    ritual: Annotated[bool, Parameter("A sample spell that takes an hour or more")] = False,
    character: Actor,
) -> None:
    Learn(character.id, spell, level, free, ritual).run(scene, Answer())


class Learn(Step, frozen=True, tag="2d6.learn"):
    """Learning a spell. It waits before XP is spent on one that could not be cast."""

    character: int
    spell: str
    level: int = 0
    free: bool = False
    ritual: bool = False

    def run(self, scene: Scene, answer: Answer) -> None:
        who, scene.restart = scene[self.character], True
        scene.confide(who)
        if answer.key == CANCEL.key:
            return scene.announce("Cancelled.")
        meant = spellbook.spell_meant(who, self.spell, scene.rule(GAME, "magic"), new=True)
        if meant.system == "instant":
            raise Refusal("Instant spells have no levels. Change one with `/2d6 instant`.")
        if meant.system == "torata" and self.ritual:
            raise Refusal("Only sample spells are learned as rituals. See `/2d6 ritual`.")
        raised = _torata if meant.system == "torata" else _sample
        entry, cost = raised(scene, who, meant.name, self.level)
        data = entry.data | ({"ritual": 1} if self.ritual else {})
        scene.title("**{who}** learns **{spell} {at}**", who=who, spell=entry, at=entry.amount)
        is_free = self.free or spellbook.casts_freely(who)
        hint = msg("If it is paid for already, set `free`.")
        payment = [] if is_free else xp_cost(who, cost, hint)
        if meant.system == "sample" and not subjects(who, SPELLCASTING):
            scene.say("⚠ Casting it takes Spellcasting, which {who} does not have.", who=who)
            if payment and not answer.key:
                question = msg("Learn it anyway, for {cost} XP?", cost=cost)
                anyway = Option("anyway", msg("Learn anyway"))
                return scene.ask(question, replace(self, level=entry.amount), anyway, CANCEL)
        learned = replace(entry, data=data | {spellbook.SYSTEM: meant.system})
        return scene.charge(*payment, Put(who.id, learned))


def _torata(scene: Scene, who: Character, name: str, level: int) -> tuple[Entry, int]:
    """The spell at that tier, or with 0 its next, and the XP for every tier up to there."""
    spell = spellbook.torata_spell(name)
    spellbook.require_tier(spell.name, level, spell.tiers)
    known = spellbook.known_tiers(who, spell)
    unknown = spell.tiers[len(known) :]
    bought = [tier for tier in unknown if tier <= level] if level else unknown[:1]
    if not bought:
        raise _known_already(who, spell.name, known[-1])
    if len(bought) > 1:
        tiers = " + ".join(map(str, bought))
        scene.say("-# Tiers come in order: {tiers} = {cost} XP", tiers=tiers, cost=sum(bought))
    entry = spellbook.torata_entry(who, spell) or Entry(SPELL, spell.name)
    return replace(entry, amount=bought[-1]), sum(bought)


def _sample(scene: Scene, who: Character, name: str, level: int) -> tuple[Entry, int]:
    """The spell at that level, or with 0 its next, and the XP for the levels gained."""
    old = who.sheet.entry(SPELL, name)
    known = max(1, old.amount) if old else 0
    level = level or known + 1
    if level <= known or level > MAX_LEVEL:
        raise _known_already(who, name, known)
    scene.say("-# {does}", does=spellbook.sample_spell(name).says(level))
    if warning := spellbook.over_limit(who, adding=old is None):
        scene.say("⚠ {warning}", warning=warning)
    return replace(old or Entry(SPELL, name), amount=level), level - known


def _known_already(who: Character, spell: str, level: int) -> Refusal:
    return Refusal("{who} already knows {spell} {level}.", who=who, spell=spell, level=level)
