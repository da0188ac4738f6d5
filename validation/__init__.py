"""The evidence behind the manual's figures. Run a module as ``python -m validation.hindcasts``."""
