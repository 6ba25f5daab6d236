"""Using what holds a spell: a potion, a candle, a shot or a magic item."""

from typing import Annotated

import msgspec
from msgspec.structs import replace

from bot.core.message import msg, term
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.games.twod6 import gear
from bot.games.twod6.combat import weapons
from bot.games.twod6.combat.attack import Attack, weapon_names
from bot.games.twod6.game import GAME
from bot.games.twod6.magic.torata.cast import TorataCast
from bot.games.twod6.magic.torata.casting import Terms
from bot.games.twod6.magic.torata.dispelling import open_spells
from bot.games.twod6.magic.torata.released import ShotHits
from bot.games.twod6.options import Actor, Modifier, naming
from bot.games.twod6.spells.lingering import ward_on
from bot.games.twod6.spells.tables import EP_A_TIER, USES
from bot.games.twod6.spells.wares import HEAVY_SHOT, LIGHT_SHOT, Ware, ware_in, ware_names
from bot.rules.actions import Around, Parameter, Who, Words, action
from bot.rules.gear import is_called, ready
from bot.rules.procedures.lines import Answer
from bot.rules.procedures.scene import Scene
from bot.sheets.as_typed.belongings import ROUNDS_IN
from bot.sheets.changing.changes import Adjust
from bot.sheets.character import Character
from bot.sheets.sheet import ITEM, Entry

_SMALL_ARMS = ("handgun", "pistol", "revolver", "shortbow", "short bow")
_ON_THE_USER = ("linger", "armour", "fear", "heal", "harm", "pact")
_TARGETS = Who(
    "Who is shot, given the potion or near the candle; by default you",
    need="target",
    left_out="none",
)
_WARDERS = Around(
    when=lambda given: bool(given["detail"]),
    which=lambda who, given: ward_on(who, given["detail"]) is not None,
)
_BEARERS = Around(
    when=lambda given: "dispel" in name_key(given["item"]),
    which=lambda who, _: bool(open_spells(who)),
)


@action("Drink a potion, light a candle, fire a magic shot or use a magic item", name="use")
def use_ware(
    scene: Scene,
    *,
    item: Annotated[str, naming(term("Such as Potion of Healing 3"), ware_names)],
    target: Annotated[list[Character], _TARGETS],
    detail: Annotated[str, Words("The object or intent, or the spell to dispel", longest=150)] = "",
    willing: Annotated[bool, Parameter("The targets do not resist")] = False,
    weapon: Annotated[str, naming(term("What fires a shot"), weapon_names)] = "",
    modifier: Modifier = 0,
    character: Actor,
    warders: Annotated[list[Character], _WARDERS],
    bearers: Annotated[list[Character], _BEARERS],
) -> None:
    GAME.require_able(character)
    held = ready(character, item)
    ware = ware_in(character, held)
    if len(target) > 1 and ware.kind in ("potion", "ammunition"):
        raise Refusal("{item} is enough for one target.", item=held)
    if ware.kind == "ammunition":
        terms = Terms(character.id, ware.spell, ware.tier, detail, "willing" if willing else "")
        _fire(scene, held, ware, replace(terms, will=ware.will), target, weapon, modifier)
        return
    if weapon:
        raise Refusal("{item} is not fired, so leave out `weapon`.", item=held)
    if ware.kind != "item" and not target:
        use = USES[ware.spell][1]
        target = [character] * (use.does in _ON_THE_USER and not use.area)
    step = TorataCast(
        character.id,
        ware.spell,
        ware.tier,
        tuple(each.id for each in target),
        detail,
        "willing" if willing else "",
        modifier,
        warders=tuple(each.id for each in warders),
        ware=held.name,
        will=ware.will,
        rounds=ware.minutes * ROUNDS_IN["minute"] * (ware.kind == "candle"),
    )
    step.run(scene, Answer())


def _fire(
    scene: Scene,
    shot: Entry,
    ware: Ware,
    terms: Terms,
    targets: list[Character],
    typed_weapon: str,
    modifier: int,
) -> None:
    """Make a ranged attack whose hit casts the spell. With no target, it is fired as a signal."""
    who = scene[terms.caster]
    weapon = _launcher(who, typed_weapon, EP_A_TIER * ware.tier)
    if targets:
        on_hit = msgspec.to_builtins(ShotHits(terms, targets[0].id), str_keys=True)
        attack = Attack(who.id, targets[0].id, weapon.name, "Ranged", modifier)
        replace(attack, ammunition=shot.name, on_hit=on_hit).run(scene, Answer())
        return
    spell, use = USES[ware.spell]
    if use.resisted:
        raise Refusal("{use} needs a `target`.", use=use)
    scene.title("**{who}** fires a shot that casts **{spell}**", who=who, spell=use)
    scene.say("-# {does}", does=spell.says(use, ware.tier), about=who)
    scene.charge(Adjust(who.id, ITEM, shot.name, -1))


def _launcher(who: Character, typed: str, ep: int) -> Entry:
    """The weapon that is named, or else the first in hand, whose shots hold that much."""
    if ep > HEAVY_SHOT:
        raise Refusal("No shot holds more than {most} EP of spells.", most=HEAVY_SHOT)
    found = [weapons.named_weapon(who, typed)] if typed else weapons.in_hand(who)
    ranged = [each for each in found if gear.is_ranged(each)]
    fitting = [each for each in ranged if ep <= LIGHT_SHOT or not is_called(each.name, _SMALL_ARMS)]
    if fitting:
        return fitting[0]
    if ranged:
        raise Refusal(
            "That is {ep} EP of spells, and a shot for {item} holds {most}.",
            ep=ep,
            item=ranged[0],
            most=LIGHT_SHOT,
        )
    hint = msg("Name a bow or a firearm in `weapon`.")
    raise Refusal("{who} has nothing in hand to fire it from.", who=who).plus(hint)
