"""The words of `/help` and `/rules`."""

from bot.core.markup import code
from bot.core.message import Message, declared, key_text, msg, term
from bot.render.text.setup import rule_as_set, with_warning
from bot.render.wording import plain, tr, word
from bot.rules.catalogue import Catalogue, per_catalogue
from bot.rules.declaration import HouseRule, Topic, load
from bot.rules.game import Game

PAGES = load("bot.render.text", "help.toml", dict[str, list[Topic]])["pages"]
START = term("Start here")
_ORIGINS = {
    "text": msg("From the text."),
    "base game": msg("From the base game."),
    "ruling": msg("Our ruling."),
}


def start_text(games: Catalogue, game: Game | None, limitation: Message | None = None) -> str:
    """`limitation` says why rolls in chat messages go unseen here, if they do."""
    if game:
        examples = [(each.type, word(declared(each.does))) for each in game.declared.examples]
    else:
        examples = [(each.declared.examples[0].type, word(each.title)) for each in games]
    sheet_of = game or next(iter(games))
    name, values = sheet_of.declared.sample
    new_sheet = msg(
        "/sheet new name:{name} game:{game} values:{values}",
        name=name,
        game=sheet_of.key,
        values=values,
    )
    is_named = game and game is not games.freeform
    lines = [
        tr("**Rolling in {game}**", game=sheet_of.title) if is_named else tr("**Rolling**"),
        tr("Use `/roll`." if limitation else "Use `/roll`, or put `[[…]]` in any message."),
        *(tr("- {typed:code} – {does:raw}", typed=typed, does=does) for typed, does in examples),
        "",
        tr("**A character, in one line**"),
        code(plain(new_sheet), 600),
        tr("Then its names work in rolls, and `/sheet show` has a menu that rolls them."),
    ]
    if game is None:
        lines.append(tr("-# `/setup game` tells me which game is played here."))
    return with_warning("\n".join(lines), limitation)


def commands_lines(game: Game) -> list[str]:
    """A game's page of `/help`, made from its declarations."""
    listed = {each.name: each.description for each in game.actions}
    if ledger := game.declared.ledger:
        listed[ledger.command] = ledger.description
    lines = [
        f"`/{game.key} {name}` {word(declared(does))}" for name, does in sorted(listed.items())
    ]
    return [f"**{word(game.title)}**", *lines, f"-# {word(declared(game.declared.credit))}"]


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
    """By the name that people type."""
    return {
        f"{topic.title} ({game.title})": (game, topic)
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
