"""Fits under a prior: its terms, its update, its learning, and the priors that are shipped."""
