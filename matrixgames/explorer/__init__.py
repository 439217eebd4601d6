"""The local web page of `matrixgames explore`. Nothing here is public."""
