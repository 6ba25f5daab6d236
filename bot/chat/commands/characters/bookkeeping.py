"""`/damage`, `/heal`, `/track` and `/rest`."""

from discord import app_commands
from msgspec.structs import replace

from bot.chat.commands.characters.undo import done_reply
from bot.chat.runtime.answering import announce, respond
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.suggesting import character_names, from_sheet
from bot.core.message import msg, term
from bot.play.characters import bookkeeping
from bot.play.characters.bookkeeping import Booked
from bot.render.text.rolls import fitted
from bot.sheets.belongings import rounds_in
from bot.sheets.character import WHOLE, Character

SEVERAL = term("One or several, if not yours: Raven, Goblin 2. Goblin alone means every Goblin")
TARGETS = character_names("change", several=True)
_AMOUNT = term("A number or a roll: 5, 2d6+1, max hp/2")


async def _report(interaction: Interaction, booked: Booked) -> None:
    results, done = booked.amounts, booked.done
    check = results[0].check if results else None
    has_working = check and (check.comment or not WHOLE.fullmatch(check.left.reading))
    working = fitted(results, room=900)[0] if has_working else ""
    await respond(interaction, done_reply(done, private=booked.secret, before=working))
    # The players whose sheets changed should still see it.
    open_changes = tuple(each for each in done.changed if not each[0].sheet.hidden)
    if open_changes and (booked.secret or done.has_secrets):
        await announce(
            interaction, done_reply(replace(done, id=0, changed=open_changes), private=False)
        )


@app_commands.command(description="Take damage off a character's health")
@app_commands.describe(amount=_AMOUNT, character=SEVERAL)
@app_commands.autocomplete(character=TARGETS)
async def damage(interaction: Interaction, amount: str, character: str | None = None) -> None:
    context = await context_of(interaction)
    await _report(interaction, await bookkeeping.harm(context, character, amount, healing=False))


@app_commands.command(description="Give a character health back")
@app_commands.describe(amount=_AMOUNT, character=SEVERAL)
@app_commands.autocomplete(character=TARGETS)
async def heal(interaction: Interaction, amount: str, character: str | None = None) -> None:
    context = await context_of(interaction)
    await _report(interaction, await bookkeeping.harm(context, character, amount, healing=True))


@app_commands.command(description="Move any counter: EP, MP, Willpower, XP, arrows")
@app_commands.describe(
    name="The counter; a new name starts one",
    change="-3 spends, +d6 adds, =5 sets, max refills",
    character=SEVERAL,
    rests="Whether /rest refills it from now on",
)
@app_commands.autocomplete(name=from_sheet(Character.track_names), character=TARGETS)
async def track(
    interaction: Interaction,
    name: str,
    change: str = "",
    character: str | None = None,
    rests: bool | None = None,
) -> None:
    context = await context_of(interaction)
    await _report(interaction, await bookkeeping.track(context, character, name, change, rests))


@app_commands.command(description="Refill EP, MP, Willpower and the like, and let effects run out")
@app_commands.describe(
    character=SEVERAL, heal="Restore health as well", time="How long, if not 8 hours"
)
@app_commands.autocomplete(character=TARGETS)
async def rest(
    interaction: Interaction,
    character: str | None = None,
    heal: bool = False,
    time: str = "8 hours",
) -> None:
    done = await bookkeeping.rest(
        await context_of(interaction), character, rounds_in(time), heal=heal
    )
    hints = [
        msg(
            "To have rests refill a counter, say so: {command}.",
            command=who.command("track", name=name, rests="True"),
        )
        for who, name in bookkeeping.left_by_rest(done)[:1]
    ]
    await respond(interaction, done_reply(done, private=False, after=hints))
