"""Empyrean behind the Game interface."""

from bot.core.message import Message, Text, declared, msg, term
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.dice.notation.modifiers import pool_arithmetic
from bot.dice.notation.spelling import signed, spell
from bot.dice.notation.syntax import Chain, DiceTerm, Keyword, Link, Name, Parens, SideSyntax
from bot.dice.pools import with_more_dice
from bot.dice.rolling.roller import constant
from bot.dice.tree import Dice, Labelled, Mishap, Named, Node, Number, Side, has_dice, walk
from bot.games.empyrean.pools import LEVELS, aspect_pool, dice_words, pool_words, typed_pool
from bot.rules import gear
from bot.rules.checks import Exertion, Influence, Trial
from bot.rules.declaration import Topic
from bot.rules.game import UNHURT, Game, Lowered
from bot.rules.planning.binding import Binding
from bot.sheets.changing.changes import Change, Remove, Shift
from bot.sheets.character import Character, Missing
from bot.sheets.ruleset import split_subject
from bot.sheets.sheet import EFFECT, ITEM, Entry
from bot.sheets.sheet_game import Condition, Resting

BOTCH = Mishap(-1, "botch")
ASPECTS = ("Force", "Adeptness", "Fortitude", "Insight", "Spirit")
# By the health levels left; any more than these are Bruised levels.
_CONDITIONS = {
    -1: Condition(term("out"), is_down=True),
    0: Condition(term("crippled")),
    1: Condition(term("wounded")),
}
_BRUISED = Condition(term("bruised"))
DRIVE = "drive"
RESISTS = "Fortitude"
"""It soaks and resists, which takes no act of will, so the helpless still roll it."""
_UNCONSCIOUS, _ASLEEP, _PARALYSED = term("unconscious"), term("asleep"), term("paralysed")
# By the name of an effect.
_HELPLESS = {
    **dict.fromkeys(("unconscious", "knocked out"), _UNCONSCIOUS),
    **dict.fromkeys(("asleep", "sleep", "sleeping"), _ASLEEP),
    **dict.fromkeys(("paralysed", "paralyzed", "paralysis"), _PARALYSED),
}


def _state_of(effect: Entry) -> str:
    return _HELPLESS.get(name_key(split_subject(effect.name)[0]), "")


def _effect_dice(who: Character, aspect: str) -> int:
    """What effects add to an Aspect's pool, with those on a `Level` that stands for it."""
    by_level = who.boost("Level") if aspect in ASPECTS and not who.is_set(aspect) else 0
    return int(who.boost(aspect) + by_level)


def _require_ready(bonus: Node, who: Character) -> None:
    """Refuse the dice of an item that is stowed, as an attack does."""
    for part in walk(bonus):
        if isinstance(part, Named) and part.role == "item" and who.sheet.entry(ITEM, part.name):
            gear.ready(who, part.name)


def _levelled_by(pool: Link) -> Chain:
    """What gives a pool its level: `force` in `force`, `aspect force` and `aspect (force+1)`."""
    level = pool.atom.argument if isinstance(pool.atom, Keyword) else None
    if level is None:
        return (pool,)
    return level.chain if isinstance(level, Parens) else (Link("+", level),)


class Empyrean(Game):
    def lower(self, syntax: SideSyntax, binding: Binding) -> Lowered:
        chain = syntax.chain
        if not syntax.marks:
            node = binding.chain(chain)
            if binding.dice or not binding.abilities(chain):
                return Lowered(self.side(node, binding))
        while len(chain) == 1 and isinstance(chain[0].atom, Parens) and syntax.marks:
            chain = chain[0].atom.chain
        pools = [at for at, link in enumerate(chain) if self._is_pool(link, binding)]
        if len(pools) != 1:
            raise pool_arithmetic()
        before, link, after = chain[: pools[0]], chain[pools[0]], chain[pools[0] + 1 :]
        if link.operator != "+" or (after and after[0].operator in "*/"):
            raise pool_arithmetic()
        pool, reading = self._pool(link, binding)
        if link.label:
            reading += f"[{link.label}]"
        if before or after:
            bonus = binding.chain(before + after)
            if has_dice(bonus):
                raise pool_arithmetic()
            for who in binding.read_from.values():
                _require_ready(bonus, who)
            more = constant(bonus)
            if not isinstance(more, int):
                raise Refusal("A pool takes whole dice. Round the modifier: `round(…)`.")
            pool = with_more_dice(pool, more)
            reading += " " * (" " in reading) + signed(spell(bonus))
        side = Side(pool, reading, pool.count, mishap=BOTCH, pool=True, counts=True)
        return Lowered(side, 1, binding.abilities(_levelled_by(link)))

    def _is_pool(self, link: Link, binding: Binding) -> bool:
        match link.atom:
            case DiceTerm(modifiers=modifiers):
                return any(modifier.kind == "POOL" for modifier in modifiers)
            case Name():
                return bool(binding.abilities((link,)))
        return isinstance(link.atom, Keyword)

    def _pool(self, link: Link, binding: Binding) -> tuple[Dice, str]:
        if isinstance(link.atom, DiceTerm):
            pool = typed_pool(link.atom, binding)
            return pool, spell(pool)
        keyword = link.atom.argument if isinstance(link.atom, Keyword) else None
        level = binding.atom(link.atom if keyword is None else keyword)
        if has_dice(level):
            raise Refusal("`aspect` takes a level from 1 to 5, not dice.")
        return aspect_pool(constant(level)), "aspect " * (keyword is not None) + spell(level)

    def influence(self, trial: Trial) -> Influence:
        who, (aspect, *_) = trial.who, trial.abilities
        dice = _effect_dice(who, aspect)
        notes = [msg("{dice} from effects", dice=dice_words(dice))] if dice else []
        barred = None if aspect == RESISTS else self.why_unable(who)
        return Influence(((dice, aspect),), notes=tuple(notes), barred=barred)

    def exertion(self, who: Character) -> Exertion:
        label, words = msg("Roll inspired"), "inspire|inspired|inspiration"
        if not (drives := len(who.sheet.all(DRIVE))):
            lack = msg(
                "Inspiration gives a die for each developed Drive, and {who} has none. Add one "
                "with {how}.",
                who=who,
                how=who.command("sheet entry", kind=DRIVE),
            )
            return Exertion(label, words, lack)
        price = msg("✨ Inspiration: {dice} for 1 Willpower.", dice=dice_words(drives))
        cost = Shift(who.id, "Willpower", -1, cost=True)
        return Exertion(label, words, price, ((drives, term("Inspiration")),), (cost,))

    def incapacity(self, who: Character) -> str:
        condition = self.condition(who)
        if condition and condition.is_down:
            return condition.word
        return next(filter(None, map(_state_of, who.sheet.all(EFFECT))), "")

    def defenceless(self, who: Character, side: Side) -> Side:
        return self.no_dice(who, side.reading)

    def no_dice(self, who: Character, reading: str) -> Side:
        """The pool of someone helpless, which scores nothing and says why."""
        nothing = Labelled(Number(0), self.incapacity(who))
        return Side(nothing, reading, pool=True, counts=True, sheets=(who.id,))

    def rest(self, character: Character, resting: Resting) -> list[Change]:
        """A full rest also wakes someone whose sleep or faint has no set length."""
        endless = [each for each in character.sheet.all(EFFECT) if not each.amount]
        woken = [each for each in endless if _state_of(each) in (_UNCONSCIOUS, _ASLEEP)]
        waking = [Remove(character.id, EFFECT, each.name) for each in woken if resting.is_full]
        return [*waking, *super().rest(character, resting)]

    def after_rest(self, character: Character, resting: Resting) -> list[Message]:
        condition = self.condition(character)
        if character.sheet.hidden or not (resting.is_full and condition and condition.is_down):
            return []
        return [msg("{who} is still out. Health levels come back with `/heal`.", who=character)]

    def annotate(self, character: Character, name: str) -> Text:
        if name == self.rules.health and (condition := self.condition(character)):
            return declared(condition.word)
        if character.role(name) == "stat" and (level := character.value(name)) in LEVELS:
            return spell(with_more_dice(aspect_pool(level), _effect_dice(character, name)))
        return ""

    def warnings(self, character: Character) -> list[Message]:
        try:
            levels = sorted(character.value(aspect) for aspect in ASPECTS)
        except Missing:
            return []
        if levels == list(LEVELS):
            return []
        return [msg("A player's character uses each Aspect level from 1 to 5 once.")]

    def topics(self) -> list[Topic]:
        rows = [
            msg("- Level {level}: {pool}", level=level, pool=pool_words(level))
            for level in reversed(LEVELS)
        ]
        note = msg("A player's character gives each level to one Aspect: `/empyrean create`.")
        body = msg("{lines:lines}", lines=[*rows, note])
        return [Topic(term("Aspect levels"), body), *super().topics()]

    def condition(self, character: Character) -> Condition | None:
        gauge = character.health
        if gauge is None or gauge.current == gauge.maximum:
            return UNHURT if gauge else None
        return _CONDITIONS.get(max(gauge.current, gauge.floor), _BRUISED)


GAME = Empyrean.from_package("bot.games.empyrean")
