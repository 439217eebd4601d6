"""The longer steps of a worked game."""
