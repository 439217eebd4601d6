"""The methods in whole numbers."""
