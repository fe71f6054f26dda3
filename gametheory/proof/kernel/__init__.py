"""The checkers: all that a proof trusts, beside the rules. See `docs/trust.md`."""
