"""Receiving interactions and answering them, whatever they are for."""
