"""Spells that stay up until something tests them: wards, circles, bonds and animated things."""

from collections.abc import Callable
from typing import Annotated

from bot.core.message import term
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.games.bodgers.advancement.experience import offer_checks
from bot.games.bodgers.combat import rounds
from bot.games.bodgers.game import GAME
from bot.games.bodgers.health import harm
from bot.games.bodgers.magic import spells
from bot.games.bodgers.magic.spells import POINTS, WIDER, working
from bot.games.bodgers.magic.spellwork import roll_of_spell
from bot.games.bodgers.options import a_name, ability_names, other
from bot.games.bodgers.rolls import roll, throw
from bot.games.bodgers.values import number, one_of, optional, typed_names
from bot.rules.actions import Who, action
from bot.rules.checks import Average, Part
from bot.rules.procedures.scene import Scene
from bot.sheets.changing.changes import Remove
from bot.sheets.character import Character
from bot.sheets.ruleset import split_subject
from bot.sheets.sheet import EFFECT, Entry

_WARDING_DAMAGE = 2
_GLUE_STRENGTH = 5
_CLUMSY = -3
_KEPT_OUT_BY = {"Damage Resistance": "STR", "Spell Resistance": "MP", "Spirit Resistance": "MP"}


def _up(who: Character) -> dict[str, tuple[spells.Spell, Entry]]:
    return {effect.name: (spell, effect) for spell, effect in working(who) if spell.name in USES}


_SPELL = a_name(term("If you have several up"), lambda typing: _up(typing.who))
_TARGET = other(
    term("Who crosses or pulls, or their STR or MP"),
    lambda _: ["STR", "POW"],
    term("Target"),
    "actor",
)
_SKILL = a_name(
    term("Animate with Form/Set: what it tries. A circle: STR or MP"), ability_names, several=True
)


@action("Cross a Warding or a circle, pull at Glue or Holdfast, or work Animate", name="spell use")
def use(
    scene: Scene,
    *,
    spell: Annotated[str, _SPELL] = "",
    target: Annotated[Character, _TARGET],
    skill: Annotated[str, _SKILL] = "",
    character: Annotated[Character, Who("Who has the spell on their sheet, if not you")],
) -> None:
    up = _up(character)
    if not up:
        raise Refusal("{who} has no {names:or} up. Cast one first.", who=character, names=USES)
    if not spell and len(up) > 1:
        raise Refusal("Name the `spell`: {names:code or}.", names=up)
    unknown = term("{typed:code} is not a spell that {who} has up to use.")
    known, effect = up[one_of(spell or next(iter(up)), up, unknown, who=character)]
    if skill and known.name not in ("Animate", "Protective Circle"):
        raise Refusal("{it:code} takes no `skill`. Leave it out.", it=effect)
    USES[known.name](scene, character, effect, target, skill)


def _title_crossing(scene: Scene, bearer: Character, effect: Entry, who: Character) -> None:
    if who is bearer:
        raise Refusal("Name whoever crosses {it:code} as the `target`.", it=effect)
    scene.title("**{who}** runs into a spell", who=who)
    scene.subtitle(
        "**{who}** runs into {of}'s **{it}**", who=who, of=bearer, it=effect, about=bearer
    )


def _warding(scene: Scene, bearer: Character, effect: Entry, who: Character, _: str) -> None:
    _title_crossing(scene, bearer, effect, who)
    amount, at = _WARDING_DAMAGE * effect.number(POINTS, 1), harm.locate(scene, throw(scene))
    scene.propose(who, *harm.hurt(scene, who, amount, (), at))


def _circle(scene: Scene, bearer: Character, effect: Entry, who: Character, typed: str) -> None:
    _title_crossing(scene, bearer, effect, who)
    beside = {spell.name for spell, _ in working(bearer)}
    resists = [*dict.fromkeys(by for name, by in _KEPT_OUT_BY.items() if name in beside)]
    if not resists:
        raise Refusal("The circle does nothing without {names:code or}.", names=_KEPT_OUT_BY)
    usual = resists[-1] if optional(who, "STR") is None else resists[0]
    by = one_of(typed or usual, resists, term("The circle does not resist {typed:code}."))
    force = roll(scene, who, by, label=who.name, vs=None, fumbles_at=None).total
    held = roll_of_spell(scene, bearer, effect, (effect.number(POINTS, 1), term("intensity")))
    scene.announce(
        "❌ **{who} is kept out.**" if held > force else "✅ **{who} gets in.**", who=who
    )


def _pull(scene: Scene, bearer: Character, effect: Entry, who: Character, strength: int) -> None:
    scene.title("**{who}** pulls against a spell", who=who)
    scene.subtitle("**{who}** pulls against **{it}**", who=who, it=effect, about=bearer)
    GAME.require_able(who)
    rounds.spend(scene, who)
    force = roll(scene, who, "STR", label=who.name, vs=None, fumbles_at=None).total
    if force > roll_of_spell(scene, bearer, effect, (strength, "STR")):
        scene.announce("✅ **It comes apart.**")
        scene.affect(who, bearer, Remove(bearer.id, EFFECT, effect.name))
    else:
        scene.announce("❌ **It holds.**")
    offer_checks(scene, [(who.id, "STR")])


def _glue(scene: Scene, bearer: Character, effect: Entry, who: Character, _: str) -> None:
    _pull(scene, bearer, effect, who, _GLUE_STRENGTH * effect.number(POINTS, 1))


def _holdfast(scene: Scene, bearer: Character, effect: Entry, who: Character, _: str) -> None:
    _pull(scene, bearer, effect, who, effect.number(POINTS, 1) - effect.number(WIDER))


def _animate(scene: Scene, who: Character, effect: Entry, _: Character, typed: str) -> None:
    """The caster's numbers are rolled bare, since their load and limbs do not hinder the thing."""
    GAME.require_able(who)
    rounds.spend(scene, who)
    substance = split_subject(effect.name)[1]
    shaped = {name_key(each.name) for _, each in working(who)}
    is_shaped = name_key(f"Form/Set ({substance})") in shaped
    if typed and not is_shaped:
        raise Refusal(
            "Without {it:code} it can only try simple things. Leave out `skill`.",
            it=f"Form/Set ({substance})",
        )
    names = [who.proper(each) for each in typed_names(typed or "DEX")]
    parts: list[Part] = [Average([(number(who, name), name) for name in names])]
    scene.title("**{who}** works a spell", who=who)
    scene.subtitle("**{who}** works **{it}**", who=who, it=effect, about=who)
    roll(scene, who, *parts, (0 if is_shaped else _CLUMSY, term("clumsy")))
    size = effect.number(POINTS, 1)
    scene.say("-# Up to SIZ {size}, at 5 m a round.", size=size, about=who)


USES: dict[str, Callable[[Scene, Character, Entry, Character, str], None]] = {
    "Warding": _warding,
    "Protective Circle": _circle,
    "Glue": _glue,
    "Holdfast": _holdfast,
    "Animate": _animate,
}
