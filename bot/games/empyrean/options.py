"""The options that Empyrean's actions share."""

from typing import Annotated, Literal, TypeAlias

from bot.rules.actions import Numeric, Parameter, Sheetless, Who
from bot.sheets.character import Character

Aspect: TypeAlias = Literal["Force", "Adeptness", "Fortitude", "Insight", "Spirit"]
Dice = Annotated[int, Numeric("Modifier dice to add or take away", -20, 20)]
Inspire = Annotated[bool, Parameter("Spend 1 Willpower for a die from each of your Drives")]
Level = Annotated[int | None, Numeric("Without a sheet: your level in that Aspect", 1, 5)]


def by_level(option: str) -> Sheetless:
    """A number on its own is the level of every Aspect that is not named."""
    return Sheetless(option, ["Level"])


def actor(numbers: str = "") -> Who:
    sheetless = by_level(numbers) if numbers else None
    return Who("Who acts, if not the character you use here", sheetless=sheetless)


Actor = Annotated[Character, actor("level")]
