"""The `astragal` command. Each module here with a `register` function adds its subcommands."""

import argparse
import io
import pkgutil
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TypeAlias

from bot.core.refusal import Refusal

Subcommands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
REFUSED = 2


def _register_of(module: str) -> Callable[[Subcommands], None] | None:
    return getattr(import_module(f"bot.cli.{module}"), "register", None)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("astragal", description="A Discord dice-and-sheet bot.")
    arguments = sys.argv[1:] if arguments is None else arguments
    modules = [module.name for module in pkgutil.iter_modules(__path__)]
    # A command that is named after its module loads no other, so that it starts fast.
    if arguments and arguments[0] in modules and _register_of(arguments[0]):
        modules = [arguments[0]]
    else:
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=version("astragal"))
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")
    for register in filter(None, map(_register_of, modules)):
        register(subcommands)
    # Replies hold ✓ and −, which a pipe on Windows or in the C locale could not take.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    options = parser.parse_args(arguments)
    try:
        status: int | None = options.run(options)
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        return REFUSED
    return status or 0
