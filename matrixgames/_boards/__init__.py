"""The boards of Ur and Ludo: what their rules, solvers and front ends share."""
