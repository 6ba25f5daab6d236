"""Exact odds of a scheme's degrees.

A pool is never listed die by die. Its formulas are first boiled down to the few numbers that they
read off the dice (`features`), and only those numbers' joint chances are worked out (`joint`).
"""
