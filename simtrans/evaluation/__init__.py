"""Quality and latency, measured offline."""
