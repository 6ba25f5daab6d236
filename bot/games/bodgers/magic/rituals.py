"""Ceremonies, enchantments and summoning, and the grimoires that describe them."""

from itertools import count
from typing import Annotated, Literal, TypeAlias

from msgspec.structs import replace

from bot.core.message import msg, plural, term
from bot.core.refusal import Refusal
from bot.dice.tree import Check, Dice
from bot.games.bodgers import weapons
from bot.games.bodgers.advancement.experience import offer_checks
from bot.games.bodgers.game import GAME
from bot.games.bodgers.magic import costs, cults, spells
from bot.games.bodgers.magic.memory import require_whole_spell
from bot.games.bodgers.magic.spells import MOST_POINTS, knows_all, recognised, spell_called
from bot.games.bodgers.options import actor, other
from bot.games.bodgers.rolls import plan, roll, throw
from bot.games.bodgers.tables import STATS
from bot.games.bodgers.values import SUCCESS, divided, number
from bot.rules import gear
from bot.rules.actions import Numeric, Parameter, Typing, Words, action
from bot.rules.checks import Part
from bot.rules.procedures.scene import Scene
from bot.sheets.changing.changes import Append, Change, Put, Raise
from bot.sheets.character import Character
from bot.sheets.sheet import BROKEN, ITEM, RESTS, SPELL, TRACK, VALUE, Entry, Property

Kind: TypeAlias = Literal[
    "ceremony", "armouring", "binding", "mp matrix", "spell matrix", "strengthening", "restore",
    "summoning",
]  # fmt: skip
Skill: TypeAlias = Literal["Enchantment", "Summoning", "Ceremony"]
_GRIMOIRE = "Grimoire"
_SKILLS = {"ceremony": "Ceremony", "summoning": "Summoning"}
_SPELLS = {
    "armouring": "Armouring Enchantment",
    "binding": "Binding Enchantment",
    "mp matrix": "Magic Point Matrix",
    "spell matrix": "Spell Matrix",
    "strengthening": "Strengthening Enchantment",
}
_MISHAPS = {
    "Summoning": msg("-# Perhaps hostile spirits come: the GM decides."),
    "Enchantment": msg("-# Perhaps the thing breaks: the GM decides."),
    "Ceremony": msg("-# Perhaps worse follows: the GM decides."),
}
_BOOK = term("An NPC with a Grimoire value, or a level")
_TARGET = other(
    term("Who is enchanted or summoned, or their POW"), "POW", term("The creature"), "actor"
)


def _skill_for(kind: str) -> str:
    return _SKILLS.get(kind, "Enchantment")


def _objects(typing: Typing) -> list[str]:
    """The character's spells, the species that they can summon, and their items."""
    known = [each.named for each in spells.sources(typing.who) if each.entry.kind == SPELL]
    names = [each.subject if each.spell.school == "ritual" else each.name for each in known]
    return [*filter(None, names), *(item.name for item in typing.who.sheet.all(ITEM))]


@action("Perform a ceremony, enchantment or summoning")
def ritual(
    scene: Scene,
    *,
    kind: Annotated[Kind, Parameter("Which")],
    points: Annotated[int, Numeric("POW to spend, or MP to summon", 1, 1000)] = 1,
    on: Annotated[str, Words("The item, spell or species", longest=60, suggest=_objects)] = "",
    target: Annotated[Character, _TARGET],
    ceremony: Annotated[int, Numeric("The bonus to work for", 0, MOST_POINTS)] = 0,
    grimoire: Annotated[Character | None, other(_BOOK, _GRIMOIRE, _GRIMOIRE, "none")],
    size: Annotated[int, Numeric("SIZ of the item to armour", 1, 1000)] = 1,
    conditions: Annotated[bool, Parameter("1 more POW")] = False,
    area: Annotated[int, Numeric("Metres across; 1 POW each", 0, MOST_POINTS)] = 0,
    store: Annotated[str, costs.STORE] = "",
    character: Annotated[Character, actor(lambda given: [_skill_for(given["kind"])])],
) -> None:
    who, skill = character, _skill_for(kind)
    GAME.require_able(who)
    if ceremony and grimoire:
        raise Refusal("Ceremony is no help to someone who follows a grimoire. Leave one out.")
    if ceremony:
        _hold_ceremony(scene, who, ceremony)
    if (conditions or area) and skill != "Enchantment":
        raise Refusal("Only an enchantment takes `conditions` or an `area`.")
    if (conditions or area) and kind == "restore":
        raise Refusal("Conditions come back by themselves. Leave out `conditions` and `area`.")
    if store and kind != "summoning":
        raise Refusal("Only a summoning spends MP. Leave out `store`.")
    if kind == "summoning" and target is who:
        raise Refusal("Give the creature as the `target`: an NPC, or just its POW.")
    matrix = _matrix(who, on, points) if kind == "spell matrix" else {}
    item = _item(scene, target, on) if on and kind in ("armouring", "restore") else None
    if kind == "restore" and item and not item.flag(BROKEN):
        raise Refusal("{item} is not broken, so there is nothing to restore.", item=item)
    if kind == "binding" and target is not who and scene.sees(target):
        _require_room_for(target, points)
    if kind == "armouring":
        key = _armour_key(target, item) if item else ""
        size = size if item else max(1, number(target, "SIZ"))
        if 2 * points < size and scene.sees(target):
            needed = divided(size, 2)
            raise Refusal("1 AP on SIZ {siz} takes {n} POW. Raise `points`.", siz=size, n=needed)
    if not (grimoire or knows_all(who)) and (kind in _SPELLS or kind == "summoning"):
        needed_spell = _SPELLS.get(kind) or f"Summon {on or _species(who)}"
        costs.require_known(who, spell_called(needed_spell, who))
    if who.id > 0 and kind != "ceremony":
        cost = points + conditions + area
        scene.charge(
            costs.paying(who, store, cost) if kind == "summoning" else _sacrifice(who, cost)
        )

    name = _SPELLS.get(kind) or _SKILLS.get(kind) or msg("Restore")
    scene.title("**{who}** performs a ritual", who=who)
    scene.subtitle("**{who}** performs a ritual: **{name}**", who=who, name=name, about=who)
    total = _perform(scene, who, skill, ceremony, grimoire)
    if total < SUCCESS:
        return
    times = total // 10
    if times > 1:
        scene.announce("**{times} times as effective.**", times=times)
    points *= times
    marks: dict[str, Property] = {"with": term("conditions")} if conditions else {}
    marks |= {"area": f"{area} m"} if area else {}
    match kind:
        case "summoning" if number(target, "POW") <= points:
            scene.announce("**{who} appears.**", who=target)
        case "summoning":
            scene.announce("**{who} is too strong to be brought.**", who=target)
        case "strengthening":
            number(target, "max HP")  # HP that were never set cannot be raised.
            scene.affect(who, target, Raise(target.id, "HP", points))
        case "armouring":
            scene.affect(who, target, *_armoured(scene, target, item, key, points, size))
        case "restore" if item:
            scene.affect(who, target, Put(target.id, weapons.repaired(item)))
        case "mp matrix":
            _store(scene, who, points * (1 + divided(total - SUCCESS, 2)))
        case "spell matrix":
            marks = {**matrix, "points": points, **marks}
            scene.charge(Append(who.id, Entry(ITEM, "Matrix", 1, data=marks)))
        case "binding":
            held = on or (term("a creature") if target is who else target.name)
            marks = {"holds": held, "stats": points, **marks}
            scene.charge(Append(who.id, Entry(ITEM, "Binding", 1, data=marks)))
            if target is not who and points < (n := _stats_of(target)):
                scene.say("{who} has {n} stats, so it is too weak.", who=target, n=n, about=target)


def _hold_ceremony(scene: Scene, who: Character, bonus: int) -> None:
    """Say how long a ceremony takes, or refuse one that is beyond the caster's skill or CON."""
    skill, con, hours = number(who, "Ceremony"), number(who, "CON"), 3 * 4 ** (bonus - 1)
    if bonus > skill:
        raise Refusal("{who} has Ceremony {skill}, so can add at most that.", who=who, skill=skill)
    time = plural("{count} hour", "{count} hours", hours)
    if hours > 24 * con:
        time = plural("{count} day", "{count} days", hours // 24) if hours >= 24 else time
        raise Refusal("That ceremony takes {time}, and CON {n} lasts only {n}.", time=time, n=con)
    scene.say("The ceremony takes **{time}**.", time=time, about=who)


def _matrix(who: Character, typed: str, points: int) -> dict[str, Property]:
    """A new matrix's properties. POW that would make a useless one is refused."""
    if not typed:
        raise Refusal("Name the spell to put in the matrix as `on`.")
    named = spell_called(typed, who)
    require_whole_spell(named)
    spell, known = named.spell, costs.require_known(who, named, by_heart=True)
    size = spell.points or int(spell.school == "sorcery")
    if size and (points % size if spell.school == "divine" else points != size):
        raise Refusal(
            "A matrix of {it:code} needs {n} POW. Give that as `points`.", it=named, n=size
        )
    costs.require_points(who, named, max((each.points for each in known), default=0), points)
    if spell.school != "divine":
        return {"spell": named.name}
    return {"spell": named.name, spells.RECHARGE: cults.recharge_for_matrix(who, known)}


def _stats_of(creature: Character) -> int:
    return sum(bool(creature.formula(stat)) for stat in STATS)


def _require_room_for(creature: Character, points: int) -> None:
    if points < (n := _stats_of(creature)):
        raise Refusal("Binding {who} needs {n} POW, one a stat. Raise `points`.", who=creature, n=n)


def _item(scene: Scene, target: Character, typed: str) -> Entry:
    if not scene.sees(target):
        raise Refusal("Only its GM can enchant what {who} carries.", who=target)
    return target.pick(ITEM, typed)


def _species(who: Character) -> str:
    """The one species that the character knows how to summon."""
    rituals = [recognised(entry.name) for entry in who.sheet.all(SPELL)]
    known = [each.subject for each in rituals if each and each.spell.name == "Summon"]
    if len(known) != 1:
        raise Refusal("Name the species as `on`. Each is a ritual of its own: `Summon (Ghost)`.")
    return known[0]


def _sacrifice(who: Character, cost: int) -> Change:
    if cost >= (has := number(who.unaffected, "POW")):
        raise Refusal(
            "That takes {n} POW, and {who} has only {has} in all.", n=cost, who=who, has=has
        )
    return Raise(who.id, "POW", -cost)


def _perform(
    scene: Scene, who: Character, skill: str, ceremony: int, book: Character | None
) -> int:
    """Make the ritual's roll, and tell of a failure. A grimoire caps the skill at its level."""
    more: Part = ceremony, term("ceremony")
    if book:
        more = min(0, _level(book) - number(who, skill)), term("by the book")
    total = roll(scene, who, skill, more, reads=[book] if book else []).total
    if total <= 0:
        scene.announce("**It goes badly wrong**, and what was spent is lost.")
        scene.say(_MISHAPS[skill], about=who)
    elif total < SUCCESS:
        scene.announce("**It fails**, and what was spent is lost.")
    offer_checks(scene, [(who.id, skill)])
    return total


def _armour_key(who: Character, item: Entry) -> str:
    """The property that armouring raises. What is neither weapon nor armour only gets harder."""
    is_weapon = any(each.item == item for each in weapons.ready_weapons(who))
    if is_weapon or {"parry", "damage"} & set(item.data):
        question = msg("What is the parry of {item}, before the enchantment?", item=item)
        gear.needed(who, item, "parry", question, gear.numbers(0, 12))
        return "parry"
    question = msg("How many AP does {item} give its wearer? 0 if it is no armour.", item=item)
    return (
        "armour" if gear.needed(who, item, "armour", question, gear.numbers(0, 12)) else "hardness"
    )


def _armoured(
    scene: Scene, who: Character, item: Entry | None, key: str, n: int, size: int
) -> list[Change]:
    gain = 2 * n // size
    scene.say("2 × {n} ÷ SIZ {size} gives **{gain} AP**.", n=n, size=size, gain=gain)
    if item is None:
        return [Raise(who.id, "Armour", gain)] if gain else []
    stronger = replace(item, data={**item.data, key: item.number(key) + gain})
    return [Put(who.id, stronger, adds=(key,))]


def _store(scene: Scene, who: Character, size: int) -> None:
    """Add a store of MP as a counter of its own, which starts empty and refills on a rest."""
    names = (f"MP Store {each}" for each in count(1))
    name = next(name for name in names if not who.vocabulary.exact(name))
    entries = Entry(VALUE, name, text=str(size)), Entry(TRACK, name, -size, data={RESTS: 1})
    scene.say("It stores **{size} MP**. Fill it with `/track`.", size=size, about=who)
    scene.charge(*(Put(who.id, entry) for entry in entries))


def _level(book: Character) -> int:
    if not book.is_set(_GRIMOIRE):
        raise Refusal("{book} is no grimoire. Its GM can set `Grimoire 6` on it.", book=book)
    return number(book, _GRIMOIRE)


@action("Judge how good a grimoire is, with a secret roll", name="grimoire")
def study(
    scene: Scene,
    *,
    book: Annotated[Character, other(_BOOK, _GRIMOIRE, _GRIMOIRE)],
    skill: Annotated[Skill, Parameter("If not Enchantment")] = "Enchantment",
    character: Annotated[Character, actor(lambda given: [given["skill"]])],
) -> None:
    """Only the GM sees the roll, so that a wrong guess looks like a right one."""
    GAME.require_able(character)
    level, total = _level(book), scene.roller.roll(Check(plan(scene, character, skill))).total
    scene.title("**{who}** studies a grimoire", who=character)
    scene.secret_options = book.id < 0
    if 0 < total < SUCCESS:
        scene.announce("There is no telling how good it is.")
    else:
        error = throw(scene, Dice(1, -1, 1, "dF")) if SUCCESS <= total < 2 * SUCCESS else 0
        guess = -total if total <= 0 else max(0, level + error)
        scene.announce("It seems to be of level **{guess}**.", guess=guess)
    scene.say("{it} rolled {total}; it is level {n}.", it=skill, total=total, n=level, gm_only=True)
