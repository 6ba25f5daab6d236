"""Someone who is waited for, to make a roll that another person named."""

from msgspec.structs import replace

from bot.core.frozen import Frozen
from bot.core.markup import typeset
from bot.core.message import Text, msg
from bot.core.refusal import Refusal
from bot.rules.game import Game
from bot.rules.planning.planner import plan_one
from bot.rules.planning.scope import Scope
from bot.rules.procedures.lines import Answer, Menu, Option, Thrower
from bot.rules.procedures.scene import Scene
from bot.sheets.character import Character
from bot.sheets.sheet import VALUE, Entry, Sheet

VALUE_MENU = Menu(
    "value",
    msg("No sheet? Pick a bonus or level"),
    tuple(Option(str(value), typeset(value)) for value in range(-4, 21)),
)


class Entrant(Frozen, frozen=True):
    user: int
    name: Text
    sheet: int = 0
    """One of the cast; with none, whoever the user plays here when the roll is made."""

    @property
    def key(self) -> str:
        return f"{self.user}-{self.sheet}"

    def scope(self, scene: Scene) -> Scope:
        scope = scene.players[self.user].scope
        if self.sheet:
            return replace(scope, character=scene[self.sheet])
        # Calling on a GM must not show which hidden NPC they happen to be using.
        is_hidden = scope.character and scope.character.sheet.hidden
        return replace(scope, character=None) if is_hidden else scope

    def label(self, scene: Scene) -> Text:
        character = self.scope(scene).character
        return character.name if character and not character.sheet.deleted else self.name

    def thrower(self, scene: Scene) -> Thrower:
        return Thrower(player_of(self.scope(scene).character, self.user), self.label(scene))

    def rolling_scope(self, scene: Scene, roll: str, answer: Answer) -> Scope:
        """Their own, or a stand-in's if the answer is from `VALUE_MENU`."""
        scope = self.scope(scene)
        require_undeleted(scope.character, self.name)
        if answer.key != VALUE_MENU.key:
            return scope
        if can_roll(roll, scope):
            raise Refusal("Your sheet has what this roll needs. Press **Roll**.")
        return standing_in(scope, roll, int(answer.values[0]))


def player_of(character: Character | None, otherwise: int) -> int:
    """The owner of a player's character; for an NPC or no sheet, `otherwise`."""
    return character.sheet.owner if character and not character.sheet.npc else otherwise


def require_undeleted(character: Character | None, name: Text) -> None:
    if character and character.sheet.deleted:
        raise Refusal("{who} was deleted. `/sheet restore` brings it back.", who=name)


def acting(scene: Scene) -> Entrant:
    return Entrant(scene.user, scene.players[scene.user].name)


def can_roll(roll: str, scope: Scope) -> bool:
    """Whether the sheet has what the roll needs, whatever state its character is in."""
    try:
        plan_one(roll, replace(scope, involuntary=True))
    except Refusal:
        return False
    return True


def names_in(roll: str, scope: Scope) -> list[str]:
    """What a roll would read from a sheet."""
    names = scope.parse(roll)[0].left.names
    return [name.text for name in names if not name.character and not scope.macro_entry(name)]


def standing_in(scope: Scope, roll: str, value: int) -> Scope:
    """With a sheet on which the roll's first name is worth `value`, and any others nothing."""
    names = names_in(roll, scope)
    if not names:
        return scope
    game = scope.game or next(
        (game for game in scope.games.coded if _known(game, names[0])), scope.games.freeform
    )
    entries = {
        proper: Entry(VALUE, proper, text=str(value if at == 0 else 0))
        for at, name in reversed([*enumerate(names)])
        if (proper := _known(game, name) or name)
    }
    sheet = Sheet("Stand-in", game.key, tuple(entries.values()), id=-1)
    return replace(scope, character=game.character(sheet))


def _known(game: Game, name: str) -> str | None:
    return game.character(Sheet("Blank", game.key)).vocabulary.exact(name)
