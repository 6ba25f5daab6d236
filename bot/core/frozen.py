"""The base of every immutable value."""

from msgspec import Struct


class Frozen(Struct, frozen=True, omit_defaults=True, gc=False):
    """An immutable value that can be stored as it is."""
