import pytest

from tests.world import components, controls, labels, text


@pytest.fixture
async def table(world):
    await world.name_gm()
    await world.make(world.ann, "Raven", "2d6", "STR 1, agi=2; TOU: 3 wil3")
    return world


async def test_derived_values_follow_their_stats_until_overridden(table):
    assert "Athletics **3**" in await table.card(table.bob, "Raven")
    assert "HP 13/13 → **15/15**" in await table.say(table.ann, "sheet set", values="TOU 5, STR 2")
    assert "Athletics **4**" in await table.card(table.ann)
    await table.run(table.ann, "sheet set", values="Athletics 9")
    assert "Athletics **9**✎" in await table.card(table.ann)
    await table.run(table.ann, "sheet unset", names="athletics")
    assert "Athletics **4**" in await table.card(table.ann)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("STR 9, AIG 2", "Did you mean `AGI`"),
        ("STR = Athletics", "depend on itself"),
        ("STR 9, Foo = bar", "`bar`"),
    ],
)
async def test_a_bad_line_changes_nothing(table, values, message):
    assert message in await table.say(table.ann, "sheet set", values=values)
    assert "STR **1**" in await table.card(table.ann)


async def test_a_freeform_sheet_holds_names_formulas_and_counters(world):
    await world.make(world.ann, "Tam", "freeform", "Grit 3, Blade = d8+Grit, Luck 2/4")
    shown = await world.card(world.ann)
    assert "▰▰▱▱ Luck **2/4**" in shown
    assert "Grit **3** · Blade `d8+Grit`" in shown
    world.dice.load(5)
    assert "= **8**" in text(await world.pick(world.ann, "Blade"))
    assert "nothing called `Grit`" in await world.say(world.ann, "sheet unset", names="grit")


async def test_each_channel_keeps_its_own_character(table):
    elsewhere = {"channel": table.other_channel}
    assert "Raven" in await table.say(table.ann, "roll", expression="d1", **elsewhere)
    await table.make(table.ann, "Wren", "2d6")
    await table.run(table.ann, "npc add", name="Pet", game="2d6")
    assert "Wren" in await table.say(table.ann, "roll", expression="d1")
    assert "Raven" in await table.say(table.ann, "roll", expression="d1", **elsewhere)
    await table.run(table.ann, "sheet use", character="rav")
    assert "Raven" in await table.say(table.ann, "roll", expression="d1")


async def test_a_new_channel_gets_the_latest_character_of_its_game(table):
    await table.make(table.ann, "Harmast", "bodgers")
    await table.run(
        table.admin, "setup game", game="2d6", scope="channel", channel=table.other_channel
    )
    assert "Raven" in await table.say(table.ann, "sheet show", channel=table.other_channel)


async def test_lookups_by_player_name_right_click_and_party(table):
    await table.make(table.bob, "Brand", "2d6", "STR 4")
    assert "Raven" in await table.say(table.bob, "sheet show", player=table.ann)
    assert "**Raven** · 2d6 · playing here" in await table.say(
        table.bob, "sheet list", player=table.ann
    )
    assert "AGI **2**" in text(await table.pick(table.bob, "Raven"))
    assert "AGI **2**" in text(await table.bob.context_menu(table.channel, "Characters", table.ann))
    assert "Did you mean `Raven`" in await table.card(table.bob, "Ravne")
    await table.run(table.ann, "effect", name="Dazed", lasts="2")
    party = await table.say(table.gm, "party")
    assert party.splitlines() == [
        "**Brand** · HP 10/10 · EP 20/20 · XP 50",
        "**Raven** · HP 13/13 · EP 23/23 · XP 50 · Dazed (2 rounds)",
    ]


async def test_namesakes_are_told_apart(table):
    await table.make(table.bob, "Raven", "2d6", "STR 4")
    assert "STR **4**" in await table.card(table.bob, "Raven")
    assert "could be `Raven #1` or `Raven #2`" in await table.card(table.gm, "Raven")
    assert await table.suggest(table.gm, "sheet show", "character", "ra") == [
        "Raven #1",
        "Raven #2",
    ]
    assert "STR **4**" in await table.card(table.gm, "Raven #2")
    assert "already" in await table.say(table.ann, "sheet new", name="raven", game="2d6")


async def edit(table, actor, form=None, **typed):
    form = form or await table.run(actor, "sheet edit", character="Raven")
    boxes = [row["component"] for row in form.modal["components"]]
    fields = {box["custom_id"]: box.get("value") or "" for box in boxes}
    typed = {key.replace("_", " "): value for key, value in typed.items()}
    changed = {key: new(fields[key]) if callable(new) else new for key, new in typed.items()}
    return await actor.submit_modal(form, fields | changed)


async def test_private_notes_are_for_the_owner_and_the_gm(table):
    await edit(
        table,
        table.ann,
        notes="Likes cats",
        private_notes="A spy",
        portrait="https://a.example/r.png",
    )
    for viewer, sees in (
        (table.ann, True),
        (table.gm, True),
        (table.bob, False),
        (table.admin, False),
    ):
        shown = await table.card(viewer, "Raven")
        assert "Likes cats" in shown
        assert ("A spy" in shown) == sees
    await table.click(table.ann, "Show everyone")
    assert "A spy" not in text(table.last())
    (portrait,) = [each["media"] for each in components(table.last()) if "media" in each]
    assert portrait["url"] == "https://a.example/r.png"
    assert "A spy" not in await table.say(table.bob, "sheet log", character="Raven")


async def test_an_old_form_does_not_overwrite_what_changed_since(table):
    form = await table.run(table.ann, "sheet edit")
    await table.run(table.gm, "sheet set", values="STR 5, AGI 6, Stealth 1", character="Raven")
    await table.run(table.gm, "damage", amount="4", character="Raven")
    await table.restart()

    def typed(values):
        return (
            values.replace("AGI = 2", "AGI = 3").replace("INT = ", "INT = 4").replace("WIL = 3", "")
        )

    result = await edit(table, table.ann, form, values=typed)
    assert "`AGI` changed while the form was open" in text(result)
    shown = await table.card(table.ann)
    for kept in ("STR **5**", "AGI **6**", "Stealth **1**", "HP **9/13**", "INT **4**", "WIL –"):
        assert kept in shown


async def test_a_refused_form_keeps_what_was_typed(table):
    result = await edit(table, table.ann, values="AIG 3", notes="A long story")
    assert "Not saved" in text(result)
    again = await table.click(table.ann, "Fix it")
    await edit(table, table.ann, again, values="AGI 3")
    assert "A long story" in await table.card(table.ann)


async def test_a_long_card_has_pages_and_every_skill_can_be_rolled(table):
    skills = [f'"Skill {a}{b}" 1' for a in "abcdefghij" for b in "abcdefghijklmno"]
    await table.run(table.ann, "sheet set", values=", ".join(skills))
    await edit(table, table.ann, notes="*_" * 2000, private_notes="word " * 800)
    await table.card(table.ann)
    seen, offered = "", set()
    while True:
        seen += text(message := table.last(table.ann))
        offered |= {o["value"] for control in controls(message) for o in control.get("options", ())}
        if next(c for c in controls(message) if c.get("label") == "Next ▶").get("disabled"):
            break
        await table.click(table.ann, "Next ▶")
    assert (seen.count("Skill "), seen.count("\\*"), seen.count("word")) == (150, 2000, 800)
    assert len([name for name in offered if name.startswith("Skill ")]) == 150


async def test_deleting_can_be_taken_back(table):
    await table.run(table.ann, "sheet delete")
    assert "no character called" in await table.card(table.bob, "Raven")
    assert "no deleted character" in await table.say(table.bob, "sheet restore", character="Raven")
    assert await table.suggest(table.ann, "sheet restore", "character") == ["Raven"]
    await table.run(table.ann, "sheet restore")
    assert "AGI **2**" in await table.card(table.ann)


async def test_handing_over_and_renaming(table):
    await table.run(table.ann, "sheet give", player=table.admin)
    await table.run(table.ann, "undo")
    await table.run(table.ann, "sheet give", player=table.bob)
    await table.run(table.bob, "sheet rename", name="  Crow  ", character="Raven")
    assert "Only the owner" in await table.say(table.ann, "undo")
    assert "no character here" in await table.card(table.ann)
    assert (await table.card(table.bob)).startswith("## Crow\n")


async def test_npcs_come_numbered_and_hidden(table):
    await table.make_npc("Goblin", "2d6", "BOD 2", count=2)
    await table.make_npc("Goblin", "2d6", "BOD 3")
    listing = await table.say(table.gm, "npc list")
    assert [line.split("**")[1] for line in listing.splitlines()] == [
        "Goblin 1",
        "Goblin 2",
        "Goblin 3",
    ]
    assert "no NPCs" in await table.say(table.ann, "npc list")
    result = await table.run(table.gm, "damage", amount="5", character="goblin")
    assert result.ephemeral
    assert text(result).count("→") == 3
    await table.run(table.gm, "npc reveal", character="Goblin 3")
    assert "HP **8/13**" in await table.card(table.ann, "Goblin 3")
    assert "Edit" not in labels(table.last(table.ann))
    await table.run(table.gm, "npc remove", character="Goblin 1, Goblin 2")
    assert "Goblin 1" not in await table.say(table.gm, "npc list")


async def test_a_hidden_npc_belongs_to_the_gms_of_its_channel(table):
    await table.run(
        table.admin, "setup gm", who=table.bob, scope="channel", channel=table.other_channel
    )
    await table.run(table.ann, "npc add", name="Wisp", game="2d6", channel=table.other_channel)
    for viewer, sees in (
        (table.ann, True),
        (table.bob, True),
        (table.gm, False),
        (table.admin, False),
    ):
        assert ("hidden NPC" in await table.card(viewer, "Wisp")) == sees
        assert ("Wisp" in await table.suggest(viewer, "sheet show", "character")) == sees


async def test_another_channels_gm_cannot_change_a_character_that_plays_elsewhere(table):
    elsewhere = {"channel": table.other_channel}
    await table.run(table.admin, "setup gm", who=table.bob, scope="channel", **elsewhere)
    await table.run(table.ann, "sheet new", name="Wren", game="2d6", **elsewhere)
    assert "→" in await table.say(table.bob, "damage", amount="1", character="Wren", **elsewhere)
    assert "Only the owner" in await table.say(
        table.bob, "damage", amount="1", character="Raven", **elsewhere
    )


async def test_a_mention_too_large_to_be_anyone_is_refused(table):
    assert "no character called" in await table.card(table.ann, f"<@{'9' * 19}>")
