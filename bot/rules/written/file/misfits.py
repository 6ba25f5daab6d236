"""Saying where a file's data does not fit its shape, and what would."""

from collections.abc import Iterator
from typing import Any

from msgspec import inspect

from bot.core.message import Message, msg, sentences
from bot.core.names import near_misses, suggestion
from bot.rules.written.file.faults import Fault, Path

_TEXT, _LIST = msg("text in quotation marks"), msg("a list in square brackets")
_KEYS = msg("keys with values")
_KINDS: dict[type[inspect.Type], tuple[type, Message]] = {
    inspect.StrType: (str, _TEXT),
    inspect.LiteralType: (str, _TEXT),
    inspect.IntType: (int, msg("a whole number")),
    inspect.BoolType: (bool, msg("`true` or `false`")),
    inspect.ListType: (list, _LIST),
    inspect.TupleType: (list, _LIST),
    inspect.DictType: (dict, _KEYS),
    inspect.StructType: (dict, _KEYS),
}


def misfit(value: Any, shape: inspect.Type, path: Path) -> Fault | None:
    """The first place where the data and the shape part. msgspec's own errors hide the keys."""
    union = shape.types if isinstance(shape, inspect.UnionType) else (shape,)
    shapes = [each for each in union if type(each) in _KINDS]
    key = next((step for step in reversed(path) if isinstance(step, str)), "")
    fitting = next((each for each in shapes if _KINDS[type(each)][0] is type(value)), None)
    if fitting is None:
        kinds = dict.fromkeys(_KINDS[type(each)][1] for each in shapes)
        return Fault(msg("{key:code} takes {kinds:or}.", key=key, kinds=kinds), path)
    if isinstance(fitting, inspect.StructType):
        if fault := _wrong_key(value, fitting, path):
            return fault
    elif why := _out_of_bounds(value, fitting, key):
        return Fault(why, path)
    inner = (misfit(part, of, (*path, step)) for step, part, of in _parts(value, fitting))
    return next(filter(None, inner), None)


def _parts(value: Any, shape: inspect.Type) -> Iterator[tuple[str | int, Any, inspect.Type]]:
    if isinstance(shape, inspect.StructType):
        yield from ((f.name, value[f.name], f.type) for f in shape.fields if f.name in value)
    elif isinstance(shape, inspect.DictType):
        for key, part in value.items():
            yield from ((key, key, shape.key_type), (key, part, shape.value_type))
    elif isinstance(shape, inspect.ListType):
        yield from ((at, part, shape.item_type) for at, part in enumerate(value))
    elif isinstance(shape, inspect.TupleType):
        yield from zip(range(len(value)), value, shape.item_types, strict=True)


def _wrong_key(value: dict[str, Any], shape: inspect.StructType, path: Path) -> Fault | None:
    keys = [field.name for field in shape.fields]
    for key in value:
        if key not in keys:
            hint = suggestion(near_misses(key.lower(), keys)) or msg(
                "Here you can give {keys:code or}.", keys=keys
            )
            unknown = msg("{key:code40} means nothing here.", key=key)
            return Fault(sentences(unknown, hint), (*path, key))
    for field in shape.fields:
        if field.required and field.name not in value:
            return Fault(msg("{key:code} is missing. Add it.", key=field.name), path)
    return None


def _out_of_bounds(value: Any, shape: inspect.Type, key: str) -> Message | None:
    if isinstance(shape, inspect.LiteralType) and value not in shape.values:
        return msg("{key:code} is {words:code or}.", key=key, words=map(str, shape.values))
    if isinstance(shape, inspect.TupleType) and len(value) != len(shape.item_types):
        return msg("{key:code} takes the least and the most, as in `[1, 5]`.", key=key)
    if isinstance(shape, inspect.IntType) and not (shape.ge or 0) <= value <= (shape.le or 0):
        least, most = shape.ge or 0, shape.le or 0
        return msg("{key:code} is {least:,} to {most:,}.", key=key, least=least, most=most)
    if isinstance(shape, inspect.StrType | inspect.ListType | inspect.DictType):
        if len(value) < (shape.min_length or 0):
            return msg("{key:code} has too little in it.", key=key)
        if shape.max_length is not None and len(value) > shape.max_length:
            return msg(
                "{key:code40} may have up to {most:,} characters."
                if isinstance(value, str)
                else "{key:code40} may have up to {most:,} entries.",
                key=key,
                most=shape.max_length,
            )
    return None
