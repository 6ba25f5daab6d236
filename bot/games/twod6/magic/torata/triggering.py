"""Setting off a pact or a curse: its bearer pays the EP, and its spells fall on them."""

from typing import Annotated

from msgspec.structs import replace

from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.games.twod6.magic.torata.casting import Casting, Terms
from bot.games.twod6.magic.torata.pacts import HELD, HELD_EP, read_held
from bot.games.twod6.magic.torata.released import release
from bot.games.twod6.spells.lingering import WILL
from bot.games.twod6.spells.tables import EP_A_TIER
from bot.rules.actions import Who, action
from bot.rules.procedures.lines import MOST_OPTIONS, Answer, Menu, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changing.changes import Remove, Shift
from bot.sheets.character import Character
from bot.sheets.sheet import EFFECT, SECRET, Entry

_PAY = Option("pay", msg("Pay"), chosen=True)


@action("A pact is broken or a curse set off: its bearer pays the EP and meets its spells")
def trigger(
    scene: Scene,
    *,
    character: Annotated[Character, Who("Its bearer, if not your own character", need="see")],
) -> None:
    Trigger(character.id).run(scene, Answer())


class Trigger(Step, frozen=True, tag="2d6.trigger"):
    """Setting off a pact. It is looked up again at each click, so that it is paid for once."""

    character: int
    pact: str = ""

    def run(self, scene: Scene, answer: Answer) -> None:
        who, wanted = scene[self.character], next(iter(answer.values), self.pact)
        scene.title("**{who}** sets off a pact or curse", who=who)
        pacts = {each.name[-40:]: each for each in who.sheet.all(EFFECT) if HELD_EP in each.data}
        pacts = {key: each for key, each in pacts.items() if wanted in ("", key)}
        if not pacts:
            raise Refusal("{who} is under no such pact or curse.", who=who)
        if len(pacts) > 1:
            options = tuple(Option(key, each.name, each.text) for key, each in pacts.items())
            menu = Menu("which", msg("Pact or curse"), options[:MOST_OPTIONS])
            scene.ask(msg("Which one?"), self, menu)
            scene.confide(who)
            return
        ((key, pact),) = pacts.items()
        ep, spells = pact.number(HELD_EP), pact.text or msg("what the GM has noted")
        held = read_held(str(pact.data.get(HELD, pact.text))) if answer.key == _PAY.key else []
        if held and not pact.text:
            spells = msg("{spells}", spells=list(dict.fromkeys(each.use for each in held)))
        scene.restart = True
        scene.say("{pact} casts **{spells}**, for {ep} EP.", pact=pact, spells=spells, ep=ep)
        if answer.key != _PAY.key:
            question = msg("⏳ {who} pays for it, and its spells take effect.", who=who)
            scene.ask(question, replace(self, pact=key), _PAY, of=who)
            return
        scene.paid += [Shift(who.id, "EP", -ep), Remove(who.id, EFFECT, pact.name)]
        for spell in held:
            for _ in range(spell.count):
                release(Casting(scene, _terms(who, pact, spell.use, spell.tier)), who, pact)


def _terms(bearer: Character, pact: Entry, use: str, tier: int) -> Terms:
    """A pact's spells cannot fail, and a curse's are resisted."""
    # Version 0.1.0 kept only tier + WIL, and the tier is most likely the least that would do.
    guessed = pact.number("_spell_power") - (pact.number(HELD_EP) // EP_A_TIER | 1)
    terms = Terms(bearer.id, use, tier, will=pact.number(WILL, guessed), in_pact=True)
    is_curse = pact.name.startswith("Curse")
    return replace(terms, twist="" if is_curse else "willing", secret=SECRET in pact.data)
