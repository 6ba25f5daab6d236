"""How a place has been set up."""

from bot.core import message
from bot.core.message import Message, Text, declared, msg
from bot.play.admin.setup import Reach, place_of
from bot.play.context import Context
from bot.render.locales.languages import CODES, translations
from bot.render.wording import tr, tr_plural, word
from bot.rules.declaration import HouseRule
from bot.store.settings import CAMPAIGN, SERVER, Gm

INLINE = {
    "brackets": msg("`[[2d6+3]]` in any message"),
    "bare": msg("`[[2d6+3]]`, and messages that are wholly a roll"),
    "off": msg("only when I am mentioned"),
    "default": msg("back to the default"),
}
DICE_STYLES = {
    "pictures": msg("as pictures, up to 20 at a time"),
    "text": msg("as text"),
    "default": msg("back to the default"),
}
NPC_MODES = {
    "auto": msg("they defend and take damage by themselves"),
    "ask": msg("the GM picks their defence and applies their damage"),
    "default": msg("back to the default"),
}


def language_name(code: str) -> Text:
    """A language's name for itself, or what `auto` and `default` mean."""
    if code in CODES:
        # Each translation puts its own language's name here.
        return message.word(msg("English"), translations(code))
    return msg(
        "each reader's own, and the server's in public" if code == "auto" else "back to the default"
    )


PING_MODES = {
    "on": msg("whoever must act next is pinged"),
    "off": msg("only a GM's **Nudge** pings"),
    "default": msg("back to the default"),
}


def with_warning(text: str, warning: Message | None) -> str:
    return f"{text}\n⚠ {word(warning)}" if warning else text


def gms_named(gms: tuple[Gm, ...]) -> Message:
    mentions = [msg("{id:role}" if gm.is_role else "{id:user}", id=gm.who) for gm in gms]
    return msg("{gms}", gms=mentions) if gms else msg("nobody")


def rule_as_set(key: str, rule: HouseRule, value: str) -> Message:
    """A rule and the meaning of its choice, or else the text that it was given, as typed."""
    if value in rule.choices:
        meaning = declared(rule.choices[value])
    else:
        meaning = msg("{typed:code}", typed=value) if value else msg("not supplied")
    return msg("{rule:code}: {meaning}", rule=key, meaning=meaning)


def where(context: Context, reach: Reach, key: str = "") -> Message:
    """The place that a setting was changed for."""
    place = place_of(context, reach, key)
    if place < 0:
        return context.place_name(place)
    return msg("this channel" if place else "this server")


def _sourced(line: Message, own_place: int | None, by_server: bool) -> str:
    if own_place:
        return tr("{line} (campaign)" if own_place < 0 else "{line} (this channel)", line=line)
    return tr("{line} (server)", line=line) if by_server else word(line)


def campaign_text(context: Context) -> str:
    channels = context.settings.channels_of(context.campaign)
    return tr_plural(
        "**Campaign:** {name}, in {count} channel",
        "**Campaign:** {name}, in {count} channels",
        len(channels),
        name=context.here[CAMPAIGN],
    )


def setup_text(context: Context) -> str:
    game, here, campaign = context.game, context.here, context.campaign
    own, gms = context.settings.own(context.caller.parent), context.settings.gms

    def setting(key: str, line: Message) -> str:
        return _sourced(
            line, place_of(context, "channel", key) if key in own else None, key in here
        )

    lines = [campaign_text(context)] if context.in_named_campaign else []
    lines += [
        setting("game", msg("**Game:** {game}", game=game.title if game else msg("any"))),
        _sourced(
            msg("**GMs:** {gms}", gms=gms_named(context.gms)),
            campaign if campaign in gms else None,
            SERVER in gms,
        ),
        setting(
            "inline", msg("**Inline rolls:** {how}", how=INLINE[here.get("inline", "brackets")])
        ),
        setting(
            "language",
            msg("**Language:** {name}", name=language_name(here.get("language", "auto"))),
        ),
        setting("pings", msg("**Pings:** {how}", how=PING_MODES[here.get("pings", "on")])),
        setting("npcs", msg("**NPCs:** {how}", how=NPC_MODES[here.get("npcs", "ask")])),
        setting("dice", msg("**Dice:** {how}", how=DICE_STYLES[here.get("dice", "pictures")])),
    ]
    rules = [
        "- " + setting(key, rule_as_set(key, rule, here.get(key, rule.default)))
        for key, (owner, rule) in context.games.house_rules.items()
        if owner is game or (game is None and not rule.in_every_game) or key in here
    ]
    return "\n".join([*lines, tr("**House rules**"), *rules] if rules else lines)


def override_note(context: Context, reach: Reach, key: str, *, cleared: bool) -> Message | None:
    """Say so if the other scope's choice decides this setting here, after one scope's changed."""
    values = context.settings.values
    if reach == "server" and key in context.settings.own(context.caller.parent):
        return msg(
            "This channel has its own choice, which still holds here. Clear it with `default` and "
            "`scope:channel`."
        )
    if reach == "channel" and cleared and key in values.get(SERVER, {}):
        return msg("The server's choice now holds here. `/setup show` has it.")
    return None
