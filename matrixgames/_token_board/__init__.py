"""The token game's positions and notation: what its rules, engine and front ends share."""
