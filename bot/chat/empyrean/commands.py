"""`/empyrean`."""

import re
from typing import Literal

from discord import app_commands

from bot.chat.runtime.client import Interaction, context_of
from bot.chat.commands.procedures.messages import begin
from bot.chat.runtime.suggesting import character_names, from_sheet
from bot.games.empyrean.attack import ASPECT_OF, Attack, Style
from bot.games.empyrean.creation import EMPYREAN, Create
from bot.games.empyrean.effort import Effort
from bot.games.empyrean.gear import UNARMED, is_weapon, weapon_for
from bot.games.empyrean.trials import Exert, Oppose, Test
from bot.rules.procedures.procedure import Step
from bot.core.markup import tidy_name
from bot.play.characters import finding, ledger
from bot.play.procedures import runner
from bot.play.context import Context
from bot.core.refusal import Refusal
from bot.sheets.character import Character
from bot.sheets.sheet import ITEM, Sheet

group = app_commands.Group(name="empyrean", description="Empyrean's tests, attacks and Willpower")
Aspect = Literal["Force", "Adeptness", "Fortitude", "Insight", "Spirit"]
Dice = app_commands.Range[int, -20, 20]
Level = app_commands.Range[int, 1, 5]
OWN = character_names("change", EMPYREAN)
OTHERS = character_names("target", EMPYREAN)
WHO = "Who acts, if not the character you use here"
DICE = "Modifier dice to add or take away"
INSPIRE = "Spend 1 Willpower for a die from each of your Drives"
LEVEL = "Without a sheet: your level in that Aspect"
_BARE_LEVEL = re.compile(r"(?:^|(?<=[,;])) *(?=[0-9]+ *(?:$|[,;]))")


def _stand_in(name: str, values: str | int, number: int) -> Character:
    """A number on its own is the level of every Aspect that is not named."""
    typed = _BARE_LEVEL.sub("Level ", str(values))
    return runner.stand_in(EMPYREAN, name, typed, number)


async def _actor(
    context: Context, name: str | None, values: str | int | None, option: str
) -> Character:
    if values:
        return _stand_in(name or context.caller.name, values, 1)
    if not name and not await finding.active(context):
        raise Refusal(
            f"You have no character here yet. Make one with `/empyrean create`, or give `{option}`."
        )
    return await finding.find(context, name, "change", EMPYREAN)


async def _other(
    context: Context, actor: Character, name: str, values: str | int | None
) -> Character:
    if values:
        return _stand_in(name, values, 2)
    other = await finding.find(context, name, "target", EMPYREAN)
    if other.id == actor.id:
        raise Refusal("That takes two. Name someone else, or say who acts with `character`.")
    return other


@group.command(description="Make a character by ranking the five Aspects")
@app_commands.describe(name="The character's name", drives="Developed Drives, with commas between")
async def create(interaction: Interaction, name: str, drives: str = "") -> None:
    listed = tuple(dict.fromkeys(filter(None, map(tidy_name, re.split("[,;]", drives)))))
    context, name = await context_of(interaction), tidy_name(name)
    await ledger.require_room(context, Sheet(name, EMPYREAN.key))
    await begin(interaction, context, Create(name, listed))


@group.command(name="test", description="Roll an Aspect")
@app_commands.describe(
    aspect="Which Aspect",
    dice=DICE,
    need="Successes needed, if more than 1",
    criticals_only="Only criticals and botches count",
    inspire=INSPIRE,
    character=WHO,
    level=LEVEL,
)
@app_commands.autocomplete(character=OWN)
async def roll_aspect(
    interaction: Interaction,
    aspect: Aspect,
    dice: Dice = 0,
    need: app_commands.Range[int, 1, 50] = 1,
    criticals_only: bool = False,
    inspire: bool = False,
    character: str | None = None,
    level: Level | None = None,
) -> None:
    context = await context_of(interaction)
    actor = await _actor(context, character, level, "level")
    step = Test(Effort(actor.id, aspect, dice, inspire), need, criticals_only)
    await begin(interaction, context, step, [actor])


@group.command(description="Set an Aspect against someone else's, for a winner and a margin")
@app_commands.describe(
    aspect="Your Aspect",
    opponent="A character or NPC; with their_level, any name",
    against="Their Aspect, if not the same",
    dice=DICE,
    inspire=INSPIRE,
    character=WHO,
    level=LEVEL,
    their_level="For an opponent without a sheet",
)
@app_commands.autocomplete(opponent=OTHERS, character=OWN)
async def contest(
    interaction: Interaction,
    aspect: Aspect,
    opponent: str,
    against: Aspect | None = None,
    dice: Dice = 0,
    inspire: bool = False,
    character: str | None = None,
    level: Level | None = None,
    their_level: Level | None = None,
) -> None:
    context = await context_of(interaction)
    actor = await _actor(context, character, level, "level")
    other = await _other(context, actor, opponent, their_level)
    step = Oppose(Effort(actor.id, aspect, dice, inspire), Effort(other.id, against or aspect))
    await begin(interaction, context, step, [actor, other])


def _weapons(character: Character) -> list[str]:
    return [*(item.name for item in character.sheet.all(ITEM) if is_weapon(item)), UNARMED]


@group.command(description="Attack: the defence, the soak and the damage are worked out")
@app_commands.describe(
    target="A character or NPC; with their_values, any name",
    style="Force unless your weapon is ranged. Finesse and Resolve need level 4 and lose a die",
    weapon="One of your items, or its damage as a number. Left out: your best",
    dice=DICE,
    inspire=INSPIRE,
    character=WHO,
    values="Without a sheet: one level for everything, or Force 4, Adeptness 2",
    their_values="For a target without a sheet: one level, or Force 3, Fortitude 4",
)
@app_commands.autocomplete(target=OTHERS, weapon=from_sheet(_weapons), character=OWN)
async def attack(
    interaction: Interaction,
    target: str,
    style: Style | None = None,
    weapon: str | None = None,
    dice: Dice = 0,
    inspire: bool = False,
    character: str | None = None,
    values: str | None = None,
    their_values: str | None = None,
) -> None:
    context = await context_of(interaction)
    actor = await _actor(context, character, values, "values")
    other = await _other(context, actor, target, their_values)
    used = weapon_for(actor, weapon, style == "Ranged" if style else None)
    style = style or ("Ranged" if used.ranged else "Force")
    effort = Effort(actor.id, ASPECT_OF[style], dice, inspire)
    step = Attack(effort, Effort(other.id, ASPECT_OF[style]), style, used)
    await begin(interaction, context, step, [actor, other])


@group.command(description="Spend 1 Willpower: Inspiration, overcome, move or react")
@app_commands.describe(
    use="What it buys",
    aspect="What you roll, for Inspiration or to react",
    dice=DICE,
    character=WHO,
)
@app_commands.choices(
    use=[
        app_commands.Choice(
            name="Inspiration: roll with a die for each Drive", value="inspiration"
        ),
        app_commands.Choice(name="Overcome a fear or other impediment", value="overcome"),
        app_commands.Choice(name="Move up to your Movement", value="move"),
        app_commands.Choice(name="React with a roll", value="react"),
    ]
)
@app_commands.autocomplete(character=OWN)
async def willpower(
    interaction: Interaction,
    use: str,
    aspect: Aspect | None = None,
    dice: Dice = 0,
    character: str | None = None,
) -> None:
    context = await context_of(interaction)
    actor = await finding.find(context, character, "change", EMPYREAN)
    step: Step
    if use in ("overcome", "move"):
        if aspect or dice:
            raise Refusal("That use needs no roll, so leave out `aspect` and `dice`.")
        step = Exert(actor.id, "move" if use == "move" else "overcome")
    elif aspect is None:
        raise Refusal("That use is a roll. Say which `aspect`.")
    else:
        step = Test(Effort(actor.id, aspect, dice, use == "inspiration"), reaction=use == "react")
    await begin(interaction, context, step, [actor])
