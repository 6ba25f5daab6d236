"""Importing sheets: making them, handing them to their players, and updating those that exist."""

from collections.abc import Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from bot.core import workload
from bot.core.frozen import Frozen
from bot.core.message import Message, msg
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.play.campaign import membership
from bot.play.characters import finding, ledger, rights
from bot.play.characters.ledger import Changed, Done
from bot.play.context import Context, Transaction
from bot.play.rolls.effort import Together
from bot.rules.orders import Changes
from bot.sheets.changing.applying import apply
from bot.sheets.changing.changes import Relabel, Remove, Revision, creation
from bot.sheets.character import Character
from bot.sheets.files import updating
from bot.sheets.files.entries.players import player_of
from bot.sheets.sheet import FIELD, Sheet
from bot.store import sheets
from bot.store.journal import Deed

MAX_PLAYERS = 25
"""In one file, since each is a request to Discord."""
_TITLE = msg("Import")


class Update(Frozen, frozen=True):
    before: Character
    order: Changes
    after: Character
    revision: Revision
    kept: list[str]
    """The counters that stay as they are, though the file differs."""


class Plan(Frozen, frozen=True):
    new: list[Sheet]
    updates: list[Update]
    handed: list[tuple[str, int]]
    """The name of each character that has a player, and that user."""
    notes: list[Message]

    @property
    def outcome(self) -> object:
        """Equal for two plans that do the same."""
        return self.new, self.handed, [each.revision for each in self.updates]

    @property
    def is_idle(self) -> bool:
        return not (self.new or any(each.revision.edits for each in self.updates))


def players_in(context: Context, found: Sequence[Sheet]) -> tuple[list[str], list[Message]]:
    """The players to look for, or why there are none. Only a GM hands out characters."""
    typed = list(dict.fromkeys(entry.text for entry in map(player_of, found) if entry))
    if not typed or context.alone:
        return [], []
    if not context.is_gm:
        return [], [msg("Only this channel's GM can hand characters out by their `Player`.")]
    if len(typed) > MAX_PLAYERS:
        raise Refusal("One file can name up to {most} players. Split it.", most=MAX_PLAYERS)
    return typed, []


async def plan(context: Context, found: Sequence[Sheet], members: Mapping[str, int]) -> Plan:
    """What importing these would do now. `members` has the user for each player that was found."""
    user, made, together = context.caller.user, Plan([], [], [], []), Together()
    owned = {
        (owner, each.npc, name_key(each.name)): each
        for owner in {user, *members.values()}
        for each in await sheets.owned_by(context.reader, owner)
        if not each.deleted and (each.home == context.campaign or not each.npc)
    }
    for sheet in found:
        player, key = player_of(sheet), (sheet.npc, name_key(sheet.name))
        owner = members.get(player.text, 0) if player and context.is_gm else 0
        old = owned.get((owner, *key))
        if old and not await rights.controls(context, old):
            note = msg(
                "{user:user} already has a {who}, who is not at this table, so this one is yours.",
                user=owner,
                who=sheet,
            )
            made.notes.append(note)
            owner, old = 0, None
        if owner:
            sheet = replace(sheet, entries=tuple(it for it in sheet.entries if it != player))
            made.handed.append((sheet.name, owner))
        sheet = replace(sheet, owner=owner or user, home=context.campaign, hidden=sheet.npc)
        old = old or owned.get((user, *key))
        before = together.add(await finding.load(context, old.id, "change")) if old else None
        # The user's own namesake goes to the player only if it was waiting for one.
        if before and (before.sheet.owner == sheet.owner or player_of(before.sheet)):
            job = partial(_update, before, context.games.character(sheet))
            made.updates.append(await workload.off_loop(job))
        else:
            made.new.append(sheet)
    return made


def _update(before: Character, file: Character) -> Update:
    if file.game is not before.game:
        raise Refusal(
            "Nothing was imported. {who} is a character of another game than the file's. Import it "
            "with another `name`, or rename that one with `/sheet rename`.",
            who=before,
        )
    try:
        changes = updating.changes_from(before, file)
        if file.sheet.owner != before.sheet.owner:
            changes.append(Relabel(before.id, "owner", file.sheet.owner))
            if player := player_of(before.sheet):
                changes.append(Remove(before.id, FIELD, player.name))
        after, revision = apply(before, changes)
    except Refusal as refusal:
        why = msg("{name:code}: {what}", name=before, what=refusal.message)
        raise Refusal("Nothing was imported.").plus(why) from None
    kept = updating.counters_kept(after, file)
    return Update(before, Changes(tuple(changes)), after, revision, kept)


async def carry_out(
    context: Context, found: Sequence[Sheet], members: Mapping[str, int], seen: Plan | None = None
) -> tuple[Plan, Done | None]:
    """Import them as one deed, unless that would make updates that the user has not `seen`."""
    async with context.transaction() as inside:
        now = await plan(inside, found, members)
        if now.is_idle or (now.outcome != seen.outcome if seen else now.updates):
            return now, None
        try:
            if not (now.updates or now.handed):
                return now, await ledger.create(inside, _TITLE, now.new)
            return now, await _store(inside, now)
        except Refusal as refusal:
            raise Refusal("Nothing was imported.").plus(refusal.message) from None


async def _store(context: Transaction, now: Plan) -> Done:
    stored = await context.writer.at_once(lambda sql: [sheets.insert(sql, it) for it in now.new])
    updates = [each for each in now.updates if each.revision.edits]
    character = context.games.character
    # A new sheet counts as a restored one, which has its owner's limits checked.
    befores = [character(replace(each, deleted=True)) for each in stored]
    changed: list[Changed] = [(character(each), creation(each)) for each in stored]
    done = await ledger.save(
        context,
        Deed(0, context.caller.user, 0, _TITLE, ()),
        [*befores, *(each.before for each in updates)],
        [*changed, *((each.after, each.revision) for each in updates)],
        [*[None] * len(stored), *(each.order for each in updates)],
    )
    arrived = [
        *stored,
        *(it.after.sheet for it in updates if it.after.sheet.owner != it.before.sheet.owner),
    ]
    handed = {(name_key(name), owner) for name, owner in now.handed}
    if ids := [it.id for it in arrived if not it.npc and (name_key(it.name), it.owner) in handed]:
        await membership.write(context, membership.edit_of(context.campaign, ids, is_in=True))
    return done
