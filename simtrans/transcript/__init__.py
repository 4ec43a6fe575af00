"""From what a recogniser sends to segments of stable words."""
