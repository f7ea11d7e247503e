"""Any ruleset: what it must supply, the plain solver, and the questions that an engine answers."""
