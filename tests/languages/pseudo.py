"""Languages that are English made 40% longer with a letter of their own.

As a script, it is `astragal run` with one such language for Russian and another for the rest.
"""

import math
import re
import sys
from functools import cache
from gettext import NullTranslations

from bot.chat.runtime import readers
from bot.cli import main
from bot.core import workload

READER, SERVER = "ж", "ω"
_WORD = re.compile(r"\{[^{}]*\}|```.*?```|`[^`]*`|(?P<word>[A-Za-z]+ ?)", re.DOTALL)


class Longer(NullTranslations):
    def __init__(self, letter):
        super().__init__()
        self.letter = letter
        self.gettext = cache(self._longer)

    def _longer(self, message):
        letters = 0

        def padded(found):
            nonlocal letters
            before, letters = letters, letters + len(found["word"] or "")
            more = math.ceil(letters * 0.4) - math.ceil(before * 0.4)
            word = found[0].rstrip(" ")
            return word + self.letter * more + found[0][len(word) :]

        return _WORD.sub(padded, message)

    def ngettext(self, one, many, count):
        return self.gettext(one if count == 1 else many)


def in_english(text):
    return text.replace(READER, "").replace(SERVER, "")


if __name__ == "__main__":
    reader, server = Longer(READER), Longer(SERVER)
    readers.translations = lambda locale: reader if locale == "ru" else server
    workload.BURST_SECONDS = 10**6
    sys.exit(main(["run"]))
