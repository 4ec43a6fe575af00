"""Guesses at how a sentence goes on."""
