"""Training of the move-ordering network: `python -m matrixgames.search._training`."""
