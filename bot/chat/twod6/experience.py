"""`/2d6 xp` and `/2d6 gear`."""

from discord import app_commands

from bot.chat.commands.procedures.counter_ledger import ledger_command
from bot.chat.commands.procedures.messages import begin
from bot.chat.runtime.client import Interaction, context_of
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
from bot.core.markup import tidy_name
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.games.twod6.advancement import Award, BuyGear, Spend
from bot.games.twod6.spellbook import TALENTS
from bot.games.twod6.working import GAME
from bot.play.characters import finding, lookups
from bot.sheets.sheet import ITEM
from bot.sheets.validation import check_name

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


xp.add_command(ledger_command(GAME, GAME.declared.ledger))  # type: ignore[arg-type]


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
