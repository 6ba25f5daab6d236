"""Empyrean behind the Game interface."""

from bot.core.message import Message, Text, declared, msg, term
from bot.core.refusal import Refusal
from bot.dice.notation.modifiers import pool_arithmetic
from bot.dice.notation.spelling import signed, spell
from bot.dice.notation.syntax import DiceTerm, Keyword, Link, Name, Parens, SideSyntax
from bot.dice.pools import with_more_dice
from bot.dice.rolling.roller import constant
from bot.dice.tree import Dice, Mishap, Named, Side, has_dice
from bot.games.empyrean.pools import LEVELS, aspect_pool, pool_words, typed_pool
from bot.rules.checks import Influence, Trial
from bot.rules.declaration import Topic
from bot.rules.game import UNHURT, Game, Lowered
from bot.rules.planning.binding import Binding
from bot.sheets.character import Character, Condition, Missing

BOTCH = Mishap(-1, "botch")
ASPECTS = ("Force", "Adeptness", "Fortitude", "Insight", "Spirit")
# By the health levels left; any more than these are Bruised levels.
_CONDITIONS = {
    -1: Condition(term("out"), is_down=True),
    0: Condition(term("crippled")),
    1: Condition(term("wounded")),
}
_BRUISED = Condition(term("bruised"))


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
            more = constant(bonus)
            if not isinstance(more, int):
                raise Refusal("A pool takes whole dice. Round the modifier: `round(…)`.")
            pool = with_more_dice(pool, more)
            reading += " " * (" " in reading) + signed(spell(bonus))
        side = Side(pool, reading, pool.count, mishap=BOTCH, pool=True, counts=True)
        return Lowered(side, 1, binding.abilities((link,)))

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
        # An effect on an Aspect adds dice, in `influence`, and leaves its level alone.
        boost = level.boost.value if isinstance(level, Named) and level.role == "stat" else 0
        return aspect_pool(constant(level) - boost), "aspect " * (keyword is not None) + spell(
            level
        )

    def influence(self, trial: Trial) -> Influence:
        who, (aspect, *_) = trial.who, trial.abilities
        boost = who.value(aspect) - who.unaffected.value(aspect)
        return Influence(((int(boost), aspect),), barred=self.why_unable(who))

    def incapacity(self, who: Character) -> str:
        condition = self.condition(who)
        return condition.word if condition and condition.is_down else ""

    def annotate(self, character: Character, name: str) -> Text:
        if name == self.rules.health and (condition := self.condition(character)):
            return declared(condition.word)
        if character.role(name) == "stat" and (level := character.unaffected.value(name)) in LEVELS:
            return spell(with_more_dice(aspect_pool(level), int(character.value(name) - level)))
        return ""

    def warnings(self, character: Character) -> list[Message]:
        try:
            levels = sorted(character.unaffected.value(aspect) for aspect in ASPECTS)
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
