"""The search of declared boards: in Python at first, and compiled once that takes long."""
