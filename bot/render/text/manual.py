"""The words of `/help` and `/rules`."""

import tomllib
from functools import lru_cache
from importlib.resources import files

from bot.core.markup import code
from bot.render.text.setup import rule_text, with_warning
from bot.rules.catalogue import Catalogue
from bot.rules.declaration import HouseRule, Topic
from bot.rules.game import Game

PAGES: dict[str, str] = tomllib.loads(
    files("bot.render.text").joinpath("help.toml").read_text("utf-8")
)
START = "Start here"
_ORIGINS = {"text": "From the text", "base game": "From the base game", "ruling": "Our ruling"}


def start_text(games: Catalogue, game: Game | None, limitation: str = "") -> str:
    """`limitation` says why rolls in chat messages go unseen here, if they do."""
    if game:
        examples = tuple((each.type, each.does) for each in game.declared.examples)
    else:
        examples = tuple((each.declared.examples[0].type, each.title) for each in games)
    sheet_of = game or next(iter(games))
    name, values = sheet_of.declared.sample
    values = ", ".join(values.split(", ")[:4])
    lines = [f"**Rolling{f' in {game.title}' if game and game is not games.freeform else ''}**"]
    lines += ["Use `/roll`." if limitation else "Use `/roll`, or put `[[…]]` in any message."]
    lines += [f"- {code(typed)} – {meaning}" for typed, meaning in examples]
    lines += [
        "",
        "**A character, in one line**",
        code(f"/sheet new name:{name} game:{sheet_of.key} values:{values}", 200),
        "Then its names work in rolls, and `/sheet show` has a menu that rolls them.",
    ]
    if game is None:
        lines.append("-# `/setup game` tells me which game is played here.")
    return with_warning("\n".join(lines), limitation)


def _house_rule_topic(game: Game, rule: HouseRule) -> Topic:
    choices = [f"- {code(value)}: {meaning}" for value, meaning in rule.choices.items()]
    return Topic(
        f"House rule: {rule.key}", "\n".join([rule.reason, *choices]), rule.origin, rule.key
    )


@lru_cache(maxsize=64)
def topics(games: Catalogue) -> dict[str, tuple[Game, Topic]]:
    """By the name that people type."""
    return {
        f"{topic.title} ({game.title})": (game, topic)
        for game in games
        for topic in (
            *game.topics(),
            *(_house_rule_topic(game, r) for r in game.house_rules.values()),
        )
    }


def topic_text(game: Game, topic: Topic, chosen: dict[str, str]) -> str:
    origin = f"-# {_ORIGINS[topic.origin]}. "
    if topic.rule:
        key, rule = f"{game.key}.{topic.rule}", game.house_rules[topic.rule]
        origin += f"Here, {rule_text(key, rule, chosen.get(key, rule.default))}. "
        origin += "Change it with `/setup rule`."
    else:
        origin += "To play it differently, override the value on a sheet or roll it with `/roll`."
    return f"**{topic.title}** · {game.title}\n{topic.body}\n{origin}\n-# {game.declared.credit}"
