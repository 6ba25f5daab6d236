"""Exact odds of a scheme's degrees.

A pool is never listed die by die. A scheme's formulas are boiled down, once, to functions
(`compiling`) of the few numbers that they read off the dice (`features`). For a roll, only those
numbers' joint chances are worked out (`joint`), and the functions run on that table (`columns`).
"""
