"""`/waiting`, and the words of pings."""

from collections.abc import Iterable, Mapping, Sequence

from bot.core.message import Message, msg
from bot.play.campaign.post.pings import Ping
from bot.play.campaign.post.waiting import Nudged, Pending, Waiting
from bot.render.wording import tr, word
from bot.rules.procedures.waits import Kind
from bot.store.post.waits import Post

BELL = "🔔"
_WANTED: dict[Kind, Message] = {
    "turn": msg("Turn"),
    "ask": msg("Roll"),
    "asked": msg("Close the ask"),
    "defence": msg("Defend"),
    "answer": msg("Answer"),
    "apply": msg("Apply"),
}
_PINGED: dict[Kind, Message] = {
    "turn": msg("It is your turn."),
    "ask": msg("You are asked for a roll."),
    "asked": msg("The rolls that you asked for are in."),
    "defence": msg("Choose your defence."),
    "answer": msg("This waits for your answer."),
    "apply": msg("This waits for your **Apply**."),
}


def link_to(guild: int, post: Post) -> str:
    """Discord shows it as the channel's name. Without a message, it leads to the channel."""
    address = f"https://discord.com/channels/{guild if guild > 0 else '@me'}/{post.channel}"
    return f"{address}/{post.message}" if post.message else address


def mentions(users: Iterable[int]) -> str:
    return " ".join(f"<@{user}>" for user in users)


def ping_text(pings: Sequence[Ping], link: str) -> str:
    """It names no character and quotes nobody."""
    lines = [
        f"{BELL} {mentions(each.user for each in pings if each.kind == kind)} {word(_PINGED[kind])}"
        for kind in dict.fromkeys(each.kind for each in pings)
    ]
    return ("\n".join(lines) + f" {link}").rstrip()


def nudge_text(guild: int, held: Mapping[int, Pending]) -> str:
    lines = [
        tr(
            "{user:user} {what} {link:raw}",
            user=user,
            what=_PINGED[each.kind],
            link=link_to(guild, each.post),
        )
        for user, each in held.items()
    ]
    head = tr("A nudge from the GM. `/waiting` lists all that waits for you.")
    return "\n".join([f"{BELL} {head}", *lines])


def nudged_text(nudged: Nudged, arrived: Sequence[int]) -> str:
    lines = [tr("Nudged {users:raw}.", users=mentions(arrived))] if arrived else []
    if lost := [user for user in nudged.due if user not in arrived]:
        lines.append(tr("I could not reach {users:raw} in that channel.", users=mentions(lost)))
    if nudged.muted:
        lines.append(tr("Pings are muted by {users:raw}.", users=mentions(nudged.muted)))
    lines += [
        tr("{user:user} can be nudged again {when:ago}.", user=user, when=when)
        for user, when in nudged.too_soon.items()
    ]
    return "\n".join(lines)


def _line(guild: int, pending: Pending) -> str:
    parts = [f"<@{pending.user}>"] if pending.user else []
    parts.append(tr("**{what}**", what=_WANTED[pending.kind]))
    parts += [tr("{who:plain40}", who=pending.who)] if pending.who else []
    parts += [tr("{title:plain60}", title=pending.title), link_to(guild, pending.post)]
    parts += [tr("{when:ago}", when=pending.at)] if pending.at else []
    return "- " + " · ".join(parts)


def waiting_lines(guild: int, waiting: Waiting) -> list[str]:
    lines = [tr("**Waiting for you**" if waiting.own else "Nothing is waiting for you.")]
    lines += [_line(guild, each) for each in waiting.own]
    if waiting.others:
        lines += [tr("**Waiting for others**"), *(_line(guild, each) for each in waiting.others)]
    if waiting.is_cut:
        lines.append(tr("-# Older ones show once these are dealt with."))
    return lines
