"""Proves a formula for every Grundy value at once."""
