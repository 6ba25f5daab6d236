"""Play by post: `/waiting`, pings and prefixes."""
