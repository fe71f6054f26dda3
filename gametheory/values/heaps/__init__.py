"""The values of single heaps in take-and-break games."""
