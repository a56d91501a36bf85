"""Vocabulary, geometry, records and their message conversions."""

__version__ = "0.1.0"
