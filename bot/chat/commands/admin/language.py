"""`/setup language`."""

from discord import app_commands

from bot.chat.commands.admin.setup import SCOPE, group
from bot.chat.runtime.answering import respond
from bot.chat.runtime.client import Interaction, context_of
from bot.chat.runtime.messages.replies import Reply
from bot.chat.runtime.readers import AUTO, LANGUAGE, address_user
from bot.play.admin import setup
from bot.play.admin.setup import DEFAULT, Reach
from bot.render.locales.languages import CODES
from bot.render.text.admin.setup import language_name, override_note, where, with_warning
from bot.render.wording import tr


@group.command(description="Choose the language that I answer in")
@app_commands.describe(
    language="auto: private replies in each reader's language, public ones in the server's",
    scope=SCOPE,
)
@app_commands.choices(
    language=[app_commands.Choice(name=code, value=code) for code in (AUTO, *CODES, DEFAULT)]
)
async def language(interaction: Interaction, language: str, scope: Reach = "server") -> None:
    context = await context_of(interaction)
    await setup.choose(context, scope, "language", language)
    await address_user(interaction)
    name = language_name(language)
    text = tr("The language of {where}: {language}.", where=where(context, scope), language=name)
    note = override_note(context, scope, LANGUAGE, cleared=language == DEFAULT)
    await respond(interaction, Reply(with_warning(text, note), private=True))
