"""Making magic items, ammunition, potions and candles. The rules give no prices."""

from typing import Annotated

from bot.core.message import msg, plural, term
from bot.games.twod6.game import GAME
from bot.games.twod6.options import actor, naming
from bot.games.twod6.spells import spellbook, wares
from bot.games.twod6.spells.energy import can_pay, payment
from bot.games.twod6.spells.tables import EP_A_TIER, GRAMS_AN_EP, USES
from bot.games.twod6.spells.wares import CANDLE_MINUTES, HEAVY_SHOT, LIGHT_SHOT, Ware
from bot.rules.actions import Numeric, Pick, action
from bot.rules.procedures.scene import Scene
from bot.sheets.changing.changes import Adjust
from bot.sheets.character import Character
from bot.sheets.sheet import ITEM

_WARES = {
    "item": msg("Item"),
    "ammunition": msg("Ammunition"),
    "potion": msg("Potion"),
    "candle": msg("Candle"),
}
_SHOTS = {
    LIGHT_SHOT: msg("a shot from a pistol or shortbow (3 EP)"),
    HEAVY_SHOT: msg("a shot from a musket, scattergun or longbow (9 EP)"),
}


def _spells(who: Character) -> list[str]:
    return sorted(USES, key=lambda name: not spellbook.known_tiers(who, USES[name][0]))


@action("Make a magic item, ammunition, a potion or a candle, or see what it takes")
def craft(
    scene: Scene,
    *,
    what: Annotated[str, Pick("What to make", _WARES)],
    spell: Annotated[str, naming(term("The Torata spell in it"), _spells)],
    tier: Annotated[int, Numeric("By default its lowest", 1, 7)] = 0,
    minutes: Annotated[int, Numeric("How long a candle burns", 1, 100_000)] = CANDLE_MINUTES,
    character: Annotated[Character, actor(left_out="anyone")],
) -> None:
    use, found, tier = spellbook.torata_called(spell, tier)
    ware, ep = wares.holding(what, use, tier, character.whole("WIL"), minutes), EP_A_TIER * tier
    name = f"{ware.spell} {tier}"
    scene.title("**{ware}** of {spell} · {ep} EP", ware=_WARES[what], spell=name, ep=ep)
    scene.confide(character)
    if what == "item":
        _item(scene, character, tier)
    elif what == "ammunition":
        for holds, shot in _SHOTS.items():
            scene.announce("✓ Fits {shot}" if ep <= holds else "✗ Too much for {shot}", shot=shot)
    elif what == "candle":
        scene.announce(
            "Works within 10 feet for **{minutes}** minutes, at **{times}×** a plain one's price.",
            minutes=minutes,
            times=f"{minutes / CANDLE_MINUTES:g}",
        )
    else:
        scene.announce("Its maker pays the **{ep}** EP, and the drinker none.", ep=ep)
    if what == "ammunition" and ep > HEAVY_SHOT:
        return
    if tier not in spellbook.castable_tiers(character, found):
        how = character.command("item", name=ware.name)
        scene.say("-# The maker must know it, and {who} does not.", who=character)
        scene.say("-# Add one that is bought or found with {how}.", how=how)
    elif character.id > 0:
        _offer(scene, character, ware, 0 if what == "item" else ep)


def _item(scene: Scene, maker: Character, tier: int) -> None:
    scene.announce(
        "A spellstone and **{chunks}** chunks of Kesshō (1 oz each, {grams} g in all).",
        chunks=EP_A_TIER * tier,
        grams=EP_A_TIER * tier * GRAMS_AN_EP,
    )
    scene.announce(plural("**{count}** day of work.", "**{count}** days of work.", tier))
    if spellbook.has_talent(maker, "Magewright"):
        scene.say("-# As a Magewright, {who} pays only for materials.", who=maker)


def _offer(scene: Scene, maker: Character, ware: Ware, ep: int) -> None:
    GAME.require_able(maker)
    if can_pay(maker, ep):
        scene.propose(maker, *payment(maker, ep), Adjust(maker.id, ITEM, ware.name, 1))
        scene.say("-# Apply makes one, for `/2d6 use`.")
    else:
        scene.say("{who} has too little EP to make one now.", who=maker)
