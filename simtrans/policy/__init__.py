"""When to wait, commit or predict."""
