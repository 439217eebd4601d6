"""All that is special for Monte Carlo chess and the gladiators."""
