"""Changes to a sheet: what they are, how they apply, and what must hold afterwards."""
