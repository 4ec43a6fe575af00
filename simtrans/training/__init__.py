"""Builds the files in models/."""
