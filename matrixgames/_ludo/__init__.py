"""All that is fast or special for Ludo, on the track and in the home row."""
