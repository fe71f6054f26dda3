"""Plumbing that every layer shares: files, limits, numerals, progress and workers."""
