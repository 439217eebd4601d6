"""The compiled token engine. `engine.Engine` is its Python face; the rest are kernels."""
