"""The one error that people are meant to read."""


class Refusal(Exception):
    """A request that changed nothing, with its cause and a way forward.

    The message is Markdown: put people's own text through `markup.code` or `markup.escape`.
    """
