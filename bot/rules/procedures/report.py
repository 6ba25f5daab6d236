"""The one report builder: what a step says, shows, changes and asks.

It fails closed. A line is taken to tell of every sheet in the cast unless it says otherwise, and
`play.audience` then keeps it from whoever may not see one of them.
"""

from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from bot.core.message import Message, Text, Value, as_message
from bot.dice.rolling.results import Result
from bot.dice.tree import Check
from bot.rules.procedures.lines import Line, Menu, Option, Prompt, Say, Shown, Thrower
from bot.sheets.changing.changes import Change, Shift, Unchanged
from bot.sheets.character import Character
from bot.sheets.sheet import Sheet

About = Character | Iterable[Character] | None
"""Whose sheets a line tells of, beyond their names and their rolls' totals. None is everyone's."""


def _ids(who: Character | Iterable[Character]) -> tuple[int, ...]:
    return (who.id,) if isinstance(who, Character) else tuple(each.id for each in who)


class Report:
    def __init__(
        self, cast: Mapping[int, Character], controlled: frozenset[int], user: int
    ) -> None:
        self.cast = cast
        """By id, as they stand now. Whoever acts comes first."""
        self.user = user
        self._controlled = controlled
        self.heading: Say | None = None
        self.lines: list[Line] = []
        self.thrown_for: dict[int, tuple[Thrower, ...]] = {}
        """By a roll's place in `lines`, where its sheets do not tell whose its sides are."""
        self.paid: list[Change] = []
        """Applied at once."""
        self.levied: set[int] = set()
        """The sheets that pay although whoever is acting does not control them."""
        self.proposed: list[Change] = []
        """Offered as one Apply, together with any that earlier steps proposed."""
        self.acts: dict[int, str] = {}
        """By sheet: what fighters spend this round on, for later steps to read as `acted`."""
        self.prompt: Prompt | None = None
        self.then: Struct | None = None
        """The step that takes the prompt's answer."""
        self.creates: Sheet | None = None
        """A new character for whoever acted, made at once."""
        self.restart = False
        """The lines replace those so far, instead of following them."""
        self.private = False
        """Seen only by whoever began it. A later public report is posted as a new message."""
        self.secret_options = False
        """The command's options must not show beside the reply."""
        self.is_cost = True
        """Undoing what is paid withdraws the whole procedure. False where it stands by itself."""

    def __getitem__(self, sheet: int) -> Character:
        return self.cast[sheet]

    def controls(self, character: Character) -> bool:
        """Whether whoever is acting may change this sheet."""
        return character.id in self._controlled

    def line(
        self,
        text: str | Message,
        /,
        *,
        about: About = None,
        otherwise: Message | Say | None = None,
        gm_only: bool = False,
        **values: Value,
    ) -> Say:
        """A line that is not added yet. A message as `otherwise` is for everyone."""
        instead = Say(message=otherwise) if isinstance(otherwise, Message) else otherwise
        ids = tuple(self.cast) if about is None else _ids(about)
        return Say("", (), ids, gm_only, instead, as_message(text, **values))

    def say(
        self,
        text: str | Message,
        /,
        *,
        about: About = None,
        otherwise: Message | Say | None = None,
        gm_only: bool = False,
        **values: Value,
    ) -> None:
        """Add a line that tells of sheets."""
        line = self.line(text, about=about, otherwise=otherwise, gm_only=gm_only, **values)
        self.lines.append(line)

    def announce(self, text: str | Message, /, **values: Value) -> None:
        """Add a line for everyone. It may hold names, typed options and totals, and no more."""
        self.lines.append(Say(message=as_message(text, **values)))

    def title(self, text: str | Message, /, **values: Value) -> None:
        """Set the title, which is for everyone and goes in the journal."""
        self.heading = Say(message=as_message(text, **values))

    def subtitle(self, text: str | Message, /, *, about: About = None, **values: Value) -> None:
        """A fuller title, in place of the one just set, for those who may see these sheets."""
        self.heading = self.line(as_message(text, **values), about=about, otherwise=self.heading)

    def show(
        self, result: Result, label: Text = "", *, against: Text = "", verdict: bool = True
    ) -> Result:
        """Add a roll. The other side of a contest is named, and so is a hidden roller."""
        roller, *other = (self.cast.get(next(iter(each.sheets), 0)) for each in result.check.sides)
        if not label and roller and roller.sheet.hidden:
            label = roller.name
        if not against and result.check.contest and other[0]:
            against = other[0].name
        self.lines.append(Shown(label, result, verdict=verdict, against=against))
        return result

    def show_alone(self, result: Result, label: Text = "") -> None:
        """Add the roller's side, without what it was set against."""
        self.show(Result(Check(result.check.left), result.left), label)

    def charge(self, *changes: Change) -> None:
        """Pay a cost at once, unless it is someone else's to agree to.

        By then it takes what is left, so that it cannot hold up the rest of their Apply.
        """
        for change in changes:
            if change.sheet in self._controlled:
                self.paid.append(change)
            else:
                is_shift = isinstance(change, Shift)
                self.proposed.append(replace(change, cost=False) if is_shift else change)

    def levy(self, *changes: Change) -> None:
        """Pay a cost at once, whoever is acting, because its payer has agreed to it beforehand."""
        self.paid += changes
        self.levied |= {change.sheet for change in changes} - self._controlled

    def propose(self, target: Character, *changes: Change) -> None:
        """Offer changes for Apply. Call it even with none, wherever a sheet decided that.

        A hidden NPC always gets its Apply, whose absence would tell that nothing got through.
        """
        self.proposed += changes or ([Unchanged(target.id)] if target.sheet.hidden else [])

    def affect(self, actor: Character, target: Character, *changes: Change) -> None:
        """As `propose`, but what actors do to themselves needs no Apply."""
        if target.id == actor.id:
            self.charge(*changes)
        else:
            self.propose(target, *changes)

    def ask(
        self,
        question: Message | Say,
        then: Struct,
        *controls: Option | Menu,
        of: Character | Iterable[Character] = (),
        users: Iterable[int] = (),
        gm_only: bool = False,
        is_defence: bool = False,
        is_aside: bool = False,
    ) -> None:
        """Wait for a button or a menu, from whoever runs these characters or else the starter.

        A message as the question is for everyone.
        """
        asked = _ids(of)
        self.prompt = Prompt(
            Say(message=question) if isinstance(question, Message) else question,
            tuple(each for each in controls if isinstance(each, Option)),
            tuple(each for each in controls if isinstance(each, Menu)),
            asked,
            tuple(users),
            gm_only=gm_only,
            is_defence=is_defence,
            is_aside=is_aside,
        )
        self.then = then

    def go_on(self, then: Struct) -> None:
        """Run another step at once, on the sheets as this one leaves them. Leave rolls to it."""
        self.then = then

    def ask_target(self, question: Message, then: Struct, placeholder: Message) -> None:
        """Wait for someone at hand to be picked. The answer's value is their id in the cast."""
        self.ask(question, then, Menu("target", placeholder, (), adds_target=True))

    def confide(self, *who: Character) -> None:
        """Keep the report private if all of these are hidden, as for an NPC's bookkeeping."""
        self.private = all(each.sheet.hidden for each in who)
