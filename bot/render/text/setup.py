"""How a place has been set up."""

from bot.core.markup import code, escape, shorten
from bot.play.context import Context
from bot.rules.declaration import HouseRule
from bot.store.settings import SERVER, Gm

INLINE = {
    "brackets": "`[[2d6+3]]` in any message",
    "bare": "`[[2d6+3]]`, and messages that are wholly a roll",
    "off": "only when I am mentioned",
}

NOT_A_MEMBER = (
    "Only my commands are installed here, so I cannot see `[[2d6]]` in messages, and a fight's "
    "tracker needs its Refresh button. Someone with Manage Server can "
    "[add me to this server](<{link}>)."
)
ALL_PRIVATE = (
    "Only you can see my replies here, because you lack this server's Use External Apps "
    "permission. I cannot see `[[2d6]]` in messages either. Someone with Manage Server can "
    "[add me to this server](<{link}>), which mends both."
)
IN_GROUP_DM = (
    "In a DM between people, each person has their own characters and fights, and buttons work "
    "only for whoever ran the command. I cannot see `[[2d6]]` in messages here. To play together, "
    "use a server."
)
OUTSIDE_THREAD = (
    "I am not in this private thread, so I cannot see `[[2d6]]` in messages, and a fight's "
    "tracker needs its Refresh button. Mention me here to bring me in."
)
UNSEEN_CHANNEL = (
    "I lack View Channel here, so I cannot see `[[2d6]]` in messages, and a fight's tracker needs "
    "its Refresh button. Someone who manages this channel can give me that permission."
)
NO_MESSAGE_CONTENT = (
    "My host has Message Content switched off, so I see `[[2d6]]` only in DMs and in messages "
    "that mention me."
)


def with_warning(text: str, warning: str) -> str:
    return f"{text}\n⚠ {warning}" if warning else text


def gms_text(gms: tuple[Gm, ...]) -> str:
    return ", ".join(f"<@{'&' * gm.is_role}{gm.who}>" for gm in gms) or "nobody"


def rule_text(key: str, rule: HouseRule, value: str) -> str:
    meaning = rule.choices.get(value) or escape(shorten(value, 80)) or "not supplied"
    return f"{code(key)}: {meaning}"


def setup_text(context: Context) -> str:
    def source(key: str) -> str:
        own = key in context.settings.values.get(context.caller.parent, {})
        return " (this channel)" if own else " (server)" if key in context.here else ""

    game = context.game
    own_gms = context.caller.parent in context.settings.gms
    whose = " (this channel)" if own_gms else " (server)" * (SERVER in context.settings.gms)
    lines = [
        f"**Game:** {game.title if game else 'any'}{source('game')}",
        f"**GMs:** {gms_text(context.gms)}{whose}",
        f"**Inline rolls:** {INLINE[context.here.get('inline', 'brackets')]}{source('inline')}",
    ]
    rules = [
        f"- {rule_text(key, rule, context.here.get(key, rule.default))}{source(key)}"
        for key, (owner, rule) in context.games.house_rules.items()
        if owner is game or game is None or key in context.here
    ]
    return "\n".join([*lines, *(["**House rules**", *rules] if rules else [])])
