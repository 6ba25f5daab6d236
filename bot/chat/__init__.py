"""Discord: commands, buttons, embeds and inline rolls. The only importer of discord."""
