"""Results as Markdown, for chat, the command line and the library alike."""
