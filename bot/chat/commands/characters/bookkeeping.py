"""`/damage`, `/heal`, `/track` and `/rest`."""

from discord import app_commands
from msgspec.structs import replace

from bot.chat.commands.characters.undo import done_reply
from bot.chat.commands.procedures.messages import answer_with
from bot.chat.runtime.answering import announce, respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import button
from bot.chat.runtime.messages.replies import Reply, is_public
from bot.chat.runtime.readers import speaking_to
from bot.chat.runtime.registry import Control
from bot.chat.runtime.suggesting import character_names, from_sheet
from bot.core.message import msg, term
from bot.play.campaign.goods import stash
from bot.play.characters import bookkeeping, finding
from bot.play.context import Context
from bot.play.procedures.offers import Booked
from bot.render.text.looks import for_chat
from bot.render.text.rolls import fitted
from bot.render.wording import tr
from bot.rules.helplessness import ALLOW_CONTROL
from bot.sheets.character import WHOLE, Character

ALLOW = Control[int](ALLOW_CONTROL)
SEVERAL = term("One or several, if not yours: Raven, Goblin 2. Goblin alone means every Goblin")
TARGETS = character_names("change", several=True, at_hand=True)
HOLDERS = character_names("change", several=True, at_hand=True, more=stash.word_for)
_AMOUNT = term("A number or a roll: 5, 2d6+1, max hp/2")


async def report(interaction: Interaction, context: Context, booked: Booked) -> None:
    """Say what was done, and then what is on offer."""
    if booked.done.changed:
        await _report_done(interaction, context, booked)
    if booked.offered:
        await answer_with(interaction, context, booked.offered)


async def _report_done(interaction: Interaction, context: Context, booked: Booked) -> None:
    results, done = booked.amounts, booked.done
    check = results[0].check if results else None
    has_working = check and (check.comment or not WHOLE.fullmatch(check.left.reading))
    notes = [note for _, note in booked.notes]

    def worded() -> tuple[Reply, bool]:
        working, whole = fitted(results, room=900) if has_working else ("", None)
        reply = done_reply(done, private=booked.secret, before=working, after=notes)
        return reply, bool(whole or reply.uploads)

    with speaking_to(private=booked.secret or done.has_secrets):
        await respond(interaction, for_chat(context, results, worded)[0])
    # The players whose sheets changed should still see it.
    open_changes = tuple(each for each in done.changed if not each[0].sheet.hidden)
    if open_changes and (booked.secret or done.has_secrets):
        ids = {who.id for who, _ in open_changes}
        notes = [note for id, note in booked.notes if id in ids]
        public = replace(done, id=0, changed=open_changes)
        await announce(interaction, done_reply(public, private=False, after=notes))


@app_commands.command(description="Take damage off a character's health")
@app_commands.describe(amount=_AMOUNT, character=SEVERAL)
@app_commands.autocomplete(character=TARGETS)
async def damage(interaction: Interaction, amount: str, character: str | None = None) -> None:
    context = await context_of(interaction)
    await report(
        interaction, context, await bookkeeping.harm(context, character, amount, healing=False)
    )


@app_commands.command(description="Give a character health back")
@app_commands.describe(amount=_AMOUNT, character=SEVERAL)
@app_commands.autocomplete(character=TARGETS)
async def heal(interaction: Interaction, amount: str, character: str | None = None) -> None:
    context = await context_of(interaction)
    await report(
        interaction, context, await bookkeeping.harm(context, character, amount, healing=True)
    )


@app_commands.command(description="Move any counter: EP, MP, Willpower, XP, arrows")
@app_commands.describe(
    name="The counter; a new name starts one",
    change="-3 spends, +d6 adds, =5 sets, max refills",
    character=SEVERAL,
    rests="Whether /rest refills it from now on",
)
@app_commands.autocomplete(name=from_sheet(Character.track_names), character=HOLDERS)
async def track(
    interaction: Interaction,
    name: str,
    change: str = "",
    character: str | None = None,
    rests: bool | None = None,
) -> None:
    context = await context_of(interaction)
    await report(
        interaction, context, await bookkeeping.track(context, character, name, change, rests)
    )


@app_commands.command(description="Refill EP, MP, Willpower and the like, and let effects run out")
@app_commands.describe(
    character=SEVERAL, heal="Restore health as well", time="How long, if not a full rest"
)
@app_commands.autocomplete(character=TARGETS)
async def rest(
    interaction: Interaction,
    character: str | None = None,
    heal: bool = False,
    time: str | None = None,
) -> None:
    context = await context_of(interaction)
    await report(interaction, context, await bookkeeping.rest(context, character, time, heal=heal))


@ALLOW.handler
async def allow(interaction: Interaction, id: int) -> None:
    context = await context_of(interaction)
    if context.gms and not context.is_gm and not is_public(interaction):
        # The refusal is private, so the GM needs a button of their own.
        who = await finding.load(context, id, "change")
        if who.sheet.hidden:
            context.require_gm(msg("Letting someone act"))
        await update(interaction, Reply(tr("I have asked the GM.")))
        with speaking_to(private=False):
            question = tr("⏳ May {who} act anyway? That is for the GM to allow.", who=who)
            await announce(interaction, Reply(question, [button(msg("Allow it"), ALLOW, id)]))
        return
    done = await bookkeeping.allow(context, id)
    reply = done_reply(done, private=False, after=[msg("Now try it again.")])
    await respond(interaction, reply)
