"""Each language's catalogue is whole, keeps its placeholders and fits Discord's limits."""

from io import BytesIO
from itertools import combinations

import pytest
from babel.messages.mofile import write_mo

from bot.chat.runtime.syncing import payloads
from bot.render.locales import update
from bot.render.locales.languages import TRANSLATED, code_for
from tests.render.proofing import PLACEHOLDER, TYPED, faults

each_language = pytest.mark.parametrize("code", TRANSLATED)


def forms(message):
    """Each translated form, with the English that it stands for first."""
    if not message.pluralizable:
        return [((message.id,), message.string)]
    one, many = message.id
    return [((many, one) if at else (one, many), it) for at, it in enumerate(message.string)]


def test_every_catalogue_translates_every_message():
    wanted = {message.id for message in update.extracted() if message.id}
    assert set(TRANSLATED) >= {"de", "es", "fr", "pt-BR"}
    for code in TRANSLATED:
        messages = [each for each in update.read(code) if each.id and not each.fuzzy]
        done = {each.id for each in messages if all(said for _, said in forms(each))}
        assert done == wanted, code


def test_no_catalogue_holds_a_passage_of_anothers():
    """Spanish and Portuguese can share a short sentence, but not one of a dozen words."""
    passages = {
        code: {
            said
            for message in update.read(code)
            for english, said in (forms(message) if message.id else ())
            if said not in english and len(TYPED.sub("", PLACEHOLDER.sub("", said)).split()) >= 12
        }
        for code in TRANSLATED
    }
    for one, other in combinations(TRANSLATED, 2):
        assert not passages[one] & passages[other], (one, other)


@each_language
def test_a_catalogue_is_compiled_and_each_translation_keeps_what_it_must(code):
    catalogue, compiled = update.read(code), BytesIO()
    write_mo(compiled, catalogue)
    assert compiled.getvalue() == (update.FOLDER / f"{code}.mo").read_bytes()
    assert not [
        (translated, fault)
        for message in catalogue
        for english, translated in (forms(message) if message.id else ())
        for fault in (faults(english, translated) if translated else ())
    ]


@pytest.mark.parametrize(
    ("translated", "fault"),
    [
        ("Wirf {wer} mit `d6`.", "placeholders"),
        ("Wirf {who} mit `W6`.", "backticks"),
        ("**Wirf {who} mit `d6`.", "**"),
        ("-# Wirf {who} mit `d6`.", "lines"),
        ("Wirf {who} mit `d6`." + "!" * 2_000, "room"),
    ],
)
def test_a_faulty_translation_is_found(translated, fault):
    (found,) = faults(["Roll {who} with `d6`."], translated)
    assert fault in found


def longest(part, key):
    return max(map(len, [part.get(key) or "", *part.get(f"{key}_localizations", {}).values()]))


def letters(part):
    """As Discord counts a command: the longest translation of each text."""
    assert longest(part, "name") <= 32, part
    assert longest(part, "description") <= 100, part
    choices = sum(len(f"{each['name']}{each['value']}") for each in part.get("choices", ()))
    own = longest(part, "name") + longest(part, "description") + choices
    return own + sum(map(letters, part.get("options", ())))


async def test_commands_fit_discords_limits_in_every_language(world):
    sizes = {command["name"]: letters(command) for command in payloads(world.bot.tree)}
    assert max(sizes.values()) <= 8_000, sizes


def test_a_locale_without_a_catalogue_is_english():
    assert code_for("ja") == code_for("en-GB") == "en"
