import io
import json
import random
import re
from zipfile import ZipFile

import msgspec
from msgspec.structs import replace

from bot.chat.commands.admin import privacy as command
from bot.play.characters import ledger
from bot.play.context import Caller
from bot.render.text.admin import privacy as wording
from bot.settings import Settings
from bot.sheets.changing.changes import Append, Put
from bot.sheets.sheet import Entry
from bot.store import records, rolls
from bot.store.upkeep import backups, expiry
from tests.hosting.stored import assert_sound, count, query
from tests.loopback.people import Person
from tests.world import text


async def campaign(fake):
    """Ann plays in two servers and her DMs. All that is hers has `ann` in it."""
    ann, bob, gm = (Person(fake, number) for number in (1, 2, 3))
    away, alone = Person(fake, 1, guild=1), Person(fake, 1, in_dm=True)
    for who in (ann, gm):
        await gm.slash("setup gm", who=who)
    await gm.slash("npc add", name="Ogre", game="freeform", values="might 8642, HP 9753/9753")
    await ann.slash("sheet new", name="Gift", game="freeform")
    await ann.slash("sheet give", player=bob)
    await bob.slash("sheet new", name="Brand", game="2d6", values="STR 2")
    for person, name in ((ann, "Annwyl"), (away, "Annika"), (alone, "Annora")):
        await person.slash("sheet new", name=name, game="2d6", values="STR 3")
        await person.slash("macro save", name=f"{name}s", expression="1d4", scope="player")
        await person.slash("item", name=f"{name} sword")
        await person.slash("roll", expression=f"1d1+41 # {name} swings")
    await alone.slash("setup game", game="2d6")
    await away.slash("sheet delete")
    await ann.slash("npc add", name="Annoyer", game="freeform", values="might 1357")
    await ann.slash("roll", expression="1d1+7000 # Annwyl peeks", to="blind")
    await ann.slash("roll", expression="1d20 vs Ogre.might")
    await ann.slash("damage", amount="1", character="Ogre")
    await ann.slash("damage", amount="2", character="Brand")
    await gm.slash("roll", expression="str", character="Annwyl")
    await bob.slash("roll", expression="1d1+500 # Brand whispers", to="gm")
    await bob.slash("roll", expression="1d1+600")
    await ann.slash("effect", name="Annwyl glows", lasts="5 rounds")
    await ann.slash("fight start", characters="Annwyl, Ogre")
    await ann.slash("fight join", name="Ann's dog", order="3")
    await bob.slash("fight join")
    for _ in range(5):
        await gm.slash("fight next")
    await alone.slash("fight start", characters="Annora")
    await ann.slash("2d6 attack", target="Brand")
    await bob.slash("2d6 attack", target="Annwyl")
    await bob.slash("2d6 check", skill="Notice")
    await gm.slash("contest", roll="1d1+5550", player=ann)
    await gm.slash("ask", roll="1d6", target="4447", hidden=True, players=f"<@{ann.id}>")
    # In this server she has only been asked for a roll.
    host = Person(fake, 3, guild=2)
    await host.slash("setup gm", who=host)
    await host.slash("ask", roll="1d6", players=f"<@{ann.id}>")
    return ann, bob


async def test_an_export_holds_the_users_data_and_nobodys_secrets(fake, bot):
    ann, _ = await campaign(fake)
    await ann.say("[[1d1+98]]")
    answer = await ann.slash("privacy export")
    assert answer.private
    whole = json.loads(answer.files["my-astragal-data.json"])
    alone, here, away, asked = whole["places"]
    assert [each["name"] for each in here["characters"]] == ["Annwyl", "Annoyer"]
    assert [(each["name"], each["deleted"]) for each in away["characters"]] == [("Annika", True)]
    assert alone["server"] == "direct messages"
    assert alone["settings"] == {"every channel": {"game": "2d6"}}
    assert here["macros"] == {"Annwyls": "1d4"}
    # Their order is rolled.
    assert set(here["fights"][0]["fighters"]) == {here["characters"][0]["id"], "Ann's dog"}
    assert (len(here["procedures"]), len(asked["procedures"])) == (3, 1)
    assert here["gm_of"] == ["every channel"]
    assert "Annwyl sword" in json.dumps(here["journal"])
    assert "**42**" in here["rolls"][0]["result"]
    assert (here["rolls"][1]["to"], here["rolls"][1]["result"]) == ("blind", None)
    assert "**99**" in here["rolls"][-1]["result"]
    words = json.dumps(whole).replace(",", "").replace(str(ann.id), "").replace(str(ann.guild), "")
    assert '"1357"' in words
    for secret in ("7001", "8642", "9753", "9752", "whispers", "5551", "4447"):
        # Not inside a longer number, which an id or a time may hold by chance.
        assert not re.search(rf"(?<!\d){secret}(?!\d)", words)


async def test_deletion_leaves_no_byte_of_the_user_and_all_of_everyone_elses(fake, bot):
    ann, bob = await campaign(fake)
    asked = await ann.slash("privacy delete")
    assert asked.private
    assert "3 characters" in asked.text
    assert "Nothing was deleted" in (await ann.use(asked.answers[0], "Keep it")).text
    assert "nothing was deleted" in (await bob.use(asked.answers[0], "Delete everything")).text
    assert "Annwyl" in (await bob.slash("party")).text

    # The second of these is still waiting to be logged when the click comes.
    for _ in range(2):
        await ann.slash("roll", expression="1d6 # Annwyl leaves")
    assert "has been deleted" in (await ann.use(asked.answers[0], "Delete everything")).text

    assert "Annwyl" not in (await bob.slash("party")).text
    assert "no character" in (await ann.slash("sheet show")).text
    log = (await bob.slash("sheet log")).text
    assert "HP 10 → **8/10**" in log
    assert str(ann.id) not in log
    export = (await ann.slash("privacy export")).files["my-astragal-data.json"]
    assert json.loads(export)["places"] == []
    assert "Brand" in (await bob.slash("fight show")).text
    history = (await bob.slash("history")).text
    assert all(each in history for each in ("501", "601"))
    assert count(bot.database, "sheets") == 3
    assert_sound(bot.database)
    stored = b"".join(file.read_bytes() for file in bot.folder.glob("astragal.sqlite3*"))
    as_numbers = [(sign * ann.id).to_bytes(8, signed=True) for sign in (1, -1)]
    for trace in (b"Ann", b"annw", b"user1", str(ann.id).encode(), *as_numbers):
        assert trace not in stored
    assert b"Brand" in stored


async def test_an_old_question_deletes_nothing(world, monkeypatch):
    await world.make(world.ann, "Raven", "2d6")
    await world.run(world.ann, "privacy delete")
    monkeypatch.setattr(command, "CONFIRM_WITHIN_SECONDS", -1)
    assert "lapsed" in text(await world.click(world.ann, "Delete everything"))
    assert "Raven" in await world.card(world.ann)


async def test_a_large_export_comes_zipped_and_in_parts(world, monkeypatch):
    monkeypatch.setattr(wording, "LARGEST_UNZIPPED", 10)
    monkeypatch.setattr(command, "LARGEST_PART", 50_000)
    chance, names = random.Random(1), ["Ada", "Bea", "Cy"]
    for name in names:
        await world.make(world.ann, name, "freeform")
        items = [
            {"kind": "item", "name": f"x{n}", "text": chance.randbytes(250).hex()}
            for n in range(300)
        ]
        query(
            world.database, "UPDATE sheets SET entries = ? WHERE name = ?", json.dumps(items), name
        )
    world.bot.services.database.cache.clear()
    files = await exported(world, world.ann)
    assert [*files][:2] == ["my-astragal-data.zip", "my-astragal-data-2.zip"]
    places = [
        place
        for name, data in files.items()
        for place in json.loads(ZipFile(io.BytesIO(data)).read(name[:-3] + "json"))["places"]
    ]
    assert [each["name"] for place in places for each in place.get("characters", ())] == names
    assert sum(len(place.get("journal", ())) for place in places) == 3

    monkeypatch.setattr(command, "MOST_PARTS", 2)
    assert "for the rest" in await world.say(world.ann, "privacy export")


async def exported(world, actor):
    result = await world.run(actor, "privacy export")
    messages = filter(None, (result.response, *result.followups))
    return {each.filename: await each.read() for m in messages for each in m.attachments}


async def test_an_export_has_orders_edits_claims_and_kept_macros(world):
    await world.name_gm()
    await world.make(world.ann, "Taken", "2d6")
    await world.run(world.gm, "sheet give", character="Taken", player=world.bob)
    await world.make(world.ann, "Raven", "2d6")
    await world.run(world.ann, "damage", amount="3")
    await world.run(world.ann, "macro save", name="guard", expression="d1+77", scope="player")
    await world.run(world.ann, "contest", roll="d6", against="guard")
    await world.run(world.ann, "fight start", order="guard")
    await world.run(world.admin, "setup gm", who=world.ann)
    (data,) = (await exported(world, world.ann)).values()
    (here,) = json.loads(data)["places"]
    assert {"order": "Damage", "amount": 3} in [each["asked"] for each in here["journal"]]
    edits = [(each["of"], each["by_you"], each["after"]) for each in here["setting_changes"]]
    assert edits == [("macro", True, "d1+77"), ("gm", False, "named")]
    assert [each["name"] for each in here["may_take_back"]] == ["Taken"]
    assert here["procedures"][0]["macros"] == here["fights"][0]["macros"] == {"guard": "d1+77"}


async def test_an_export_shows_only_the_public_side_of_a_secret_effect(world):
    await world.make(world.ann, "Raven", "2d6")
    context = await world.bot.services.context_for(
        Caller(world.guild.id, 1, 1, world.ann.id, "ann")
    )
    curse = Entry("effect", "Curse", 86421, data={"STR": -1, "_spell_tier": 97531, "_secret": 1})
    for change in (Put(1, curse), Append(1, curse), Put(1, replace(curse, amount=86420), curse)):
        await ledger.commit(context, "Spell", [change])
    (data,) = (await exported(world, world.ann)).values()
    (here,) = json.loads(data)["places"]
    shown = {"kind": "effect", "name": "Curse", "data": {"STR": -1}}
    assert shown in here["characters"][0]["entries"]
    assert here["journal"][1]["change"]["edits"][0]["after"] == shown
    assert not re.search(rb"(?<!\d)(8642\d|97531)(?!\d)|_tier|_secret", data)


async def test_an_oversized_roll_of_the_first_release_is_exported_and_deleted(world):
    await world.run(world.ann, "roll", expression="900d1 # huge", to="me")
    ((data,),) = query(world.database, "SELECT data FROM rolls")
    record = rolls.decode(data)
    whole = msgspec.msgpack.encode(replace(record, results=record.results * 100))
    assert len(whole) > records.MOST_BYTES
    query(world.database, "UPDATE rolls SET data = ?", whole)
    (data,) = (await exported(world, world.ann)).values()
    assert "900" in json.loads(data)["places"][0]["rolls"][0]["result"]
    query(world.database, "UPDATE rolls SET data = ?", whole)
    await world.run(world.ann, "privacy delete")
    await world.click(world.ann, "Delete everything")
    assert count(world.database, "rolls") == 0


async def test_the_policy_is_shown_and_states_what_the_code_does(world):
    policy = await world.say(world.ann, "privacy policy")
    assert f"touches: {expiry.KEEP_DAYS} days" in policy
    assert f"goes {expiry.REMOVED_DAYS} days after" in policy
    assert f"until {Settings.model_fields['backups_kept'].default} newer" in policy
    assert f"up to {backups.SAFETY_COPY_DAYS} days" in policy
