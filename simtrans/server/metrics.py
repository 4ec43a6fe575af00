"""What Prometheus reads. No label holds anything that a client chose."""

from prometheus_client import Counter, Gauge, Histogram

SESSIONS = Gauge("simtrans_sessions", "Open sessions")
ROOMS = Gauge("simtrans_rooms", "Rooms in use or with a transcript")
VIEWERS = Gauge("simtrans_viewers", "Viewers of all rooms")
QUEUED = Gauge("simtrans_queued_messages", "Messages received and not yet acknowledged")
RESUMES = Counter("simtrans_resumes", "Sessions resumed from a checkpoint")
ERRORS = Counter("simtrans_errors", "Sessions refused or ended by an error", ["code"])
ANSWER_SECONDS = Histogram(
    "simtrans_answer_seconds",
    "Time from a message's arrival to its acknowledgement; live, a message is a word",
)
LAG_WORDS = Histogram(
    "simtrans_lag_words",
    "Source words that a finished segment ran behind",
    buckets=(1, 2, 3, 4, 5, 6, 8, 12, 20, 40),
)
BATCH_SIZE = Histogram(
    "simtrans_batch_size", "Queries in one call to the translator", buckets=(1, 2, 4, 8, 16, 32, 64)
)
