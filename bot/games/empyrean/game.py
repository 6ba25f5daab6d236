"""Empyrean behind the Game interface."""

from bot.dice.notation.modifiers import pool_arithmetic
from bot.dice.pools import with_more_dice
from bot.dice.rolling.roller import constant
from bot.dice.notation.spelling import signed, spell
from bot.dice.notation.syntax import DiceTerm, Keyword, Link, Name, Parens, SideSyntax
from bot.dice.tree import Dice, Mishap, Side, has_dice
from bot.rules.planning.binding import Binding
from bot.rules.declaration import Topic
from bot.games.empyrean.pools import LEVELS, aspect_pool, pool_words, typed_pool
from bot.rules.game import Game, Lowered
from bot.core.refusal import Refusal
from bot.sheets.character import Character, Missing

BOTCH = Mishap(-1, "botch")
ASPECTS = ("Force", "Adeptness", "Fortitude", "Insight", "Spirit")
# By the health levels left; any more than these are Bruised levels.
_CONDITIONS = {-1: "out", 0: "crippled", 1: "wounded"}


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
        return Lowered(side, usual_target=1)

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

    def annotate(self, character: Character, name: str) -> str:
        if name == self.rules.health:
            return self.condition(character)
        if character.role(name) == "stat" and character.value(name) in LEVELS:
            return spell(aspect_pool(character.value(name)))
        return ""

    def warnings(self, character: Character) -> list[str]:
        try:
            levels = sorted(character.unaffected.value(aspect) for aspect in ASPECTS)
        except Missing:
            return []
        if levels == list(LEVELS):
            return []
        return ["A player's character uses each Aspect level from 1 to 5 once."]

    def topics(self) -> list[Topic]:
        rows = [f"- Level {level}: {pool_words(level)}" for level in reversed(LEVELS)]
        note = "A player's character gives each level to one Aspect: `/empyrean create`."
        return [Topic("Aspect levels", "\n".join([*rows, note])), *super().topics()]

    def condition(self, character: Character) -> str:
        gauge = character.gauges.get(self.rules.health)
        if gauge is None:
            return ""
        if gauge.current == gauge.maximum:
            return "unhurt"
        return _CONDITIONS.get(max(gauge.current, gauge.floor), "bruised")
