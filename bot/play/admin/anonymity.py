"""Taking one user out of the rolls, procedures and texts that are someone else's, and so stay."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, partial

import msgspec
from msgspec.structs import replace

from bot.core.message import Text, msg, with_texts
from bot.dice.rolling.results import Result
from bot.play import audience
from bot.rules.procedures.ask import Ask
from bot.rules.procedures.contest import Contest
from bot.rules.procedures.entrants import VALUE_MENU, Entrant
from bot.rules.procedures.lines import Line, Option, Prompt, Say, Shown, Thrower
from bot.rules.procedures.scene import Step, restore_step
from bot.rules.tables.table import Draw
from bot.sheets.changing.changes import Change, applier_of
from bot.store.journal import NOBODY
from bot.store.plays import Play
from bot.store.post.waits import Post
from bot.store.records import Record
from bot.store.settings import Gm

SOMEONE = "someone"
UNTITLED = msg("Change")
_ABANDONED = Say(
    message=msg("-# This cannot go on, since someone in it has had their data deleted.")
)
_ALL_IN = Say(message=msg("-# Nobody is left to roll."))
_NEVER = "(?!)"


def _any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or _NEVER


class Leaver:
    """A user whose data is being deleted, as one guild knows them.

    `names` are theirs and their characters', which find them where no id was stored. `others` are
    the names of other people's characters. Those are left alone, except that an exact namesake goes
    from whatever an id ties to the user.
    """

    def __init__(
        self,
        user: int,
        names: Collection[str] = (),
        sheets: Collection[int] = (),
        others: Collection[str] = (),
    ) -> None:
        self.user = user
        self.sheets = frozenset(sheets)
        self.names = frozenset(names) - {""}
        self._others = frozenset(others)
        self._mention = re.compile(f"<@!?{user}>")

    @cached_property
    def _name(self) -> re.Pattern[str]:
        any_name = re.compile(_any_of(self.names))
        longer = filter(any_name.search, self._others)
        return re.compile(rf"(?<!\w)(?:{_any_of({*self.names, *longer})})(?!\w)")

    @cached_property
    def _effect_note(self) -> re.Pattern[str]:
        """An effect's text as JSON, where it starts with the name of the character it refers to."""
        names = (msgspec.json.encode(name).decode()[1:-1] for name in self.names - self._others)
        effect = r'"kind":"effect","name":"(?:[^"\\]|\\.)*",(?:"amount":\d+,)?"text":"'
        return re.compile(rf"({effect})(?:{_any_of(names)}): ")

    def prepare(self) -> None:
        """Compile its patterns now, which takes long if there are a thousand names."""
        self.scrubbed(self.unnamed("", tied=False))

    def unmentioned(self, text: str) -> str:
        return self._mention.sub(SOMEONE, text)

    def unnamed(self, text: str, *, tied: bool) -> str:
        """Plain text without them. `tied` says that an id shows it to involve them."""

        def instead(found: re.Match[str]) -> str:
            is_theirs = found[0] in self.names and (tied or found[0] not in self._others)
            return SOMEONE if is_theirs else found[0]

        return self._name.sub(instead, self.unmentioned(text))

    def scrubbed(self, json: str) -> str:
        """Stored JSON without their mentions, their id as a former owner, or effects' notes."""
        json = self.unmentioned(json).replace(f'{{"owner":{self.user}}}', f'{{"owner":{NOBODY}}}')
        return self._effect_note.sub(rf"\1{SOMEONE}: ", json)


def without_user(record: Record, leaver: Leaver) -> Record | None:
    """The record without the user, or None if all of it was rolled as their characters.

    It equals the record if they are not in it.
    """
    sheets, results = leaver.sheets, record.results
    if record.sheet in sheets and (
        record.texts or all(sheets.intersection(each.check.left.sheets) for each in results)
    ):
        return None
    # Only a procedure's rolls have no typed text, and only their titles and labels name others.
    is_procedure = not (record.texts or record.draws)
    tied = not sheets.isdisjoint(audience.sheets_in(results))
    if tied:
        veiled = tuple(audience.veiled(each, sheets) for each in results)
        sheet = 0 if record.sheet in sheets else record.sheet
        record = replace(record, results=veiled, thrown=(), texts=(), sheet=sheet, targets=())

    def cleaned(text: str) -> str:
        return leaver.unnamed(text, tied=tied) if is_procedure else leaver.unmentioned(text)

    def relabelled(results: Sequence[Result]) -> tuple[Result, ...]:
        return tuple(_commented(each, with_texts(each.check.comment, cleaned)) for each in results)

    def unsigned(each: Thrower) -> Thrower:
        if each.user == leaver.user:
            return Thrower(name=SOMEONE)
        return replace(each, name=with_texts(each.name, cleaned))

    def unmentioned(draw: Draw) -> Draw:
        drawn = tuple(replace(each, text=with_texts(each.text, cleaned)) for each in draw.drawn)
        return replace(draw, drawn=drawn, comment=cleaned(draw.comment))

    return replace(
        record,
        draws=tuple(map(unmentioned, record.draws)),
        throwers=tuple(tuple(map(unsigned, sides)) for sides in record.throwers),
        who=with_texts(record.who, cleaned),
        results=relabelled(record.results),
        thrown=relabelled(record.thrown),
        texts=tuple(map(cleaned, record.texts)),
        gms=tuple(gm for gm in record.gms if gm != Gm(leaver.user, False)),
        adjustments=tuple(_unsigned(text, leaver.names) for text in record.adjustments),
        adjusted=tuple(
            replace(each, user=0, name="") if each.user == leaver.user else each
            for each in record.adjusted
        ),
    )


def _commented(result: Result, comment: Text) -> Result:
    same = comment == result.check.comment
    return result if same else replace(result, check=replace(result.check, comment=comment))


def _unsigned(text: str, names: Collection[str]) -> str:
    """The first release stored an adjustment as `+1 by Ann`, in that form only."""
    what, _, name = text.partition(" by ")
    return what if name in names else text


def entrants_of(play: Play) -> tuple[Entrant, ...]:
    """Those whom an open ask or contest knows."""
    match _waiting_step(play):
        case Ask(waiting=waiting, done=done):
            return waiting + done
        case Contest(opponent=opponent) if opponent:
            return (opponent,)
    return ()


def _waiting_step(play: Play) -> Step | None:
    tags = (Ask.__struct_config__.tag, Contest.__struct_config__.tag)
    return restore_step(play.step) if play.step and play.step["step"] in tags else None


def involves(play: Play, leaver: Leaver) -> bool:
    """Whether an id ties the play to the user or to one of their characters."""
    users = {play.starter, *play.players, *(each.user for each in entrants_of(play))}
    shown = [line for line in play.lines if isinstance(line, Shown)]
    users |= {user for line in shown for user in (line.user, line.other_user) if user}
    rolled = audience.sheets_in(line.result for line in shown)
    changed = [each.sheet for each in play.proposed + play.dismissed]
    changed += [revision.sheet for each in play.applied for revision in each.revisions]
    return leaver.user in users or not leaver.sheets.isdisjoint([*play.cast, *rolled, *changed])


def play_without(play: Play, leaver: Leaver, owners: Mapping[int, int]) -> Play | None:
    """What is left of a play for the others, or None if nothing is.

    `owners` says whose its cast now are, since a character may have changed hands meanwhile.
    """
    tied = involves(play, leaver)
    left = _without_changes(play, leaver) if tied else play
    if play.starter == leaver.user:
        if not (left.proposed or left.dismissed or left.applied):
            return None
        kept = Play(NOBODY, left.cast, id=play.id, turn=play.turn, title=Say(message=UNTITLED))
        kept = replace(kept, post=Post() if play.private else play.post)
        return replace(kept, proposed=left.proposed, dismissed=left.dismissed, applied=left.applied)
    if tied and play.prompt:
        left = _going_on(left, play.prompt, leaver, owners, lost_cast=left.cast != play.cast)

    def cleaned(line: Line | None) -> Line | None:
        line = line and audience.veiled_line(line, leaver.sheets, is_gm=True)
        if not isinstance(line, Shown):
            return _reworded(line, leaver, tied)
        unnamed = partial(leaver.unnamed, tied=tied)
        label, against, by = (with_texts(x, unnamed) for x in (line.label, line.against, line.by))
        user, other = (0 if x == leaver.user else x for x in (line.user, line.other_user))
        return replace(line, label=label, against=against, by=by, user=user, other_user=other)

    if prompt := left.prompt:
        left = _without_targets(left, prompt, leaver.sheets)
    if prompt := left.prompt:
        question = _reworded(prompt.question, leaver, tied)
        left = replace(left, prompt=replace(prompt, question=question or Say("⏳")))
    lines = tuple(filter(None, map(cleaned, left.lines)))
    return replace(left, title=_reworded(left.title, leaver, tied), lines=lines)


def _without_targets(play: Play, prompt: Prompt, sheets: Collection[int]) -> Play:
    """Take their characters off a menu that offers whoever was at hand."""
    keys, menus = set(map(str, sheets)), []
    for menu in prompt.menus:
        options = tuple(each for each in menu.options if each.key not in keys)
        if menu.adds_target and options != menu.options:
            if len(options) < max(1, menu.least):
                return _ended(play, _ABANDONED)
            menus.append(replace(menu, options=options, most=min(menu.most, len(options))))
        else:
            menus.append(menu)
    return replace(play, prompt=replace(prompt, menus=tuple(menus)))


def _reworded(line: Say | None, leaver: Leaver, tied: bool) -> Say | None:
    if (line := audience.veiled_say(line, leaver.sheets, is_gm=True)) is None:
        return None
    unnamed = partial(leaver.unnamed, tied=tied)
    return replace(
        line,
        values=tuple(unnamed(each) if isinstance(each, str) else each for each in line.values),
        message=line.message and with_texts(line.message, unnamed),
        otherwise=_reworded(line.otherwise, leaver, tied),
    )


def _without_changes(play: Play, leaver: Leaver) -> Play:
    """Without the user among its players, their characters, or the changes to those."""
    sheets = leaver.sheets

    def others(changes: tuple[Change, ...]) -> tuple[Change, ...]:
        return tuple(each for each in changes if sheets.isdisjoint((each.sheet, applier_of(each))))

    applied = (
        replace(each, revisions=tuple(r for r in each.revisions if r.sheet not in sheets))
        for each in play.applied
    )
    return replace(
        play,
        cast=tuple(id for id in play.cast if id not in sheets),
        players={user: name for user, name in play.players.items() if user != leaver.user},
        proposed=others(play.proposed),
        dismissed=others(play.dismissed),
        applied=tuple(each for each in applied if each.revisions),
    )


def _going_on(
    play: Play, prompt: Prompt, leaver: Leaver, owners: Mapping[int, int], *, lost_cast: bool
) -> Play:
    """An ask stops waiting for them, and a contest against them is open to anyone.

    Any other step reads all of its cast, so it ends if it has lost one of them.
    """
    staying: dict[Entrant, Entrant] = {}
    for each in entrants_of(play):
        user = owners.get(each.sheet, each.user) if each.user == leaver.user else each.user
        if user != leaver.user and each.sheet not in leaver.sheets:
            staying[each] = replace(each, user=user)
    heirs = {new.user: new.name for old, new in staying.items() if new != old}
    play = replace(play, players=heirs | play.players)
    step = _waiting_step(play)
    if isinstance(step, Ask):
        waiting = tuple(staying[each] for each in step.waiting if each in staying)
        if step.waiting and not waiting:
            return _ended(play, _ALL_IN)
        if waiting != step.waiting:
            prompt = _asking_only(prompt, step.waiting, staying)
        done = tuple(staying.get(each, Entrant(NOBODY, SOMEONE)) for each in step.done)
        step = replace(step, waiting=waiting, done=done)
    elif isinstance(step, Contest) and leaver.sheets.isdisjoint(step.side.sheets):
        opponent = step.opponent and staying.get(step.opponent)
        if opponent:
            prompt = replace(prompt, users=(play.starter, opponent.user))
        elif step.opponent:
            prompt = replace(prompt, menus=(VALUE_MENU,), owners_of=(), users=(), anyone=True)
        step = replace(step, opponent=opponent)
    else:
        return _ended(play, _ABANDONED) if lost_cast else play
    return replace(play, prompt=prompt, step=msgspec.to_builtins(step, str_keys=True))


def _asking_only(
    prompt: Prompt, asked: Sequence[Entrant], staying: Mapping[Entrant, Entrant]
) -> Prompt:
    """An ask's prompt. Its last menu and its question list those who are waited for."""
    *menus, absent = prompt.menus
    options = tuple(
        Option(staying[each].key, option.label)
        for each, option in zip(asked, absent.options, strict=True)
        if each in staying
    )
    question = Say(message=msg("⏳ Waiting for {names}", names=[each.label for each in options]))
    absent = replace(absent, options=options, most=len(options))
    return replace(prompt, question=question, menus=(*menus, absent))


def _ended(play: Play, why: Say) -> Play:
    return replace(play, lines=(*play.lines, why), prompt=None, step=None)
