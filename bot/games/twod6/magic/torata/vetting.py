"""What is looked at before a Torata spell is paid for: its targets, and whether it is of use."""

from collections.abc import Sequence

from bot.core.message import Message, msg
from bot.core.refusal import Refusal
from bot.games.twod6 import gear
from bot.games.twod6.game import GAME
from bot.games.twod6.magic.torata.casting import Casting, Terms
from bot.games.twod6.spells.energy import at_hand, require_caster
from bot.games.twod6.spells.tables import EP_A_TIER, USES
from bot.sheets.character import Character
from bot.sheets.sheet import SECRET, VALUE

_SIGNS_OF_LIFE = ("MOV", "MIN", "SOC", "AGI", "DEX", "INT", "WIL", "CHA", "EMP")


def vet_targets(terms: Terms, targets: Sequence[Character]) -> None:
    """Refuse targets that do not suit the use."""
    use = USES[terms.use][1]
    if use.caster_only and terms.will is None and any(t.id != terms.caster for t in targets):
        raise Refusal("{use} cannot be cast on someone else. Leave out `target`.", use=use)
    needs_target = use.does == "pact" or (use.resisted and use.does not in ("harm", "shunt"))
    if needs_target and not targets:
        raise Refusal("{use} needs a `target`.", use=use)
    is_on_sheets = use.does in ("hex", "ward") and not terms.detail
    if is_on_sheets and (any(map(_is_creature, targets)) or (use.does == "ward" and not targets)):
        raise Refusal("{use} works only on objects. Name one in `detail`.", use=use)
    if use.does == "dispel" and len(targets) > 1 and (terms.detail or not terms.rounds):
        raise Refusal("Dispel Magic takes one target at a time.")
    if use.does == "shunt" and any(each.id == terms.receiver for each in targets):
        raise Refusal("Whoever is drained cannot also gain. Name someone else.")


def vet_circle(casters: Sequence[Character]) -> None:
    for who in casters:
        require_caster(who)
        GAME.require_able(who)


def _is_creature(who: Character) -> bool:
    """Whether a sheet is plainly no object's: it is a player's, moves, thinks or has a skill."""
    if who.id < 0:
        return False
    has_skill = any(who.role(each.name) == "skill" for each in who.sheet.all(VALUE))
    is_alive = any(who.unaffected.formula(name) not in ("", "0") for name in _SIGNS_OF_LIFE)
    return not who.sheet.npc or has_skill or is_alive


def unhurt_warning(caster: Character, targets: Sequence[Character]) -> Message | None:
    for who in _in_plain_view(caster, targets):
        if (condition := who.game.condition(who)) and condition.is_unhurt:
            return msg("{who} is unhurt, so there are no HP to heal.", who=who)
    return None


def _in_plain_view(caster: Character, targets: Sequence[Character]) -> list[Character]:
    """Those whose sheets a question to the caster may tell of."""
    found = targets or [caster]
    return [each for each in found if each.id > 0 and (each is caster or not each.sheet.hidden)]


def doubt(casting: Casting, targets: Sequence[Character]) -> Message | None:
    """Why the caster may not want to go on, if there is a reason."""
    caster, use = casting.caster, casting.use
    if use.does == "heal":
        return unhurt_warning(caster, targets)
    if use.does == "deflect" and not casting.is_stored:
        cost, has = EP_A_TIER * casting.tier, at_hand(caster)
        short = msg(
            "Each use takes {cost} EP, and {who} has {has}.", cost=cost, who=caster, has=has
        )
        return short if cost > has else None
    sheets = [each for each in targets if each.id > 0]
    if use.does in ("hex", "ward") and sheets and not casting.terms.detail:
        return msg("{use} works only on objects. Go on if {it} is one.", use=use, it=sheets[0])
    for who in _in_plain_view(caster, [] if use.does == "illusion" else targets):
        if (old := casting.stronger_on(who, casting.lasts)) and SECRET not in old.data:
            return msg(
                "{who} has {effect} already, and this will not replace it.", who=who, effect=old
            )
    return None


def ask_about_armour(casting: Casting, targets: Sequence[Character]) -> None:
    """Ask for the armour of a sheet that a Hex would damage, before anything is rolled."""
    for target in targets if casting.use.does == "hex" and not casting.terms.detail else ():
        gear.ask_about_protection(target)
