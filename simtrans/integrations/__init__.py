"""Conferencing tools. A module that needs such a tool's package is imported by its own name."""
