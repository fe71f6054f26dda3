"""Games in which a position is a subset of a fixed set, and a move removes elements."""
