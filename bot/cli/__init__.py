"""The `astragal` command. Each module here with a `register` function adds its subcommands."""

import argparse
import io
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from typing import TypeAlias

from bot.core.refusal import Refusal

Subcommands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
REFUSED = 2


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("astragal", description="A Discord dice-and-sheet bot.")
    parser.add_argument("--version", action="version", version=version("astragal"))
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")
    # These modules import what is heavy only when they run, so that `astragal roll` starts fast.
    for module in pkgutil.iter_modules(__path__, "bot.cli."):
        if register := getattr(import_module(module.name), "register", None):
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
