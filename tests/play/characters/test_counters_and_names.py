"""Nothing refills, merges, goes negative or falls on the wrong character unasked."""

import pytest

from tests.world import text


@pytest.fixture
async def table(world):
    await world.name_gm()
    return world


async def open_form(table, actor):
    opened = await table.run(actor, "sheet edit")
    fields = [row.get("component") or row["components"][0] for row in opened.modal["components"]]
    return opened, {field["custom_id"]: field.get("value") or "" for field in fields}


async def test_a_counter_rests_only_if_it_says_so(table):
    await table.make(table.ann, "Tam", "freeform", "SAN 49/99, Stress 2/9, XP 120/1000, Mana 1/5")
    before = await table.card(table.ann)
    assert "/track name:SAN rests:True character:Tam" in await table.say(table.ann, "rest")
    assert await table.card(table.ann) == before
    assert "a rest refills Mana" in await table.say(table.ann, "track", name="mana", rests=True)
    await table.run(table.ann, "rest")
    card = await table.card(table.ann)
    assert all(each in card for each in ("Mana **5/5** ↻", "**49/99**", "**2/9**", "**120/1000**"))


async def test_a_falling_maximum_stops_a_track_at_zero_and_heals_nobody(table):
    await table.make(table.ann, "Raven", "2d6", "TOU 1")
    await table.run(table.ann, "effect", name="Bull", modifiers="TOU +3")
    await table.run(table.ann, "damage", amount="13")
    assert "**0/11**" in await table.say(table.ann, "effect", name="Bull", end=True)
    assert "**1/14**" in await table.say(table.ann, "effect", name="Bull", modifiers="TOU +3")
    await table.run(table.ann, "effect", name="Bull", end=True)
    assert "HP 0 → **2/11**" in await table.say(table.ann, "heal", amount="2")


async def test_one_number_for_a_used_counter_is_asked_about(table):
    await table.make(table.ann, "Raven", "2d6", "TOU 1")
    await table.run(table.ann, "damage", amount="8")
    assert "`HP 5/11` or `HP 3/5`" in await table.say(table.ann, "sheet set", values="HP 5")
    assert "**3/11**" in await table.card(table.ann)
    assert "**3/5**" in await table.say(table.ann, "sheet set", values="max HP 5")


async def test_a_plain_number_is_not_overspent(table):
    await table.make(table.ann, "Tam", "freeform", "Gold 5")
    assert "has 5 Gold" in await table.say(table.ann, "track", name="gold", change="-6")


async def test_the_form_shows_a_counter_whole_and_deletes_it_whole(table):
    await table.make(table.ann, "Tam", "freeform", "Luck 2/4, Wits 1")
    await table.run(table.ann, "track", name="Arrows", change="+20")
    opened, fields = await open_form(table, table.ann)
    assert set(fields["values"].splitlines()) == {"Luck = 2/4", "Wits = 1", "Arrows = 20"}
    await table.ann.submit_modal(opened, fields | {"values": "Wits = 1\nArrows = 7"})
    card = await table.card(table.ann)
    assert "Luck" not in card
    assert "Arrows **7**" in card


async def test_the_form_keeps_a_counter_that_moved_while_it_was_open(table):
    await table.make(table.ann, "Tam", "freeform", "Luck 2/4")
    opened, fields = await open_form(table, table.ann)
    await table.run(table.gm, "track", name="Luck", change="-1", character="Tam")
    saved = await table.ann.submit_modal(opened, fields | {"values": "Luck = 3/4"})
    assert "changed while the form was open" in text(saved)
    assert "Luck **1/4**" in await table.card(table.ann)


@pytest.mark.parametrize(
    ("command", "first", "second"),
    [
        ("item", "Sword +1", "Sword -1"),
        ("item", "🔥 Potion", "❄️ Potion"),
        ("item", "Potion", "Potion+"),
        ("effect", "STR +2", "STR -2"),
        ("effect", "Má", "Ma"),
    ],
)
async def test_names_that_differ_in_signs_or_accents_are_two(table, command, first, second):
    await table.make(table.ann, "Tam", "freeform")
    for name in (first, second):
        await table.run(table.ann, command, name=name)
    assert (await table.card(table.ann)).splitlines()[-2:] == [first, second]
    removal = {"count": "0"} if command == "item" else {"end": True}
    await table.run(table.ann, command, name=second, **removal)
    assert (await table.card(table.ann)).splitlines()[-1] == first


async def test_values_are_found_loosely_and_never_overwritten_so(table):
    await table.make(table.ann, "Tam", "freeform", "Bạc 40")
    assert "**41**" in await table.say(table.ann, "roll", expression="d1+bac")
    assert "Did you mean `Bạc`" in await table.say(table.ann, "sheet set", values="bac 1")
    await table.run(table.ann, "sheet set", values="Bậc 3")
    assert "**44**" in await table.say(table.ann, "roll", expression="d1+bạc+Bậc")
    assert "could be" in await table.say(table.ann, "roll", expression="d1+bac")
    assert "Bậc 3 → **5**" in await table.say(table.ann, "track", name="bậc", change="+2")


async def test_a_macro_is_not_replaced_by_a_lookalike(table):
    await table.run(table.ann, "macro save", name="hit +1", expression="d20+1")
    saving = await table.say(table.ann, "macro save", name="hit -1", expression="d20-1")
    assert "could not be told from" in saving


async def test_a_name_with_and_in_it_is_one_target(table):
    for name in ("Brand", "Salt and Pepper", "Pepper", "Salt", "Brand Salt"):
        await table.make(table.ann, name, "freeform", "HP 9/9")

    async def hit(names):
        lines = (await table.say(table.ann, "damage", amount="1", character=names)).splitlines()
        return [line.split("**")[1] for line in lines]

    assert await hit("Brand, Salt and Pepper") == ["Brand", "Salt and Pepper"]
    assert await hit("Brand, Salt") == ["Brand", "Salt"]
    assert await hit("Brand and Pepper") == ["Brand", "Pepper"]


@pytest.mark.parametrize("count", [1, 3])
async def test_a_short_name_never_means_another_tables_character(table, count):
    await table.make_npc("Goblin", "freeform", "HP 9/9", count=count, channel=table.other_channel)
    await table.make_npc("Goblin Chief", "freeform", "HP 9/9")
    await table.run(table.gm, "damage", amount="2", character="Goblin")
    assert "**9/9**" in await table.card(table.gm, "Goblin 1" if count > 1 else "#1")


async def test_the_start_of_a_name_is_not_enough_from_another_table(table):
    await table.make_npc("Goblin", "freeform", "HP 9/9", channel=table.other_channel)
    assert "full name" in await table.say(table.gm, "damage", amount="2", character="Gob")
    assert "**7/9**" in await table.say(table.gm, "damage", amount="2", character="Goblin")


async def test_advice_names_the_character(table):
    await table.make_npc("Imp", "2d6", "WIL 1")
    advice = await table.say(table.gm, "roll", expression="spellcasting", character="Imp")
    assert "`/sheet set values:Spellcasting 1 character:Imp`" in advice


@pytest.mark.parametrize("game", ["2d6", "bodgers"])
async def test_a_full_sheet_still_plays(table, game):
    names = [f"{chr(97 + n // 26)}{chr(97 + n % 26)}qx" for n in range(498)]
    await table.make(table.ann, "Tam", game, "TOU 2, STR 2" if game == "2d6" else "CON 6, SIZ 6")
    await table.run(table.ann, "sheet set", values=", ".join(f'"{name}" 1' for name in names))
    assert "up to 500" in await table.say(table.ann, "item", name="Rope")
    assert "**9/12**" in await table.say(table.ann, "damage", amount="3")
    assert "Dazed" in await table.say(table.ann, "effect", name="Dazed")


async def test_deleted_sheets_are_kept_up_to_a_number(table, monkeypatch):
    monkeypatch.setattr("bot.sheets.limits.MAX_DELETED_A_PLAYER", 2)
    for name in ("Ash", "Birch", "Cedar"):
        await table.make(table.ann, name, "freeform")
    for name in ("Cedar", "Ash", "Birch"):
        await table.run(table.ann, "sheet delete", character=name)
    assert await table.suggest(table.ann, "sheet restore", "character") == ["Birch", "Ash"]


@pytest.mark.parametrize(
    ("command", "kept", "gone", "removal"),
    [
        ("item", "🔥 Potion", "❄️ Potion", {"count": "-1"}),
        ("item", "Sword +1", "Sword -1", {"count": "0"}),
        ("item", "Potion", "Potion+", {"count": "-1"}),
        ("effect", "STR +2", "STR -2", {"end": True}),
    ],
)
async def test_removing_what_is_gone_spares_its_lookalike(table, command, kept, gone, removal):
    await table.make(table.ann, "Tam", "freeform")
    await table.run(table.ann, command, name=kept)
    assert f"Did you mean `{kept}`" in await table.say(table.ann, command, name=gone, **removal)
    assert (await table.card(table.ann)).splitlines()[-1] == kept


async def test_a_name_may_leave_out_its_accents_and_symbols_but_not_swap_them(table):
    await table.make(table.ann, "Tam", "freeform", "Bạc 40")
    assert "not set" in await table.say(table.ann, "sheet unset", names="Bậc")
    assert "Bạc removed" in await table.say(table.ann, "sheet unset", names="bac")
    await table.run(table.ann, "item", name="🔥 Potion")
    assert "removed" in await table.say(table.ann, "item", name="potion", count="-1")
    await table.run(table.ann, "macro save", name="hit +1", expression="d20+1")
    assert "no macro" in await table.say(table.ann, "macro delete", name="hit -1")
    await table.run(table.ann, "fight start")
    await table.run(table.ann, "fight join", name="🔥 Imp")
    assert "No one fighter" in await table.say(table.ann, "fight leave", characters="❄️ Imp")
    assert "left the fight" in await table.say(table.ann, "fight leave", characters="imp")


async def test_the_deleted_character_of_that_very_name_is_restored(table):
    for name in ("Ma", "Má"):
        await table.make(table.ann, name, "freeform")
        await table.run(table.ann, "sheet delete")
    assert "**Ma** · restored" in await table.say(table.ann, "sheet restore", character="Ma")


async def test_a_namesake_at_this_table_comes_before_the_gms_own_elsewhere(table):
    await table.make(table.ann, "Raven", "freeform", "HP 5/5")
    await table.make_npc("Raven", "freeform", "HP 9/9", channel=table.other_channel)
    assert "**4/5**" in await table.say(table.gm, "damage", amount="1", character="Raven")


async def test_this_tables_numbered_goblins_come_before_anothers_goblin(table):
    await table.make_npc("Goblin", "freeform", "HP 9/9", channel=table.other_channel)
    await table.make_npc("Goblin", "freeform", "HP 5/5", count=2)
    hit = await table.say(table.gm, "damage", amount="1", character="Goblin")
    assert hit.splitlines() == [f"**Goblin {n}** · HP 5 → **4/5**" for n in (1, 2)]


async def test_an_ask_does_not_call_another_tables_player_by_a_short_name(table):
    await table.run(
        table.bob, "sheet new", name="Raven", game="freeform", channel=table.other_channel
    )
    assert "full name" in await table.say(table.gm, "ask", roll="d6", players="Rav")
    await table.make(table.ann, "Raven Black", "freeform")
    assert "could be" in await table.say(table.gm, "ask", roll="d6", players="Raven")
