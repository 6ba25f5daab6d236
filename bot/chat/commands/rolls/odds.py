"""`/odds`."""

from functools import partial

from discord import app_commands

from bot.chat.commands.rolls.roll import expressions
from bot.chat.runtime.answering import defer, respond
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.replies import Reply, Upload
from bot.chat.runtime.readers import speaking_to
from bot.chat.runtime.suggesting import character_names
from bot.odds.forecast import Forecast
from bot.play.rolls import rolling
from bot.play.rolls.odds import answer, ask
from bot.render.text.odds import alt_text, odds_text


@app_commands.command(description="Your chances on any roll, with a chart")
@app_commands.describe(
    expression="A roll, as for /roll: 2d6+3 vs 9, force vs 2, stress climb",
    character="Who would roll, if not the character you use here",
    compare="A second roll to set beside it",
)
@app_commands.autocomplete(
    expression=expressions, character=character_names("change"), compare=expressions
)
async def odds(
    interaction: Interaction,
    expression: str,
    character: str | None = None,
    compare: str | None = None,
) -> None:
    context = await context_of(interaction)
    texts = [expression, compare] if compare else [expression]
    question = await ask(context, texts, await rolling.roller_of(context, character))

    def show(forecasts: list[Forecast]) -> Reply:
        from bot.render.images.chart import chart

        picture = Upload("odds.png", chart(forecasts), alt_text(forecasts))
        return Reply(odds_text(forecasts, question.who), (), question.private, uploads=[picture])

    thinking = partial(defer, interaction, private=question.private)
    with speaking_to(private=question.private):
        await respond(interaction, await answer(question, show, thinking))
