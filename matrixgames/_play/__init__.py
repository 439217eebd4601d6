"""A game from a user's file, the solver that fits it, and advice for its players."""
