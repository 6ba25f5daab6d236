"""Drives the playground in Chromium at a phone's width, to look at replies and to picture them.

It needs `pip install ".[browser]"`, and Chromium on the PATH or named by `chromium=`.

    from bench.browser import browsing

    with browsing() as phone:
        phone.view_as("GM")
        phone.type("I go for it: [[2d6+3]]")
        phone.type("/play")
        phone.tap("Add an NPC")
        phone.fill({"Its name": "Ogre"})
        phone.pick("Play as", "Ogre")
        print(phone.read())
        phone.picture("panel.png", last=1)

`browsing()` starts a playground of its own. Given the address of one that is running, it joins it,
so that a game outlasts the browser. Buttons, menus, lines and fields are named by a part of their
label. A whole label is preferred, then its start, and then the newest message.
"""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from playwright.sync_api import Locator, Page, sync_playwright

_MESSAGES = "#channel-message-list > [data-message-id]"
_SERVE = "from bot.cli import main; raise SystemExit(main(['playground', '--no-browser']))"
_READ = """messages => messages.map(message => {
    const controls = [...message.querySelectorAll('.component-row')].map(row =>
        [...row.querySelectorAll('.component-button, .select-trigger')].map(it =>
            (it.matches('.select-trigger') ? `<${it.innerText}>` : `[${it.innerText}]`)
            + (it.disabled ? '(off)' : '')).join(' '));
    const words = message.querySelectorAll('.message-content, .embed-card, .text-display');
    return [...[...words].map(it => it.innerText), ...controls].join('\\n');
})"""


class Phone:
    def __init__(self, page: Page) -> None:
        self.page = page

    def settle(self) -> None:
        """Wait until the bot has answered and the page has drawn it."""
        self.page.wait_for_function("() => window.simcordPreview?.ready")
        self.page.wait_for_timeout(40)

    def view_as(self, name: str) -> None:
        self.page.locator("#viewer-picker").select_option(label=name)
        self.settle()

    def type(self, text: str) -> None:
        """A message, or a command in full: `/roll 2d6`, `/damage amount:3 character:Raven`."""
        box = self.page.locator("#channel-composer-input")
        box.fill(text)
        box.press("Enter")
        self.page.evaluate("() => new Promise(done => setTimeout(done))")
        self.settle()

    def tap(self, label: str) -> None:
        self._best(self.page.locator(f"{_MESSAGES} .component-button:enabled"), label).click()
        self.settle()

    def open(self, menu: str) -> Locator:
        """Drop a menu down, and give its lines. It is named by its prompt or by what it shows."""
        dialog = self.page.locator(".modal-dialog")
        within = dialog if dialog.count() else self.page.locator(_MESSAGES)
        trigger = self._best(within.locator(".select-trigger"), menu)
        if trigger.get_attribute("aria-expanded") != "true":
            trigger.click()
        return self.page.locator(".select-option:visible")

    def pick(self, menu: str, *lines: str) -> None:
        options = self.open(menu)
        for line in lines:
            self._best(options.locator(".option-label, .entity-name"), line).click()
        if (apply := self.page.locator(".select-apply:visible")).count():
            apply.click()
        self.settle()

    def fill(self, values: Mapping[str, str], *, submit: bool = True) -> None:
        """The text fields of the form that is open, by their labels."""
        dialog = self.page.locator(".modal-dialog")
        for label, value in values.items():
            dialog.locator(".modal-field", has_text=label).locator(".modal-input").first.fill(value)
        if submit:
            dialog.get_by_role("button", name="Submit").click()
            self.settle()

    def read(self, last: int = 1) -> str:
        """The form that is open, or else the last messages, with [buttons] and <menus>."""
        if (dialog := self.page.locator(".modal-dialog")).count():
            return dialog.inner_text()
        return "\n---\n".join(self.page.locator(_MESSAGES).evaluate_all(_READ)[-last:])

    def picture(self, path: str | Path, *, last: int = 0) -> None:
        """The whole screen, or only the last messages, as much of them as fits on it."""
        messages, area = self.page.locator(_MESSAGES), None
        if last:
            self.page.locator("#channel-timeline").evaluate("it => it.scrollTop = it.scrollHeight")
            first, final = messages.all()[-last:][0].bounding_box(), messages.last.bounding_box()
            top = max(first["y"], self.page.locator("#channel-timeline").bounding_box()["y"])
            area = {**final, "y": top, "height": final["y"] + final["height"] - top}
        self.page.mouse.move(0, 0)
        self.page.screenshot(path=path, clip=area)

    def _best(self, among: Locator, part: str) -> Locator:
        names = among.evaluate_all("all => all.map(it => [it.innerText, it.ariaLabel ?? ''])")
        for pattern in ("^{}$", r"^\W*{}", "{}"):
            wanted = re.compile(pattern.format(re.escape(part)))
            if found := [at for at, each in enumerate(names) if any(map(wanted.search, each))]:
                return among.nth(found[-1])
        raise LookupError(f"No {part!r} among {[shown for shown, _ in names][-40:]}")


@contextmanager
def _serving() -> Iterator[str]:
    with subprocess.Popen([sys.executable, "-c", _SERVE], stdout=subprocess.PIPE, text=True) as bot:
        try:
            yield bot.stdout.readline().split()[-1]
        finally:
            bot.terminate()


@contextmanager
def browsing(
    address: str | None = None,
    *,
    width: int = 390,
    height: int = 844,
    scale: float = 1,
    chromium: str | None = None,
) -> Iterator[Phone]:
    with ExitStack() as stack:
        address = address or stack.enter_context(_serving())
        launcher = stack.enter_context(sync_playwright()).chromium
        browser = launcher.launch(executable_path=chromium or shutil.which("chromium"))
        stack.callback(browser.close)
        page = browser.new_page(
            viewport={"width": width, "height": height}, device_scale_factor=scale
        )
        page.goto(address)
        phone = Phone(page)
        phone.settle()
        yield phone
        # The playground serves only so many pages, and this tells it that one has gone.
        page.goto("about:blank")
