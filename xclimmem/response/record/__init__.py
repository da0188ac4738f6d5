"""Fits to the record alone: least squares, and EEMD trends."""
