"""Reads values, moves and positions off checked automata."""
