"""Reads and shares other libraries' arrays."""
