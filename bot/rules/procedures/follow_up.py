"""A follow-up to a roll, such as a push, with its cost."""

from bot.core.message import Text, key_text, msg
from bot.core.refusal import Refusal
from bot.dice.rolling.results import Result
from bot.dice.schemes.following import costs_of, followed, on_offer
from bot.rules.procedures.lines import Answer, Shown
from bot.rules.procedures.scene import Scene, Step
from bot.sheets.changes import Shift
from bot.sheets.character import Character

NOT_ON_OFFER = msg("That can no longer be done to this roll.")


class Following(Step, frozen=True, tag="follow_up"):
    """It never waits, so it is never stored. Its cast is the roller, if they have a sheet."""

    result: Result
    key: str
    name: Text
    secret_target: bool = False
    private: bool = False

    def run(self, scene: Scene, answer: Answer) -> None:
        follow_up = next((each for each in on_offer(self.result) if each.key == self.key), None)
        if follow_up is None:
            raise Refusal(NOT_ON_OFFER)
        who = next(iter(scene.cast.values()), None)
        scene.title("🎲 **{who}** · {what}", who=self.name, what=key_text(follow_up.label))
        for counter, amount in costs_of(follow_up, self.result):
            _pay(scene, who, counter, amount)
        made, standing = followed(self.result, follow_up, scene.roller.faces)
        scene.private = self.private
        scene.lines.append(Shown("", made, self.secret_target, followed=standing is not made))
        if standing is not made:
            label = msg("The better roll stands:")
            scene.lines.append(Shown(label, standing, self.secret_target, repeated=True))


def _pay(scene: Scene, who: Character | None, counter: str, amount: int) -> None:
    if who is None or not who.is_track(counter):
        return scene.announce("-# That costs {amount} {counter}.", amount=amount, counter=counter)
    if not who.rules.track_rule(counter).rises:
        return scene.charge(Shift(who.id, counter, -amount, cost=True))
    gauge = who.gauge(counter)
    if gauge.maximum is not None and gauge.current + amount > gauge.maximum:
        raise Refusal(
            "{who} has no room for {amount} more {counter}.",
            who=who,
            amount=amount,
            counter=counter,
        )
    return scene.charge(Shift(who.id, counter, amount))
