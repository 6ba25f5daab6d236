"""A follow-up to a roll, such as a push, with its cost."""

import math

from msgspec.structs import replace

from bot.core.message import Text, key_text, msg
from bot.core.refusal import Refusal
from bot.dice.rolling.results import Result
from bot.dice.schemes.following import costs_of, followed, on_offer
from bot.dice.schemes.scheme import FollowUp
from bot.rules.procedures.entrants import player_of
from bot.rules.procedures.lines import Answer, Shown, Thrower
from bot.rules.procedures.scene import Scene, Step
from bot.rules.written.rolls.resolving import FROM_SHEET
from bot.sheets.changing.applying import too_little
from bot.sheets.changing.changes import Shift
from bot.sheets.character import Character

NOT_ON_OFFER = msg("That can no longer be done to this roll.")


class Following(Step, frozen=True, tag="follow_up"):
    """It never waits, so it is never stored. Its cast is the roller, if they have a sheet."""

    result: Result
    key: str
    name: Text
    secret_target: bool = False
    private: bool = False
    against: Text = ""
    other_user: int = 0
    """With `against`, a contest's other side, as in `Shown`."""

    def run(self, scene: Scene, answer: Answer) -> None:
        follow_up = next((each for each in on_offer(self.result) if each.key == self.key), None)
        if follow_up is None:
            raise Refusal(NOT_ON_OFFER)
        who = next(iter(scene.cast.values()), None)
        if refusal := obstacle(follow_up, self.result, who):
            raise refusal
        label, is_hidden = key_text(follow_up.label), bool(who and who.sheet.hidden)
        if is_hidden:
            # What it could do about its roll may tell how that went, or what it has to spend.
            scene.title("🎲 **{who}**", who=self.name)
            scene.say(label)
        else:
            scene.title("🎲 **{who}** · {what}", who=self.name, what=label)
        for counter, amount in costs_of(follow_up, self.result):
            _pay(scene, who, counter, amount)
        scene.private = self.private or (is_hidden and follow_up.only_pays)
        if follow_up.only_pays:
            return
        made, standing = followed(self.result, follow_up, scene.roller.faces)
        shown = Shown("", made, self.secret_target, user=0 if who else scene.user)
        if made.check.contest:
            shown = replace(
                shown,
                label=self.name,
                by=self.name,
                against=self.against,
                other_user=self.other_user,
            )
            # The other side's dice are an earlier roll's, so they count for nobody's luck again.
            first = Thrower(player_of(who, scene.user), self.name)
            scene.thrown_for[len(scene.lines)] = first, Thrower(0, self.against)
        scene.lines.append(replace(shown, followed=standing is not made))
        if standing is not made:
            stands = msg("The better roll stands:")
            scene.lines.append(replace(shown, label=stands, result=standing, repeated=True))


def open_to(result: Result, who: Character | None) -> list[FollowUp]:
    """The follow-ups that a roll allows, and that its roller can pay for now."""
    return [each for each in on_offer(result) if not obstacle(each, result, who)]


def obstacle(follow_up: FollowUp, result: Result, who: Character | None) -> Refusal | None:
    """Why the roller's counters do not allow a follow-up. Without them, they pay by hand."""
    costs = costs_of(follow_up, result)
    kept = [(counter, amount) for counter, amount in costs if who and who.is_track(counter)]
    if not (who and kept):
        return Refusal(NOT_ON_OFFER) if follow_up.only_pays else None
    now = {FROM_SHEET + counter: who.whole(counter) for counter, _ in kept}
    if costs_of(follow_up, result, now) != costs:
        return Refusal("Its price has changed since that roll, so it can no longer be done.")
    for counter, amount in kept:
        if amount <= _room(who, counter, amount) or amount < 0:
            continue
        if who.rules.track_rule(counter).rises:
            return Refusal(
                "{who} has no room for {amount} more {counter}.",
                who=who,
                amount=amount,
                counter=counter,
            )
        return too_little(who, who.gauge(counter), amount)
    if follow_up.only_pays and not any(
        amount and _room(who, name, amount) for name, amount in kept
    ):
        return Refusal("That would change nothing on the sheet of {who}.", who=who)
    return None


def _room(who: Character, counter: str, amount: int) -> float:
    """How far a counter can move in the direction of this cost or gain."""
    gauge = who.gauge(counter)
    if _change(who, counter, amount) < 0:
        return max(0, gauge.current)
    return math.inf if gauge.maximum is None else max(0, gauge.maximum - gauge.current)


def _change(who: Character, counter: str, amount: int) -> int:
    return amount if who.rules.track_rule(counter).rises else -amount


def _pay(scene: Scene, who: Character | None, counter: str, amount: int) -> None:
    if who and who.is_track(counter):
        change = _change(who, counter, amount)
        scene.charge(Shift(who.id, counter, change, cost=change < 0 < amount))
    elif amount > 0:
        scene.say("-# Cost in {counter}: {amount}.", amount=amount, counter=counter)
    elif amount:
        scene.say("-# Gain in {counter}: {amount}.", amount=-amount, counter=counter)
