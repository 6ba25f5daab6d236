"""Running a fight, and showing it."""
