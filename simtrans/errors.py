"""The one exception that users are meant to see."""


class SimtransError(Exception):
    """A fault that the caller can mend. `code` is the protocol's error code."""

    def __init__(self, message: str, code: str = "invalid_argument") -> None:
        super().__init__(message)
        self.code = code
