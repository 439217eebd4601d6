"""Training of the move-ordering network: `python -m tools.training`."""
