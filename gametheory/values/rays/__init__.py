"""Tables of two-heap games whose moves run along rays."""
