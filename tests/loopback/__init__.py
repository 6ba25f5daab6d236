"""A fake Discord on 127.0.0.1, and the unmodified `astragal run` connected to it."""
