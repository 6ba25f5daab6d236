import io
import re
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from PIL import Image

from bot.core.refusal import Refusal
from bot.render.images.dice import png_of
from bot.render.images.die_faces import DICE, DieFace, every_face
from bot.render.text.looks import for_chat, signed
from bot.render.text.rolls import fitted
from tests.dice.strategies import rolls
from tests.dice.test_properties import SCOPES, rolled

FACES = every_face()


def pixels(face, size=128):
    return np.asarray(Image.open(io.BytesIO(png_of(face))).resize((size, size)), float) / 255


def luminance(colour):
    """As WCAG 2 defines it."""
    linear = np.where(colour <= 0.04045, colour / 12.92, ((colour + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def test_every_face_has_a_name_and_a_picture_of_its_own_that_discord_takes():
    assert len({face.name for face in FACES}) == len(FACES) <= 2_000
    assert all(re.fullmatch(r"\w{2,32}", face.name, re.ASCII) for face in FACES)
    pictures = set(map(png_of, FACES))
    assert len(pictures) == len(FACES)
    assert max(map(len, pictures)) < 256 * 1024


@pytest.mark.parametrize("dropped", [False, True])
@pytest.mark.parametrize("die", sorted(set(DICE.values())))
def test_a_number_stands_out_from_its_die_whatever_the_theme(die, dropped):
    picture = pixels(DieFace(die, 1, dropped))
    colours, counts = np.unique(picture[picture[..., 3] == 1][:, :3], axis=0, return_counts=True)
    body, *others = luminance(colours[np.argsort(-counts)[:3]])
    assert (max(others) + 0.05) / (body + 0.05) >= 4.5


def test_the_numbered_dice_differ_in_outline_at_the_size_of_text():
    outlines = [pixels(DieFace(die, 1, False), 22)[..., 3] for die in set(DICE.values()) - {"dF"}]
    for at, one in enumerate(outlines):
        assert all(np.abs(one - other).sum() > 20 for other in outlines[:at])


@settings(max_examples=200)
@given(rolls, st.integers(0, 99))
def test_pictures_tell_all_that_the_text_does(text, seed):
    """With each face as its own picture, only brackets, commas and strokes may differ."""
    results = rolled(text, SCOPES[0], seed)
    assume(not isinstance(results, Refusal))
    faces = {face: f"⟨{face}⟩".replace("-", "−") for face in range(-1, 101)}
    services = SimpleNamespace(pictures=dict.fromkeys(DICE, (faces, faces)))
    context = SimpleNamespace(services=services, here={})
    pictured = for_chat(context, results, lambda: fitted(results))[0]
    plain = signed(lambda: fitted(results))[0]
    assert re.sub(r"[][,~⟨⟩]", "", pictured) == re.sub(r"[][,~]", "", plain)
    count = sum(len(throw.faces) for each in results for throw in each.throws())
    assert pictured.count("⟨") == (count if count <= 20 else 0)
