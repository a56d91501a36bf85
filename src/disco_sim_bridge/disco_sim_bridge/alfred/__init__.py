"""ALFRED: its files, rules, goals and rooms."""
