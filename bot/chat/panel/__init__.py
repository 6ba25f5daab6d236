"""`/play`, the private panel, and `/pad`, the public one."""
