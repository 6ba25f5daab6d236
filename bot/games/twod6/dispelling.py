"""Dispel Magic, and undoing a spell by casting it again."""

from bot.core.markup import code, escape
from bot.core.names import begins_a_word, name_key
from bot.core.refusal import Refusal
from bot.games.twod6.casting import Casting
from bot.games.twod6.lingering import TO_BEAT, standing
from bot.games.twod6.working import versus
from bot.sheets.changes import Put, Remove
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, Entry


def spells_on(character: Character) -> list[Entry]:
    return [effect for effect in character.sheet.all(EFFECT) if "_spell" in effect.data]


def forestall(casting: Casting, target: Character) -> None:
    if result := casting.roll_alone():
        casting.working.say("The next spell of {} must beat that.", target.name, about=[])
        effect = casting.effect({TO_BEAT: str(result.total)}, result.total)
        casting.affect(target, Put(target.id, effect))


def end_spell(casting: Casting, target: Character, typed: str) -> None:
    working = casting.working
    effect = _meant(target, typed, any_effect=casting.against is not None)
    if target.sheet.hidden and not working.scene.controls(target):
        _end_unseen(casting, target, effect)
        return
    if effect is None and casting.against is None:
        raise Refusal(
            f"{escape(target.name)} is under no spell called {code(typed)}. If it was not cast "
            "here, give its tier + its caster's WIL as `against`."
        )
    against = casting.opposition(standing(effect) if effect else "")
    what = effect.name if effect and not target.sheet.hidden else "the spell"
    result = casting.contest(against, target, what)
    if result:
        working.say("The spell **ends**." if result.succeeded else "The spell holds.", about=[])
    if result and result.succeeded and effect:
        casting.affect(target, Remove(target.id, EFFECT, effect.name))


def _end_unseen(casting: Casting, target: Character, effect: Entry | None) -> None:
    """It looks the same whether or not there is such a spell, and however strong it is."""
    working = casting.working
    against = casting.opposition(standing(effect)) if effect else "2d6"
    result = versus(working.scene, casting.roll, casting.caster, against, target)
    if casting.backfires(result):
        return
    working.show_alone(result)
    otherwise = "The GM knows what comes of it."
    if effect is None:
        working.say("There is no such spell to end.", about=[target], otherwise=otherwise)
    else:
        template = "Against {}: {} " + ("**ends**." if result.succeeded else "holds.")
        working.say(template, result.target or 0, effect.name, about=[target], otherwise=otherwise)
        working.proposed += [Remove(target.id, EFFECT, effect.name)] * result.succeeded
    working.keep_guessing(target)


def _meant(target: Character, typed: str, *, any_effect: bool) -> Entry | None:
    """By the effect's name, or else by a word of it or of the spell that made it."""
    key = name_key(typed)
    effects = target.sheet.all(EFFECT) if any_effect else spells_on(target)
    exact = [effect for effect in effects if name_key(effect.name) == key]
    like = [
        effect
        for effect in effects
        if begins_a_word(key, f"{effect.data.get('_spell', '')} {effect.name}")
    ]
    return next(iter(exact or like), None) if key else None
