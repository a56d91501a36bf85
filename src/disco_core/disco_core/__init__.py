"""Vocabulary, geometry, records and their message conversions."""
