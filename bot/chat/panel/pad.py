"""`/pad`: a public message of rolls, which anyone taps to roll from their own sheet."""

import re

from discord import app_commands

from bot.chat.commands.rolls.roll import deliver
from bot.chat.panel.controls import OPEN
from bot.chat.panel.menus import in_rows
from bot.chat.runtime.answering import respond, update
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.controls import A_ROW, ROWS, Item, Row, button, menu
from bot.chat.runtime.messages.replies import Reply, chosen
from bot.chat.runtime.readers import speaking_to
from bot.chat.runtime.registry import Control
from bot.chat.runtime.tapping import one_at_a_time
from bot.core.markup import one_line, with_sign
from bot.core.message import msg
from bot.core.refusal import Refusal
from bot.play.characters import finding
from bot.play.context import Context
from bot.play.rolls import rolling
from bot.render.wording import tr
from bot.rules.procedures.lines import MOST_OPTIONS, Option

PAD = Control[str]("pad")
PAD_MORE = Control[()]("pad_more")
BUILD = Control[str, str]("build")
"""The roll so far, and the die or number to add to it."""
_MOST_ROLLS = A_ROW * (ROWS - 1)
_LEAST_USUAL, _MOST_USUAL = 6, 15
_LONGEST = 90
_DICE = ("d4", "d6", "d8", "d10", "d12", "d20", "d100", "dF")
_NUMBERS = ("-5", "-1", "+1", "+5")
_LABELLED = re.compile(r"([^:#]{1,40}): +(.+)")
_TERM = re.compile(r"([-+]?[0-9]+)(d\w+)?")
_CLEAR, _NEW = "clear", "new"


def _rolls_in(typed: str) -> dict[str, str]:
    """The label of each roll in `Spot: notice vs 9; d20`."""
    rolls = {}
    for part in filter(None, map(one_line, re.split(r"[;\n]", typed))):
        labelled = _LABELLED.fullmatch(part)
        label, roll = labelled.groups() if labelled else (part, part)
        if len(roll) > _LONGEST:
            raise Refusal(
                "A pad's roll may have {most} characters. Save {roll:code40} as a server's macro, "
                "and give its name.",
                most=_LONGEST,
                roll=roll,
            )
        rolls[roll] = label
    if len(rolls) > _MOST_ROLLS:
        raise Refusal("A pad holds {most} rolls. Post another for the rest.", most=_MOST_ROLLS)
    return rolls


def pad_reply(context: Context, typed: str) -> Reply:
    with speaking_to(private=False):
        return _pad(context, typed)


def _pad(context: Context, typed: str) -> Reply:
    usual = context.game.usual_rolls() if context.game else []
    rolls = _rolls_in(typed) or {roll: roll.removeprefix("stress ") for roll in usual or _DICE}
    lines = [Option(roll, label) for roll, label in rolls.items()]
    # A game's long list would be a wall of buttons, and still leave some out.
    count = len(lines)
    if not typed and count > _MOST_USUAL:
        count = min(max(_LEAST_USUAL, count - MOST_OPTIONS), _MOST_USUAL)
    rest = lines[count:][:MOST_OPTIONS]
    menus = [menu(msg("More rolls…"), rest, PAD_MORE)] if rest else []
    buttons = [button(each.label, PAD, each.key) for each in lines[:count]]
    items: list[Item] = [*in_rows(buttons, most=ROWS - 1 - len(menus)), *menus]
    own = (
        button(msg("My panel"), OPEN, 0, primary=True),
        button(msg("Other dice…"), BUILD, "", _NEW),
    )
    text = tr(
        "🎲 **Tap to roll**, from your own sheet." if typed or usual else "🎲 **Tap to roll.**"
    )
    return Reply(text, [*items, Row(own)])


@app_commands.command(description="Post buttons that anyone can tap to roll; pin it")
@app_commands.describe(rolls="With ; between, each with a label if you like: Spot: notice; d20")
async def pad(interaction: Interaction, rolls: str = "") -> None:
    context = await context_of(interaction)
    scope = await rolling.dictated_scope(context, None)
    for roll in _rolls_in(rolls):
        scope.parse(roll)
    await respond(interaction, pad_reply(context, rolls))


@PAD.handler
@one_at_a_time
async def roll_from_pad(interaction: Interaction, text: str) -> None:
    await _roll(interaction, await context_of(interaction), text)


@PAD_MORE.handler
async def roll_from_menu(interaction: Interaction) -> None:
    """The pad is sent again, since only that clears the menu for the same pick next time."""
    context = await context_of(interaction)
    await update(interaction, pad_reply(context, ""))
    await _roll(interaction, context, chosen(interaction)[0])


async def _roll(interaction: Interaction, context: Context, text: str) -> None:
    record = await rolling.roll(context, [text], await finding.active(context))
    await deliver(interaction, context, record, typed=False)


def _with_added(roll: str, added: str) -> str:
    """A sum of dice and a number, with one more die or with the number changed."""
    counts = {die: int(count) for count, die in _TERM.findall(roll)}
    die, by = (added, 1) if added in _DICE else ("", int(added))
    counts[die] = counts.get(die, 0) + by
    number = counts.pop("", 0)
    return "+".join(f"{count}{die}" for die, count in counts.items()) + (
        f"{number:+}" if number else ""
    )


@BUILD.handler
async def build(interaction: Interaction, roll: str, added: str) -> None:
    roll = _with_added(roll, added) if added in (*_DICE, *_NUMBERS) else ""
    dice = [button(f"+{die}", BUILD, roll, die) for die in _DICE]
    numbers = Row(tuple(button(with_sign(int(each)), BUILD, roll, each) for each in _NUMBERS))
    last = (
        button(msg("Roll"), PAD, roll, primary=True, disabled="d" not in roll),
        button(msg("Clear"), BUILD, roll, _CLEAR, disabled=not roll),
    )
    text = tr("🎲 {roll:code}" if roll else "Tap dice to add them.", roll=roll)
    reply = Reply(
        text, [Row(tuple(dice[:4])), Row(tuple(dice[4:])), numbers, Row(last)], private=True
    )
    await (respond if added == _NEW else update)(interaction, reply)
