"""A user who only taps, and whose taps are counted. A pick from a menu is two."""

from tests.world import controls, text


class Thumb:
    def __init__(self, world, actor):
        self.world, self.actor = world, actor
        self.taps = 0
        self._panel = None

    @property
    def panel(self):
        """As it stands now."""
        shown = self.world.channel.history(viewer=self.actor)
        return next(each for each in shown if each.id == self._panel)

    @property
    def text(self):
        return text(self.panel)

    def holding(self, panel):
        self._panel = panel.id
        return self

    async def open(self, **options):
        self._panel = (await self.world.run(self.actor, "play", **options)).response.id
        return self

    async def open_from(self, message, label):
        self.taps += 1
        self._panel = (await self.world.click(self.actor, label, message)).response.id
        return self

    async def tap(self, start, message=None):
        """The first button whose label starts so."""
        message = message or self.panel
        found = next(it for it in controls(message) if it.get("label", "").startswith(start))
        self.taps += 1
        result = await self.actor.click(message, custom_id=found["custom_id"])
        assert result.acknowledged
        return result

    def menu(self, start):
        return next(
            it for it in controls(self.panel) if it.get("placeholder", "").startswith(start)
        )

    @property
    def picked(self):
        """What the menus show in place of their prompts."""
        lines = (each for it in controls(self.panel) for each in it.get("options", ()))
        return [each["label"] for each in lines if each.get("default")]

    def offered(self, start):
        return [each["label"] for each in self.menu(start)["options"]]

    async def pick(self, menu, *starts):
        found = self.menu(menu)
        values = [
            next(each["value"] for each in found["options"] if each["label"].startswith(start))
            for start in starts
        ]
        self.taps += 1 + len(starts)
        result = await self.actor.select(self.panel, values, custom_id=found["custom_id"])
        assert result.acknowledged
        return result

    async def fill(self, shown, **values):
        self.taps += 1
        return await self.actor.submit_modal(shown, values)

    async def send(self, shown, **changed):
        """A form as it came, with whatever is changed."""
        return await self.fill(shown, **boxes(shown) | changed)


def boxes(shown):
    """What a form's boxes and menus hold when it opens. An empty menu is left out."""
    held = {}
    for box in (row["component"] for row in shown.modal["components"]):
        if "options" not in box:
            held[box["custom_id"]] = box.get("value", "")
        elif picked := [each["value"] for each in box["options"] if each.get("default")]:
            held[box["custom_id"]] = picked
    return held
