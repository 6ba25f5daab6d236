"""simcord's page, mended where it differs from Discord in ways that leave a player stuck.

simcord has no hooks for that, so this overrides private methods. Its version is pinned.
"""

from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

import simcord
from simcord.preview import Preview
from simcord.preview._pages import _Page
from simcord.preview._server import PreviewServer

from bot.chat.playground.typed import read_command
from bot.core.refusal import Refusal
from bot.render.wording import word

_ADDED = {"/app.js": "page.js", "/preview.css": "page.css"}
# simcord keeps a menu's last pick when the bot redraws it. Discord shows what the bot marks.
_READS_PICK = "const draft = draftValue(key);"
_RESETS_PICK = """
if (!scope.startsWith("modal:") && component.type === TYPE.STRING_SELECT && dropdown?.key !== key)
  options.onReconcileDraft?.(key, optionDefaults(entries));
"""


class _Server(PreviewServer):
    async def _static(self, request: Any) -> Any:
        response = await super()._static(request)
        if name := _ADDED.get(request.path):
            response.text += files(__package__).joinpath(name).read_text("utf-8")
        elif request.path == "/selects.js":
            response.text = response.text.replace(_READS_PICK, _RESETS_PICK + _READS_PICK)
        return response


class Page(Preview):
    def __init__(
        self,
        env: simcord.Env,
        channel: simcord.ChannelHandle,
        viewers: Sequence[simcord.MemberActor],
        port: int,
    ) -> None:
        super().__init__(
            env,
            channel,
            tuple(viewers),
            layout="channel",
            display="responsive",
            width=960,
            height=720,
            locale="en-US",
            timezone="UTC",
            presentation_time=None,
            assets=None,
            port=port,
        )
        self._server = _Server(self, port)

    def _prepare_action(self, page: _Page, kind: str, body: Mapping[str, Any]) -> Any:
        """A message that starts with `/` is run as a command."""
        typed = str(body.get("content")).strip()
        if kind != "send_message" or not typed.startswith("/"):
            return super()._prepare_action(page, kind, body)
        members = {each.name.lower(): each.id for each in self.viewers}
        try:
            command, options = read_command(typed, page.command_catalog["entries"], members)
            run = {
                "command_id": command["commandId"],
                "path": command["path"],
                "schema_fingerprint": command["schemaFingerprint"],
                "options": options,
            }
            return super()._prepare_action(page, "run_command", run)
        except Refusal as refusal:
            return self._answering(page, word(refusal.message))
        except simcord.OptionError as error:
            return self._answering(page, str(error))

    def _finish_action(
        self, page: _Page, action: Any, settlement: str, cursor: int, *rest: Any, **named: Any
    ) -> dict[str, Any]:
        """A refusal is an answer. simcord would call it a failure, and keep the command's text."""
        if all(isinstance(each.__cause__, Refusal) for each in self.env.errors_since(cursor)):
            cursor = self.env.error_cursor
        # Or "2 minutes ago" would be counted from when the playground started.
        self._advance_presentation_time()
        return super()._finish_action(page, action, settlement, cursor, *rest, **named)

    def _answering(self, page: _Page, text: str) -> Any:
        """Say what Discord's box would have shown, since such a command never reaches a bot."""

        async def answer(action: Any, cursor: int) -> dict[str, Any]:
            backend = self.env.backend
            backend.create_message(self.channel.id, backend.bot_user.id, text)
            finished = self._finish_action(page, action, "settled", cursor)
            self._publish_message_pages()
            return finished

        return answer
