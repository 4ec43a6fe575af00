"""The black boxes that translate."""
