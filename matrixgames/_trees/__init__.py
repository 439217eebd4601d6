"""A game unfolded into its tree, with the information sets."""
