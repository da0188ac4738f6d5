"""Estimators of α, and what they share."""
