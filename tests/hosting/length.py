import os

LONG = bool(os.environ.get("ASTRAGAL_LONG"))
"""Set it to run the fault tests at full length."""
