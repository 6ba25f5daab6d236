"""Rolls that a game file declares: pools of dice, read by formulas into a total and a degree."""
