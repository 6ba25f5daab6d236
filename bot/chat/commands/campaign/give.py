"""`/give`."""

from discord import app_commands
from msgspec.structs import replace

from bot.chat.commands.characters.undo import done_reply
from bot.chat.runtime.answering import announce, respond
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.replies import Reply
from bot.chat.runtime.readers import for_its_readers, speaking_to
from bot.chat.runtime.suggesting import character_names, containing, suggester
from bot.play.campaign.goods import giving, stash
from bot.play.campaign.goods.giving import NOWHERE, Given
from bot.play.context import Context
from bot.render.text.campaign.gifts import gift_notes, gift_text
from bot.render.text.rolls import fitted
from bot.sheets.goods import holdings


@for_its_readers
def _reply(given: Given, unseen: set[int]) -> Reply:
    """For those who may see none of the `unseen` sheets."""
    changed = tuple(each for each in given.done.changed if each[0].id not in unseen)
    lines = [fitted(given.rolled, room=600)[0]] if given.rolled else []
    return done_reply(
        replace(given.done, changed=changed),
        private=False,
        before="\n".join([*lines, gift_text(given)]),
        after=gift_notes(given, changed),
    )


async def tell(interaction: Interaction, context: Context, given: Given) -> None:
    """Whoever sees a hidden NPC in it is answered in private, and the table is told the rest."""
    hidden = [each for each in (given.giver, *given.receivers) if each and each.hidden]
    unseen = {each.id for each in hidden if not context.may_see(each)}
    if not any(map(context.may_see, hidden)):
        await respond(interaction, _reply(given, unseen))
        return
    with speaking_to(private=True):
        reply = _reply(given, unseen)
    await respond(interaction, replace(reply, private=True))
    if changed := tuple(each for each in given.done.changed if not each[0].sheet.hidden):
        public = replace(given.done, id=0, changed=changed)
        await announce(interaction, done_reply(public, private=False))


@suggester
async def things(context: Context, interaction: Interaction, typed: str) -> list[str]:
    """What the giver has, after whatever amount has been typed."""
    giver = await giving.giver_shown(context, interaction.namespace.character)
    done, comma, last = typed.rpartition(",")
    amount, _, name = last.strip().partition(" ")
    has_amount = amount[:1].isdigit() or amount.lower() in ("all", "half")
    held = {each.name: each.amount for each in holdings.in_menus(giver)} if giver else {}
    offered = [
        f"{amount} {each}" if has_amount else each if held[each] == 1 else f"{held[each]} {each}"
        for each in containing(name if has_amount else last, held)
    ]
    offered = [f"{done}, {each}" for each in offered] if comma else offered
    # A tap on the first suggestion must not turn one torch into all of them.
    return [typed.strip(), *offered] if typed.strip() else offered


async def _sources(context: Context) -> list[str]:
    return [*await stash.word_for(context), *[NOWHERE] * context.is_gm]


@app_commands.command(description="Hand over money or gear, share it out, or use the party's stash")
@app_commands.describe(
    what="10 Gold, 2 Torch, Sword. Also all Gold, 2d6 Gold, or several with commas",
    to="A character, stash, or party to share it evenly",
    character="Whose it is, if not yours: stash, an NPC, or for a GM nowhere",
)
@app_commands.autocomplete(
    what=things,
    to=character_names("change", several=True, at_hand=True, more=stash.word_for),
    character=character_names("change", more=_sources),
)
async def give(interaction: Interaction, what: str, to: str, character: str | None = None) -> None:
    context = await context_of(interaction)
    await tell(interaction, context, await giving.give(context, what, to, character))
