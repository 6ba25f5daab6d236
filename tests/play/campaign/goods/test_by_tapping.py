"""Giving, and the stash, from the panel."""

from tests.tapping import Thumb
from tests.world import text


async def giving(table, actor, **options):
    thumb = await Thumb(table, actor).open(**options)
    await thumb.tap("Gear")
    await thumb.tap("Give")
    return thumb


async def test_a_sword_is_given_in_six_taps_and_readied_in_three(table):
    thumb = await giving(table, table.ann)
    assert thumb.offered("Give") == ["50 Gold", "5 Torch", "Sword"]
    await thumb.pick("Give", "Sword")
    await thumb.pick("To", "Brand")
    assert "**Raven** gives **Brand** Sword" in text(table.last())
    assert thumb.taps == 6
    assert "Sword" not in thumb.offered("Give")

    thumb = await Thumb(table, table.bob).open()
    await thumb.tap("Gear")
    await thumb.pick("Ready", "Sword")
    assert "Sword (damage 2) – Notched" in await table.card(table.bob)


async def test_gold_goes_into_the_stash_and_out_again(table):
    thumb = await giving(table, table.ann)
    await thumb.pick("Give", "50 Gold")
    await thumb.fill(await thumb.tap("Other"), amount="23")
    await table.restart()
    await thumb.pick("To", "The stash")

    thumb = await Thumb(table, table.bob).open()
    await thumb.tap("Party")
    await thumb.tap("Stash")
    assert "23 Gold" in thumb.text
    await thumb.pick("Take", "23 Gold")
    await thumb.tap("10")
    await thumb.tap("Take")
    assert "Gold 5 → **15**" in text(table.last())
    await thumb.pick("Take", "13 Gold")
    await thumb.tap("All")
    await thumb.pick("To", "The party")
    assert "6 Gold each" in text(table.last())
    assert "Stash to Brand" in text(await thumb.tap("Log"))


async def test_long_lists_and_long_names_fit(table):
    names = [f"{'Long name ' * 5}numbered{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(30)]
    await table.run(table.ann, "item", name=", ".join(names), count=str(10**12))
    thumb = await giving(table, table.ann)
    await thumb.pick("Give", "More")
    await thumb.pick("Give", f"{10**12:,} {names[-1]}")
    await thumb.tap("All")
    await thumb.pick("To", "Brand")
    assert names[-1] in await table.card(table.bob)


async def test_a_gm_gives_a_hidden_npcs_loot_without_its_name(table):
    await table.make_npc("Xanthippe", "2d6", "Gold 9")
    thumb = await giving(table, table.gm, character="Xanthippe")
    await thumb.pick("Give", "9 Gold")
    await thumb.pick("To", "Brand")
    assert text(table.last(table.bob)) == "**Brand** · Gold 5 → **6**"
