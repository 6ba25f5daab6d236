"""What Discord turns down, with the status and error code that it gives."""

from tests.loopback.payloads import LAID_OUT, walk

ANSWER_WITHIN_SECONDS = 3
FOLLOW_UPS_WITHOUT_A_SERVER_INSTALL = 5
MOST_EMOJI, EMOJI_BYTES = 2_000, 256 * 1024

MISSING_ACCESS = 403, 50001
UNKNOWN_MESSAGE = 404, 10008
UNKNOWN_WEBHOOK = 404, 10015
UNKNOWN_INTERACTION = 404, 10062
TOO_MANY_EMOJI = 400, 30008
ALREADY_ACKNOWLEDGED = 400, 40060
TOO_MANY_FOLLOW_UPS = 400, 40094
INVALID_FORM = 400, 50035
THREAD_ARCHIVED = 400, 50083
BLOCKED_BY_AUTOMOD = 400, 200000
TOO_MANY_EDITS = 429, 30046

_ROW, _TEXT = 1, 10
_OF_A_LAYOUT = (9, _TEXT, 11, 12, 13, 14, 17)
_LONGEST = {"custom_id": 100, "label": 80, "placeholder": 150}


class Refused(Exception):
    def __init__(self, status, code):
        self.status, self.code = status, code


def flaws(body):
    """Why Discord would call this message, modal or list of suggestions an invalid form."""
    if len(body.get("content") or "") > 2_000:
        yield "content is over 2,000 characters"
    if len(str(body.get("nonce", ""))) > 25:
        yield "the nonce is over 25 characters"
    parts = list(walk(body.get("components")))
    if (body.get("flags") or 0) & LAID_OUT:
        yield from _layout_flaws(body, parts)
    elif len(body.get("components") or ()) > 5:
        yield "more than five rows"
    elif any(part["type"] in _OF_A_LAYOUT for part in parts) and "title" not in body:
        yield "a layout without its flag"
    if any(part["type"] == _ROW and len(part["components"]) > 5 for part in parts):
        yield "more than five components in a row"
    ids = [part["custom_id"] for part in parts if "custom_id" in part]
    if len(ids) != len(set(ids)):
        yield f"a custom id is used twice among {ids}"
    for part in parts:
        yield from _component_flaws(part)
    yield from _list_flaws(body.get("choices", ()), "name")


def _layout_flaws(body, parts):
    """Of a message with Components V2, as it stands after any edit."""
    texts = [part["content"] for part in parts if part["type"] == _TEXT]
    if body.get("content") or body.get("embeds"):
        yield "a layout has content or an embed"
    if not 0 < len(parts) <= 40:
        yield "a layout has no components, or over 40"
    if sum(map(len, texts)) > 4_000 or not all(text.strip() for text in texts):
        yield "a layout has an empty text, or over 4,000 characters"


def _component_flaws(part):
    for key, longest in _LONGEST.items():
        if len(part.get(key) or "") > longest:
            yield f"{key} is over {longest} characters"
    if "options" in part:
        values = [option["value"] for option in part["options"]]
        if part.get("required") and part.get("min_values") == 0:
            yield "a required menu has min_values of 0"
        if len(values) != len(set(values)):
            yield "a menu has the same value twice"
        if not part.get("min_values", 1) <= part.get("max_values", 1) <= len(values):
            yield "a menu asks for more values than it has"
        yield from _list_flaws(part["options"], "label")


def _list_flaws(entries, label):
    if len(entries) > 25:
        yield "a list has over 25 entries"
    if not all(0 < len(str(each[key])) <= 100 for each in entries for key in (label, "value")):
        yield "an entry of a list is empty, or over 100 characters"
