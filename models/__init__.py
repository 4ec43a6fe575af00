"""Trained files, one folder for each source language."""
