"""Proves a claimed condition on the heaps, by way of its automaton."""
