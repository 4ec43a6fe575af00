"""simtrans relay"""

import logging
import os
import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from simtrans.cli.options import Commands
from simtrans.cli.pipes import draining
from simtrans.errors import SimtransError
from simtrans.integrations.batches import batch, pieces_of
from simtrans.rooms import Caption, follow
from simtrans.textfiles import read_chunks

URL_VARIABLE = "SIMTRANS_CAPTION_URL"


def register(commands: Commands) -> None:
    parser = commands.add_parser("relay", help="send a pipe's or a room's captions to a meeting")
    add = parser.add_argument
    add("meeting", choices=["zoom", "teams"])
    add("--url", help=f"the meeting's caption URL; safer in ${URL_VARIABLE}, the default")
    add("--room", metavar="LINK", help="a room's link (default: text from standard input)")
    add("--ca-file", type=Path, metavar="FILE", help="trust this authority for the room's server")
    add("--language", default="en-US", help="of the captions (default: en-US)")
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    from simtrans.integrations.meetings import Teams, Zoom

    if not (url := arguments.url or os.environ.get(URL_VARIABLE)):
        raise SimtransError(f"put the meeting's caption URL in {URL_VARIABLE}")
    # It logs each request's URL.
    logging.getLogger("httpx2").setLevel(logging.WARNING)
    kind = Zoom if arguments.meeting == "zoom" else Teams
    with kind(url, arguments.language) as meeting, ExitStack() as stack:
        pieces: Iterable[Caption]
        if arguments.room:
            pieces = stack.enter_context(follow(arguments.room, ca_file=arguments.ca_file))
            print(f"simtrans: following the room for {meeting.name}", file=sys.stderr)
        else:
            stack.enter_context(draining(None))
            pieces = pieces_of(read_chunks(None))
        captions = batch(pieces, meeting.characters, meeting.patience)
        if lost := sum(not meeting.show(caption) for caption in captions):
            raise SimtransError(f"{meeting.name} did not take {lost} of the captions")
