"""The search for periods. What is proved is for `proof/kernel/` to decide."""
