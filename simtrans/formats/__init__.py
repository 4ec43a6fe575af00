"""Other tools' formats: recognisers' messages, subtitles and glossaries."""

from simtrans.formats.cues import Cue, cue_messages, make_cues
from simtrans.formats.glossary import read_glossary
from simtrans.formats.recognisers import Aws, Deepgram, Vosk, WhisperStreaming
from simtrans.formats.subtitles import read_subtitles, write_srt, write_vtt
from simtrans.formats.web_speech import WebSpeech

__all__ = [
    "Aws",
    "Cue",
    "Deepgram",
    "Vosk",
    "WebSpeech",
    "WhisperStreaming",
    "cue_messages",
    "make_cues",
    "read_glossary",
    "read_subtitles",
    "write_srt",
    "write_vtt",
]
