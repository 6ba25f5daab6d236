"""Other languages' words are understood by every route, and a table's own names come first."""

import pytest

from bot.core import spoken
from bot.core.names import name_key
from bot.core.refusal import Refusal
from bot.games.shipped import SHIPPED
from bot.play.campaign.times import time_ago
from bot.sheets.as_typed.belongings import rounds_in
from tests.world import labels, text

DAY = 86_400


def test_only_names_mean_different_things_in_different_languages():
    topics = {topic for each in spoken.languages().values() for topic in each.words} - {"names"}
    assert not [key for it in topics for key, ours in spoken.meanings(it).items() if len(ours) > 1]


def test_every_name_is_some_games_and_only_pe_is_unclear():
    known = {key for game in SHIPPED for key in game.rules.names}
    assert {name_key(it) for ours in spoken.meanings("names").values() for it in ours} <= known
    coded = [game.rules.translations for game in SHIPPED.coded]
    assert {key for each in coded for key, names in each.items() if len(names) > 1} == {"pe"}


@pytest.mark.parametrize("code", spoken.languages())
def test_every_stat_of_the_three_games_has_a_word(code):
    spelled_alike = {
        "de": "CHA INT",
        "fr": "CON Force INT MIN SOC",
        "es": "SOC",
        "pt-BR": "Fortitude SOC",
    }
    for game in SHIPPED.coded:
        rules = game.rules
        said = {rules.names.get(name_key(it)) for it in spoken.languages()[code].words["names"]}
        stats = {rule.name for rule, group in rules.values.values() if group.role == "stat"}
        assert stats - said <= set(spelled_alike[code].split())


@pytest.mark.parametrize(
    ("typed", "rounds"),
    [
        ("3 Runden", 3),
        ("2 tours", 2),
        ("una hora", 600),
        ("1,5 Stunden", 900),
        ("10 minutos", 100),
        ("2 dias", 28_800),
        ("1j", 14_400),
    ],
)
def test_lengths_of_time(typed, rounds):
    assert rounds_in(typed) == rounds


@pytest.mark.parametrize("typed", ["1.000 Runden", "1,000 rounds"])
def test_a_thousand_is_never_read_as_one(typed):
    with pytest.raises(Refusal):
        rounds_in(typed)


@pytest.mark.parametrize(
    ("typed", "days"),
    [
        ("vor 3 Tagen", 3),
        ("il y a 2 jours", 2),
        ("hace un día", 1),
        ("ha 2 semanas", 14),
        ("la semaine dernière", 7),
        ("letzten Monat", 31),
        ("ontem", 1.5),
    ],
)
def test_times_in_the_past(typed, days):
    assert time_ago(typed, 100 * DAY) == (100 - days) * DAY


async def total(world, expression, *faces):
    world.dice.load(*faces)
    return await world.say(world.ann, "roll", expression=expression)


async def test_stats_are_set_rolled_and_tracked_by_their_foreign_names(world):
    await world.make(world.ann, "Brand", "2d6", "Stärke 3, agilite 2, Nahkampf (Axt) 1")
    assert "`FUE` as `STR`" in await world.say(world.ann, "sheet set", values="FUE 4")
    assert "**11**" in await total(world, "staerke gegen Schwer", 3, 4)
    assert "**10**" in await total(world, "Corps à corps (Axt) contre 9", 3, 4)
    assert "7/10" in await world.say(world.ann, "track", name="PV", change="-3")
    assert "10/10" in await world.say(world.ann, "heal", amount="voll")
    assert "`EP` or `XP`" in await world.say(world.ann, "track", name="PE", change="-3")
    await world.run(world.ann, "effect", name="Mut", modifiers="Força +1", lasts="2 rodadas")
    world.dice.load(3, 4)
    await world.ann.send(world.channel, "[[Fuerza contra 12]]")
    assert "**12**" in text(world.last())
    world.dice.load(3, 4)
    assert "**12**" in await world.say(world.ann, "2d6 check", skill="Force", dc="Facile")


async def test_a_sheets_own_name_or_a_macro_comes_first(world):
    await world.make(world.ann, "Brand", "2d6", 'STR 3, Force 9, "Stärke" 7, Vorteil 20')
    await world.run(world.ann, "macro save", name="Fuerza", expression="d4+50")
    await world.run(world.ann, "macro save", name="Kampf gegen 3", expression="d4+60")
    assert "**37**" in await total(world, "d4+Force+Stärke+Vorteil", 1)
    assert "**51**" in await total(world, "Fuerza", 1)
    assert "**61**" in await total(world, "Kampf gegen 3", 1)
    assert "`+Vorteil`" in await total(world, "d4 Vorteil")


async def test_english_prose_stays_prose(world):
    await world.make(world.ann, "Brand", "2d6", "STR 3, Vehicle: Car")
    assert "for damage" in await total(world, "2d6 for damage", 1, 2)
    await world.ann.send(world.channel, "[[For the king]] and [[Force of nature]]")
    assert "[[For" in text(world.last())
    assert "Car" in await world.card(world.ann)


async def test_con_is_a_stat_or_spanish_and_is_asked_about_where_it_could_be_either(world):
    await world.make(world.ann, "Brand", "bodgers", "CON 6, STR 4")
    assert "**18**" in await total(world, "d20+con ventaja", 3, 12)
    assert "**16**" in await total(world, "d20+STR con ventaja", 3, 12)
    assert "**18**" in await total(world, "d20+con con ventaja", 3, 12)
    assert "`adv` or `con adv`" in await total(world, "stress con ventaja")
    assert "con adv" in labels(world.last(world.ann))


@pytest.mark.parametrize(
    ("expression", "shown"),
    [
        ("d100 geheim gegen 7", True),
        ("d100 escuchar en secreto", True),
        ("secreto d100", True),
        ("d100 privé", True),
        ("d100 a l’aveugle", False),
        ("d100 contra 7 ÀS CEGAS", False),
    ],
)
async def test_secrets(world, expression, shown):
    await world.name_gm()
    assert ("87" in await total(world, expression, 87)) == shown
    assert not any("**87**" in text(each) for each in world.channel.history(viewer=world.bob))


async def test_an_adjective_in_a_comment_keeps_no_secret(world):
    await total(world, "d100 puerta secreta", 87)
    assert "puerta secreta" in text(world.last(world.bob))


async def test_a_file_in_spanish_is_imported(world):
    rows = (
        "Nombre,Fuerza,Agilidad,Destreza,Resistencia,Inteligencia,Voluntad,Carisma,Empatía,"
        "Puntos de vida,Notas secretas\nInés,3,1,1,2,0,0,0,0,7/12,traidora"
    )
    await world.run(world.ann, "sheet import", file=("hoja.csv", rows.encode()))
    if "Import" in labels(world.last(world.ann)):
        await world.click(world.ann, "Import")
    assert "**10**" in await total(world, "STR", 3, 4)
    card = await world.card(world.bob, "Inés")
    assert "7/12" in card
    assert "traidora" not in card


async def test_an_asked_roll_is_read_as_its_writer_meant_it(world):
    await world.name_gm()
    await world.make(world.ann, "Brand", "2d6", "STR 3, Nachteil 9, gegen 9, Schwer 1")
    await world.run(world.gm, "ask", roll="Stärke mit Nachteil gegen Schwer", players="Brand")
    world.dice.load(6, 6, 1, 2)
    await world.click(world.ann, "Roll")
    assert "**6**" in text(world.last())
    assert "DC 11" in text(world.last())


async def test_a_macro_and_the_odds_take_the_same_words(world):
    await world.make(world.ann, "Brand", "empyrean", "Force 3, Insight 2")
    await world.run(world.ann, "macro save", name="golpe", expression="d20+$1 con ventaja")
    assert "**15** vs 14" in await total(world, "golpe Fuerza contra 14", 3, 12)
    ours = await world.say(world.ann, "odds", expression="insight vs 2")
    assert await world.say(world.ann, "odds", expression="Einsicht gegen 2") == ours
