"""All that is fast or special for the Royal Game of Ur."""
