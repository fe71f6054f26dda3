"""Proofs for people and for other programs: text, LaTeX, HTML, drawings and Walnut."""
