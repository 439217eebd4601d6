"""Python's built-in types and functions, written in Python to be compiled along with the rules.

This code never runs in the interpreter. Raising in it is a fault, with the message as its reason.
"""
