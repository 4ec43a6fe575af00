"""simtrans translate"""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from simtrans import formats
from simtrans.cli.options import (
    Commands,
    add_model_options,
    add_server_option,
    check_server_option,
    load_interpreter,
)
from simtrans.cli.pipes import draining, is_live
from simtrans.client import connect
from simtrans.errors import SimtransError
from simtrans.formats.output import write_json_lines, write_text
from simtrans.formats.plain import WORD_PATIENCE_SECONDS, Lines, text_messages
from simtrans.formats.reader import Reader
from simtrans.formats.recognisers import Protocol
from simtrans.formats.replay import in_real_time
from simtrans.messages import POLICIES, Message, Options, Settings, Update
from simtrans.stream import MAX_UNANSWERED, Stream
from simtrans.textfiles import open_output, read_chunks, read_lines

SUBTITLES = {"srt": formats.write_srt, "vtt": formats.write_vtt}
READERS: dict[str, Callable[[], Reader]] = {
    "vosk": formats.Vosk,
    "deepgram": formats.Deepgram,
    "aws": formats.Aws,
    "whisper-streaming": formats.WhisperStreaming,
    "web-speech": formats.WebSpeech,
    "simtrans": Protocol,
}


def register(commands: Commands) -> None:
    parser = commands.add_parser("translate", help="translate text, subtitles or a recogniser")
    add = parser.add_argument
    add("file", nargs="?", type=Path, help="default: standard input")
    add("--policy", choices=POLICIES, default="learned")
    add("--lag", type=float, metavar="N", help="source words to run behind")
    add(
        "--input-format",
        type=lambda name: name.lower().replace("_", "-"),
        choices=["text", *SUBTITLES, *READERS],
        help="default: srt or vtt by the file's name, else text",
    )
    add("--output", type=Path, metavar="FILE", help="default: standard output")
    add(
        "--output-format",
        choices=["text", *SUBTITLES, "jsonl"],
        help="default: by the name of --output, else text",
    )
    add("--overwrite", action="store_true", help="replace an existing --output")
    add("--realtime", action="store_true", help="replay timed input at its own pace")
    add("--glossary", type=Path, metavar="FILE", help="terms and their fixed translations")
    add("--tentative", action="store_true", help="also show the guess at the rest")
    add_server_option(parser)
    add("--speaker", default="", metavar="NAME", help="with a room's link as --server")
    add("--ca-file", type=Path, metavar="FILE", help="trust this authority for --server")
    add_model_options(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    # Faults in the arguments and in subtitles are told before the model loads.
    source = arguments.input_format or _format_of(arguments.file, SUBTITLES)
    target = arguments.output_format or _format_of(arguments.output, [*SUBTITLES, "jsonl"])
    glossary = formats.read_glossary(arguments.glossary) if arguments.glossary else {}
    options = Options(
        source=arguments.source_language,
        target=arguments.target_language,
        tentative=arguments.tentative,
        glossary=glossary,
    )
    Settings(policy=arguments.policy, lag=arguments.lag, **options)
    _check(arguments, source, target)
    live = arguments.realtime or (source not in SUBTITLES and is_live(arguments.file))
    messages = _read(arguments.file, source, live)
    messages = in_real_time(messages) if arguments.realtime else messages
    lines = Lines() if source == target == "text" else None
    messages = lines.note(messages) if lines else messages
    with (
        _open_stream(arguments, options) as stream,
        open_output(arguments.output) as output,
        draining(arguments.file),
    ):
        # Text goes one word at a time, so that a file gives the same through a pipe.
        ahead = 1 if source == "text" else MAX_UNANSWERED
        updates = stream.feed(messages, ahead) if live else stream.answer_all(messages)
        updates = lines.as_segments(updates) if lines else updates
        for text in _write(updates, target, output.isatty()):
            print(text, end="", file=output, flush=True)


def _check(arguments: Namespace, source: str, target: str) -> None:
    check_server_option(arguments)
    if arguments.file:
        arguments.file.stat()
    if arguments.realtime and source in ("text", "web-speech"):
        raise SimtransError(f"--realtime needs input with times, and {source} has none")
    if arguments.tentative and target in SUBTITLES:
        raise SimtransError("subtitles cannot hold --tentative text; write text or jsonl")
    if arguments.output and arguments.output.is_file():
        if arguments.file and arguments.output.samefile(arguments.file):
            raise SimtransError("--output is the input file; choose another name")
        if not arguments.overwrite:
            raise SimtransError(f"{arguments.output} exists; add --overwrite to replace it")


def _format_of(path: Path | None, known: Iterable[str]) -> str:
    name = path.name.lower().removesuffix(".gz") if path else ""
    return next((kind for kind in known if name.endswith(f".{kind}")), "text")


def _read(path: Path | None, source: str, live: bool) -> Iterable[Message]:
    if source in SUBTITLES:
        return formats.cue_messages(formats.read_subtitles(read_lines(path)))
    if source in READERS:
        return READERS[source]().read_all(read_lines(path))
    if live:
        return text_messages(read_chunks(path, WORD_PATIENCE_SECONDS))
    return text_messages(line + "\n" for line in read_lines(path))


def _write(updates: Iterable[Update], target: str, terminal: bool) -> Iterator[str]:
    if target in SUBTITLES:
        return SUBTITLES[target](formats.make_cues(updates))
    if target == "jsonl":
        return write_json_lines(updates)
    return write_text(updates if terminal else _telling_guesses(updates), terminal=terminal)


def _telling_guesses(updates: Iterable[Update]) -> Iterator[Update]:
    """A file or pipe cannot take text back, so the guesses go to standard error."""
    told = ""
    for update in updates:
        if update.tentative and update.tentative != told:
            print("…", (told := update.tentative).strip(), file=sys.stderr)
        yield update


def _open_stream(arguments: Namespace, options: Options) -> Stream:
    if arguments.server:
        return connect(
            arguments.server,
            arguments.policy,
            arguments.lag,
            speaker=arguments.speaker,
            ca_file=arguments.ca_file,
            **options,
        )
    return load_interpreter(arguments).open(arguments.policy, arguments.lag, **options)
