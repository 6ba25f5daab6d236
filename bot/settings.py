"""What the host chooses, from the environment or a `.env` file in the working directory."""

from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    HttpUrl,
    SecretStr,
    ValidationError,
    WebsocketUrl,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.core.refusal import Refusal


def _bare(token: str) -> str:
    """Docker's env files keep quotes, and some guides show the header's `Bot` too."""
    token = token.strip(" \t\r\n\"'").removeprefix("Bot ")
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise ValueError("it has a character that no token has, so copy it again")
    return token


Place = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]
Level = Annotated[Literal["INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)]


class Settings(BaseSettings):
    """`.env.example` explains each one."""

    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    discord_token: Annotated[SecretStr, BeforeValidator(_bare)] = Field(default="")  # type: ignore[assignment]
    database_path: Place = Field(
        default_factory=lambda: user_data_path("astragal", appauthor=False) / "astragal.sqlite3"
    )
    backup_folder: Place | None = None
    backups_kept: int = Field(default=7, ge=0)
    log_level: Level = "INFO"
    discord_api_url: HttpUrl = HttpUrl("https://discord.com/api/v10")
    discord_gateway_url: WebsocketUrl = WebsocketUrl("wss://gateway.discord.gg/")

    @property
    def backups(self) -> Path:
        return self.backup_folder or self.database_path.with_name("backups")


def load() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        # The error's own text quotes the value, which may be the token.
        problems = [
            f"{str(each['loc'][0]).upper()} cannot be used: "
            f"{each['msg'].removeprefix('Value error, ')}."
            for each in error.errors()
        ]
        raise Refusal(" ".join([*problems, "See .env.example."])) from None
    except UnicodeError:
        raise Refusal("The file .env is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise Refusal(f"The file .env cannot be read: {error.strerror}.") from None
