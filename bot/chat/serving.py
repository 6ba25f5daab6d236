"""Serving the real Discord: from the token to a clean stop."""

import asyncio
import gc
import logging
import signal
from contextlib import suppress

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot.chat.chores import Chores
from bot.chat.runtime.client import Astragal
from bot.chat.runtime.clock import DiscordClock
from bot.chat.runtime.places.reach import invite_link
from bot.core.refusal import Refusal
from bot.library import roll
from bot.settings import Settings

log = logging.getLogger(__name__)
_PORTAL = "https://discord.com/developers/applications"
_AUTHENTICATION_FAILED = 4004
_SPARE_LOGINS = 100


class Unreachable(Exception):
    """Discord is away, or has changed its mind. Starting again may help."""


async def serve(settings: Settings) -> None:
    """Until SIGTERM or Ctrl-C."""
    Route.BASE = str(settings.discord_api_url).rstrip("/")
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(str(settings.discord_gateway_url))
    serving = asyncio.create_task(_serve(settings))
    # Windows has no such handlers; there Ctrl-C cancels this task, and with it that one.
    with suppress(NotImplementedError):
        for each in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(
                each, lambda: serving.cancelling() or serving.cancel()
            )
    try:
        await serving
    except asyncio.CancelledError:
        log.info("Stopped")
    except discord.LoginFailure:
        raise _wrong_token() from None
    except discord.ConnectionClosed as error:
        if error.code == _AUTHENTICATION_FAILED:
            raise _wrong_token() from None
        raise Unreachable(f"Discord closed the connection with code {error.code}.") from None
    except discord.PrivilegedIntentsRequired:
        raise Unreachable("Message Content was switched off. Start Astragal again.") from None
    except discord.HTTPException as error:
        # Starting up sends nothing of a player's, so Discord's explanation is safe to show.
        raise Unreachable(f"Discord turned down the start: {str(error)[:500]}") from None
    except (aiohttp.ClientError, TimeoutError, discord.GatewayNotFound) as error:
        raise Unreachable(
            f"Discord cannot be reached at {settings.discord_api_url.host} "
            f"({type(error).__name__}). Check the network, and start Astragal again."
        ) from None


def _wrong_token() -> Refusal:
    return Refusal(
        f"Discord does not accept DISCORD_TOKEN. Get a new one at {_PORTAL} (your application, "
        "Bot, Reset Token); it is not the client secret or the public key."
    )


async def _serve(settings: Settings) -> None:
    token = settings.discord_token.get_secret_value()
    clock = DiscordClock()
    # Asking for an intent that is switched off ends the connection, so ask what is on first.
    async with discord.AutoShardedClient(
        intents=discord.Intents(guilds=True), http_trace=clock.setter()
    ) as probe:
        await probe.login(token)
        application = probe.application or await probe.application_info()
        pause = login_pause(await probe.fetch_session_start_limits())
    if pause:
        log.warning("Restarted very often today; waiting %d seconds to spare the token", pause)
        await asyncio.sleep(pause)

    _warm_up()
    flags = application.flags
    client = Astragal(
        settings.database_path,
        message_content=flags.gateway_message_content or flags.gateway_message_content_limited,
        user_install=application.user_integration_config is not None,
        clock=clock,
    )
    async with client:
        await client.login(token)
        _introduce(client, application)
        # What was loaded so far lives for good, so collections need not walk through it.
        gc.freeze()
        # By default one comes every few events, and finds nearly all of them still alive.
        gc.set_threshold(20_000)
        async with Chores(client, settings):
            await client.connect()


def _warm_up() -> None:
    """Load the parsers and what else a roll needs only once, before anyone is waiting."""
    str(roll("pbta +1 to hit; d20 vs 10", faces=(1, 1, 1)))


def login_pause(limits: discord.SessionStartLimits) -> float:
    """Discord resets a token that uses up its day's logins, so the last half is spread out."""
    if limits.remaining > limits.total // 2:
        return 0
    return limits.reset_after / 1000 / max(1, limits.remaining - _SPARE_LOGINS)


def _introduce(client: Astragal, application: discord.AppInfo) -> None:
    log.info("Database: %s", client.database_path)
    log.info("Invite Astragal to a server: %s", invite_link(application.id))
    in_servers = application.guild_integration_config
    install = (in_servers and in_servers.oauth2_install_params) or application.install_params
    if install and "bot" not in install.scopes and not application.custom_install_url:
        log.warning(
            "Add App installs Astragal's commands without its bot, so [[bracket]] rolls go unseen "
            "in those servers. Add the bot scope at %s/%d/installation under Guild Install.",
            _PORTAL,
            application.id,
        )
    if not client.intents.message_content:
        log.warning(
            "Message Content is switched off, so [[bracket]] rolls in servers go unseen; all else "
            "works. Switch it on at %s/%d/bot under Privileged Gateway Intents, then restart.",
            _PORTAL,
            application.id,
        )
    if application.user_integration_config is None:
        log.info(
            "User Install is off. To let people use Astragal anywhere, switch it on at "
            "%s/%d/installation, then restart.",
            _PORTAL,
            application.id,
        )
