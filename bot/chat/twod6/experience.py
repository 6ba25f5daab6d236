"""`/2d6 xp` and `/2d6 gear`."""

from discord import app_commands

from bot.chat.runtime.answering import respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.commands.procedures.messages import begin
from bot.chat.runtime.controls import page_buttons
from bot.chat.runtime.registry import control
from bot.chat.runtime.replies import Reply
from bot.chat.runtime.suggesting import character_names, entry_names, from_sheet
from bot.chat.twod6.action import abilities
from bot.chat.twod6.group import (
    CHARACTER,
    Name,
    actor,
    actor_or_nobody,
    choices,
    group,
    ids,
    mine,
    several,
)
from bot.core.names import name_key
from bot.games.twod6.advancement import XP, Award, BuyGear, Spend
from bot.games.twod6.spellbook import TALENTS
from bot.games.twod6.working import GAME
from bot.core.markup import escape, shorten, tidy_name, with_sign
from bot.play.characters import finding, lookups
from bot.play.context import Context
from bot.core.refusal import Refusal
from bot.sheets.character import Character
from bot.sheets.sheet import ITEM
from bot.sheets.validation import check_name
from bot.store import journal
from bot.store.journal import Deed
from bot.render.text.changes import paged

xp = app_commands.Group(name="xp", description="Experience", parent=group)
_PAGE = 1_500


@xp.command(description="Give XP")
@app_commands.describe(
    amount="To each of them",
    character="One or several, or party; by default your own, or for a GM the party",
    reason="For the ledger",
)
@app_commands.autocomplete(character=character_names("see", GAME, several=True))
async def award(
    interaction: Interaction,
    amount: app_commands.Range[int, 1, 100_000],
    character: str = "",
    reason: app_commands.Range[str, 1, 100] = "",
) -> None:
    context = await context_of(interaction)
    if name_key(character) == "party" or (context.is_gm and not character.strip()):
        party = [each.id for each in await lookups.party(context) if each.game == GAME.key]
        cast = await finding.load_all(context, party)
        if not cast:
            raise Refusal("Nobody is playing a 2d6 character here. Name one in `character`.")
    else:
        cast = await several(context, character, "see") or [await actor(context, None)]
    await begin(interaction, context, Award(ids(cast), amount, tidy_name(reason)), cast)


@xp.command(description="Spend XP to raise a stat or skill by 1, or on anything else")
@app_commands.describe(
    on="A stat, skill or talent, or anything else", cost="Its price in XP", character=CHARACTER
)
@app_commands.autocomplete(
    on=from_sheet(lambda character: [*abilities(character), *TALENTS]), character=mine
)
async def spend(
    interaction: Interaction,
    on: Name,
    cost: app_commands.Range[int, 0, 100_000],
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    who = await actor(context, character)
    check_name(tidy_name(on))
    await begin(interaction, context, Spend(who.id, cost, tidy_name(on)), [who])


def _net_moves(deeds: list[Deed]) -> list[tuple[Deed, int]]:
    """What each deed has done to XP, counting its undos and redos with it. Newest first."""
    moves: dict[tuple[int, int], tuple[Deed, int]] = {}
    for deed in reversed(deeds):
        key = deed.play, 0 if deed.play else deed.undoes or deed.id
        first, net = moves.get(key, (deed, 0))
        for before, after in deed.revisions[0].gauges:
            net += (after.current - before.current) * (after.name == XP)
        moves[key] = first, net
    return [move for move in reversed(moves.values()) if move[1]]


async def _ledger(context: Context, who: Character, page: int) -> Reply:
    """Read from the journal, so it has every change to XP, whichever command made it."""
    deeds = await journal.of_sheet(context.reader, who.id, holding=f'"{XP}"')
    moves = _net_moves(deeds)
    lines = [
        f"`{with_sign(by):>4}` {escape(shorten(deed.title, 120))} · <t:{deed.at}:d>"
        for deed, by in moves
    ]
    left = who.gauge(XP).current
    if start := left - sum(by for _, by in moves):
        lines.append(f"`{with_sign(start):>4}` To start with")
    spent = -sum(by for _, by in moves if by < 0)
    pages = paged(lines or ["Nothing yet. `/2d6 xp award` gives XP."], _PAGE)
    page = max(0, min(page, len(pages) - 1))
    head = f"**{escape(who.name)}** has **{left} XP** · {left + spent} earned, {spent} spent"
    buttons = page_buttons(page, len(pages), "xp-ledger", who.id)
    return Reply(f"{head}\n{pages[page]}", buttons, private=True)


@xp.command(description="Every gain and use of a character's XP, newest first")
@app_commands.describe(character="If not your own")
@app_commands.autocomplete(character=character_names("see", GAME))
async def ledger(interaction: Interaction, character: str | None = None) -> None:
    context = await context_of(interaction)
    who = await finding.find(context, character, "see", GAME)
    await respond(interaction, await _ledger(context, who, 0))


@control("xp-ledger")
async def turn_page(interaction: Interaction, sheet: str, page: str) -> None:
    context = await context_of(interaction)
    who = await finding.load(context, int(sheet))
    await update(interaction, await _ledger(context, who, int(page)))


@group.command(description="Price a special item in XP, see who can use it, and buy it")
@app_commands.describe(
    item="A new item, or one of yours to improve",
    qualities="With any levels: Accurate, Burning 2",
    kind="By default firearms are technical and the rest magical",
    free="Found, or paid for already",
    character=CHARACTER,
    values="Without a sheet: such as INT 1",
)
@app_commands.choices(kind=choices({"WIL": "Magical (WIL)", "INT": "Technical (INT)"}))
@app_commands.autocomplete(item=entry_names(ITEM), character=mine)
async def gear(
    interaction: Interaction,
    item: Name,
    qualities: app_commands.Range[str, 1, 200] = "",
    kind: str = "",
    free: bool = False,
    character: str | None = None,
    values: str = "",
) -> None:
    context = await context_of(interaction)
    who = await actor_or_nobody(context, character, values)
    check_name(tidy_name(item), rolled=True)
    step = BuyGear(who.id, tidy_name(item), qualities, kind == "INT" if kind else None, free)
    await begin(interaction, context, step, [who])
