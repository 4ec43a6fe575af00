"""The server's log. An exception's text may quote a transcript or a key, so it is left out."""

import logging
from traceback import format_tb
from typing import Any

from pythonjsonlogger.json import JsonFormatter


class _TextFormatter(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        kind, _error, traceback = ei
        return "".join([*format_tb(traceback), kind.__name__])


class _JsonFormatter(_TextFormatter, JsonFormatter):
    pass


def configure_logs(form: str) -> None:
    handler = logging.StreamHandler()
    if form == "json":
        names = {"levelname": "level", "name": "logger"}
        fields = "%(levelname)s %(name)s %(message)s"
        handler.setFormatter(_JsonFormatter(fields, rename_fields=names, timestamp=True))
        logging.getLogger("simtrans").setLevel(logging.INFO)
    else:
        handler.setFormatter(_TextFormatter("simtrans: %(message)s"))
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(True)
    # It would log each malformed form that anybody sends.
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)
