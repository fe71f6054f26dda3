"""Finds proofs of `BeattyPairs` claims, and reads answers off the checked ones."""
