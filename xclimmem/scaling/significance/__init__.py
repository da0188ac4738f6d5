"""Tests that allow for memory."""
