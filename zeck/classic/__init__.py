"""The Zeckendorf game: its rules and lengths in plain Python, then its compiled engine and its limits."""
