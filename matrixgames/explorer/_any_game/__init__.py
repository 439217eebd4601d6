"""The view of any game: the command line's, a sample, or a tree that is opened in the page."""
