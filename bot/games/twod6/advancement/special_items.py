"""Pricing a special item in XP, and buying it."""

from functools import reduce
from typing import Annotated

from msgspec.structs import replace

from bot.core.message import Text, msg, sentences, term
from bot.core.names import name_key
from bot.games.twod6 import gear
from bot.games.twod6.advancement.experience import XP, shortfall, xp_cost
from bot.games.twod6.game import GAME
from bot.games.twod6.options import actor, by_values, item_names, naming
from bot.games.twod6.spells.spellbook import casts_freely
from bot.rules.actions import Parameter, Pick, Words, action
from bot.rules.procedures.lines import Answer, Option
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changing.changes import Put
from bot.sheets.changing.validation import check_name
from bot.sheets.character import Character
from bot.sheets.sheet import ITEM, Entry

_USUAL_QUALITIES = 3
_STARTING_XP = 3
_KINDS = {"WIL": msg("Magical (WIL)"), "INT": msg("Technical (INT)")}


@action("Price a special item in XP, see who can use it, and buy it", name="gear")
def buy_gear(
    scene: Scene,
    *,
    item: Annotated[str, naming(term("A new item, or one of yours to improve"), item_names)],
    qualities: Annotated[str, Words("With any levels: Accurate, Burning 2", longest=200)] = "",
    kind: Annotated[
        str, Pick("By default firearms are technical and the rest magical", _KINDS)
    ] = "",
    free: Annotated[bool, Parameter("Found, or paid for already")] = False,
    character: Annotated[Character, actor(by_values(), left_out="anyone")],
    values: Annotated[str, Words("Without a sheet: such as INT 1")] = "",
) -> None:
    check_name(item, rolled=True)
    step = BuyGear(character.id, item, qualities, kind == "INT" if kind else None, free)
    step.run(scene, Answer())


class BuyGear(Step, frozen=True, tag="2d6.gear"):
    """Buying an item. Only what it adds to the sheet is paid for, so each click prices it again."""

    character: int
    name: str
    qualities: str = ""
    technical: bool | None = None
    free: bool = False
    quoted: int | None = None

    def run(self, scene: Scene, answer: Answer) -> None:
        who = scene[self.character]
        old = who.sheet.entry(ITEM, self.name)
        item = self._improved(old or Entry(ITEM, self.name, 1))
        scene.title("**{item}** · special item", item=item)
        scene.restart = True
        scene.confide(who)
        price = _price(scene, old, item)
        _explain(scene, who, item, price)
        cost = 0 if self.free or casts_freely(who) else price
        if short := shortfall(who, cost):
            scene.say(sentences(short, msg("`free` adds it at no cost.")))
        elif item == old:
            scene.say("{who} has it already.", who=who)
        elif cost == self.quoted:
            scene.paid += [*xp_cost(who, cost), Put(who.id, item)]
        elif who.id > 0:
            has = msg("{who} has {xp} XP.", who=who, xp=who.gauge(XP).current)
            question = scene.line(has if cost else msg("It costs {who} nothing.", who=who))
            buy = Option("buy", msg("Buy" if cost else "Add"), chosen=True)
            scene.ask(question, replace(self, quoted=cost), buy, of=who)

    def _improved(self, item: Entry) -> Entry:
        """The item with the qualities asked for, in place of any of the same names."""
        both = (*gear.qualities_of(item), *gear.read_qualities(self.qualities))
        data = dict(item.data)
        if both:
            data["qualities"] = gear.listed(tuple({name_key(q.name): q for q in both}.values()))
        if self.technical is not None:
            data["technical"] = int(self.technical)
        return replace(item, data=data)


def _price(scene: Scene, old: Entry | None, item: Entry) -> int:
    """Add up and show the XP for what is new in an item."""
    had, has = gear.qualities_of(old) if old else (), gear.qualities_of(item)
    before = {name_key(each.name): each.level for each in had}
    # Lowering one quality does not pay for another, and the first slot comes with the item.
    levels = sum(max(0, each.level - before.get(name_key(each.name), 0)) for each in has)
    slots = len(has[1:]) - len(had[1:])
    parts = [] if old else [msg("Item 1")]
    parts += [msg("qualities {xp}", xp=levels)] if levels else []
    parts += [msg("slots {xp}", xp=slots)] if slots else []
    if price := (old is None) + levels + slots:
        added = reduce(lambda a, b: msg("{a} + {b}", a=a, b=b), parts)
        scene.say("{sum} = **{price} XP**", sum=added, price=price)
    return price


def _explain(scene: Scene, who: Character, item: Entry, price: int) -> None:
    """Say what the item's qualities need, and warn of the suggested limits."""
    qualities, stat = gear.qualities_of(item), gear.wielding_stat(item)
    if qualities:
        needs = f"{stat} {gear.levels(qualities)}"
        scene.say("{all} · needs **{stat}**", all=gear.listed(qualities), stat=needs)
    if qualities and (who.id > 0 or who.is_set(stat)):
        choices, has = gear.usable(qualities, who.whole(stat)), f"{stat} {who.whole(stat)}"
        names: list[Text] = [gear.listed(each) for each in choices]
        some = reduce(lambda a, b: msg("{a} or {b}", a=a, b=b), names) or msg("none of it")
        usable = msg("all of it") if choices == [qualities] else some
        scene.say("With {stat}, {who} can use {usable}.", stat=has, who=who, usable=usable)
    if bonus := gear.casting_quality(qualities):
        scene.say("-# It adds {bonus} to the roll for a sample or an instant spell.", bonus=bonus)
    counted = ("accurate", "brutal") if scene.rule(GAME, "qualities") == "counted" else ()
    others = [each for each in qualities if not gear.casting_quality((each,))]
    if uncounted := [each for each in others if name_key(each.name) not in counted]:
        scene.say("-# Left to the GM: {qualities}.", qualities=uncounted)
    if len(qualities) > _USUAL_QUALITIES:
        scene.say("-# Items seldom have over {most} qualities.", most=_USUAL_QUALITIES)
    if price > _STARTING_XP:
        scene.say("-# That is over the {most} XP suggested for starting gear.", most=_STARTING_XP)
