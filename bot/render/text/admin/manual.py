"""The words of `/rules`."""

from bot.core.markup import shorten
from bot.core.message import Message, declared, key_text, msg
from bot.render.text.admin.setup import rule_as_set
from bot.render.wording import tr, word
from bot.rules.catalogue import Catalogue, per_catalogue
from bot.rules.declaration import HouseRule, Topic
from bot.rules.game import Game

_ORIGINS = {
    "text": msg("From the text."),
    "base game": msg("From the base game."),
    "ruling": msg("Our ruling."),
}


def body_of(topic: Topic) -> str:
    return word(declared(topic.body))


def _house_rule_topic(rule: HouseRule) -> Topic:
    choices = [
        msg("- {value:code}: {meaning}", value=value, meaning=declared(meaning))
        for value, meaning in rule.choices.items()
    ]
    body = msg("{lines:lines}", lines=[declared(rule.reason), *choices])
    return Topic(f"House rule: {rule.key}", body, rule.origin, rule.key, is_house_rule=True)


def title_of(topic: Topic) -> Message:
    return (
        msg("House rule: {key}", key=topic.rule) if topic.is_house_rule else key_text(topic.title)
    )


@per_catalogue
def topics(games: Catalogue) -> dict[str, tuple[Game, Topic]]:
    """By the name that people type, which must fit in a menu's value."""
    return {
        f"{topic.title} ({shorten(game.title, 50)})": (game, topic)
        for game in games
        for topic in (*game.topics(), *map(_house_rule_topic, game.declared.house_rules))
    }


def topic_text(game: Game, topic: Topic, chosen: dict[str, str]) -> str:
    if topic.rule:
        key, rule = f"{game.key}.{topic.rule}", game.house_rules[topic.rule]
        now = rule_as_set(key, rule, chosen.get(key, rule.default))
        how = tr("Here, {rule}. Change it with `/setup rule`.", rule=now)
    else:
        how = tr("To play it differently, override the value on a sheet or roll it with `/roll`.")
    return "\n".join(
        [
            f"**{word(title_of(topic))}** · {word(game.title)}",
            body_of(topic),
            f"-# {word(_ORIGINS[topic.origin])} {how}",
            f"-# {word(declared(game.declared.credit))}",
        ]
    )
