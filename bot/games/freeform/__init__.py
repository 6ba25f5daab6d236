"""Any other game: a sheet of whatever names, formulas and counters it is given."""
