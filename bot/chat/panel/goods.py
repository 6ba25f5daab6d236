"""The panel's screens for giving a thing, and for the stash."""

from msgspec.structs import replace

from bot.chat.commands.characters.lookups import LOG_OF
from bot.chat.panel import controls
from bot.chat.panel.controls import GIVING, PARTY, STASH, THINGS, to
from bot.chat.panel.menus import windowed
from bot.chat.runtime.messages.controls import Item, Row, button, menu
from bot.chat.runtime.messages.replies import Reply
from bot.core.markup import numeral
from bot.core.message import msg
from bot.play.campaign import seating
from bot.play.campaign.goods import stash
from bot.play.characters import finding, targets
from bot.play.context import Context
from bot.render.text.campaign.gifts import goods_text, lot_text
from bot.render.wording import tr
from bot.rules.procedures.lines import Option
from bot.sheets.character import Character
from bot.sheets.goods import holdings
from bot.sheets.sheet import Entry

_AMOUNTS = (1, 5, 10)
_BACK = msg("◀ Back")


async def goods_screen(
    context: Context, who: Character, name: str, amount: int, window: tuple[str, int]
) -> Reply:
    """A list of things, or once `window` names one of them, how many of it go to whom."""
    from_stash = name == STASH
    giver = await stash.shown(context) if from_stash else who
    held = holdings.in_menus(giver) if giver else []
    if pile := next((each for each in held if each.name == window[0]), None):
        return await _handing(context, who, from_stash, pile, amount, window[1])
    options = {it.name: Option(it.name, lot_text(it)) for it in reversed(held)}
    shown = windowed([*reversed(options.values())], window[1])
    title = msg("Take…" if from_stash else "Give…")
    items: list[Item] = [menu(title, shown, controls.THING, who.id, from_stash, window[1])] * bool(
        held
    )
    if not from_stash:
        text = tr("**{who}** · give what?" if held else "**{who}** has nothing to give.", who=who)
        return Reply(text, [*items, to(_BACK, who.id, THINGS)], private=True)
    log = [button(msg("Log"), LOG_OF, giver.id)] if giver else []
    row = Row((to(msg("Put in"), who.id, GIVING), *log, to(_BACK, who.id, PARTY)))
    text = tr("**The stash:** {list:raw}", list=goods_text(held) or tr("empty"))
    return Reply(text, [*items, row], private=True)


async def _handing(
    context: Context, who: Character, from_stash: bool, pile: Entry, amount: int, window: int
) -> Reply:
    amount = min(amount or 1, pile.amount)
    labels = {each: numeral(each) for each in _AMOUNTS if each < pile.amount}
    amounts = [
        button(
            label, controls.HOW_MANY, who.id, from_stash, each, pile.name, primary=each == amount
        )
        for each, label in (labels | {pile.amount: msg("All"), 0: msg("Other…")}).items()
    ]
    receivers = windowed(await _receivers(context, who, from_stash, pile), window)
    items: list[Item] = [Row(tuple(amounts))] * (pile.amount > 1)
    arguments = who.id, from_stash, amount
    if receivers:
        items.append(menu(msg("To…"), receivers, controls.HAND_TO, *arguments, window, pile.name))
    take = [button(msg("Take"), controls.TAKE, who.id, amount, pile.name, primary=True)]
    items.append(Row((*take * from_stash, to(_BACK, who.id, STASH if from_stash else GIVING))))
    text = tr(
        "**{what}** of the stash's {left:,}" if from_stash else "**{what}** of {who}'s {left:,}",
        what=lot_text(replace(pile, amount=amount)),
        who=who,
        left=pile.amount,
    )
    return Reply(text, items, private=True)


async def _receivers(
    context: Context, who: Character, from_stash: bool, pile: Entry
) -> list[Option]:
    """Players' characters come before NPCs."""
    options = [] if from_stash or context.alone else [Option(stash.EXACTLY, msg("The stash"))]
    if pile.amount > 1 and len(await seating.party(context)) > 1:
        options.append(Option(seating.PARTY, msg("The party, in even shares")))
    known = sorted(await targets.for_user(context, who.sheet), key=lambda each: each.npc)
    return options + [Option(finding.exact_names([it]), it.name) for it in known if it.id != who.id]
