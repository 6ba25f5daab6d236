"""`/odds`."""

from functools import partial

from discord import app_commands

from bot.chat.answering import defer, respond
from bot.chat.client import Interaction, table_of
from bot.chat.commands.roll import expressions
from bot.chat.replies import Reply, Upload
from bot.chat.suggesting import character_names
from bot.odds.forecast import Forecast
from bot.play import rolling
from bot.play.odds import answer, ask
from bot.text.odds import alt_text, odds_text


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
    table = await table_of(interaction)
    texts = [expression, compare] if compare else [expression]
    question = await ask(table, texts, await rolling.roller_of(table, character))

    def show(forecasts: list[Forecast]) -> Reply:
        from bot.text.chart import chart

        picture = Upload("odds.png", chart(forecasts), alt_text(forecasts))
        return Reply(odds_text(forecasts, question.who), (), question.private, uploads=[picture])

    thinking = partial(defer, interaction, private=question.private)
    await respond(interaction, await answer(question, show, thinking))
