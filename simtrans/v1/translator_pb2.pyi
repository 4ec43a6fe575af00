from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ClientMessage(_message.Message):
    __slots__ = ("start", "words", "hypothesis", "flush", "end", "adjust")
    START_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    HYPOTHESIS_FIELD_NUMBER: _ClassVar[int]
    FLUSH_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    ADJUST_FIELD_NUMBER: _ClassVar[int]
    start: Start
    words: Words
    hypothesis: Hypothesis
    flush: Flush
    end: End
    adjust: Adjust
    def __init__(self, start: _Optional[_Union[Start, _Mapping]] = ..., words: _Optional[_Union[Words, _Mapping]] = ..., hypothesis: _Optional[_Union[Hypothesis, _Mapping]] = ..., flush: _Optional[_Union[Flush, _Mapping]] = ..., end: _Optional[_Union[End, _Mapping]] = ..., adjust: _Optional[_Union[Adjust, _Mapping]] = ...) -> None: ...

class Start(_message.Message):
    __slots__ = ("source", "target", "policy", "lag", "tentative", "explain", "glossary", "resumable", "resume", "speaker")
    class GlossaryEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    LAG_FIELD_NUMBER: _ClassVar[int]
    TENTATIVE_FIELD_NUMBER: _ClassVar[int]
    EXPLAIN_FIELD_NUMBER: _ClassVar[int]
    GLOSSARY_FIELD_NUMBER: _ClassVar[int]
    RESUMABLE_FIELD_NUMBER: _ClassVar[int]
    RESUME_FIELD_NUMBER: _ClassVar[int]
    SPEAKER_FIELD_NUMBER: _ClassVar[int]
    source: str
    target: str
    policy: str
    lag: float
    tentative: bool
    explain: bool
    glossary: _containers.ScalarMap[str, str]
    resumable: bool
    resume: str
    speaker: str
    def __init__(self, source: _Optional[str] = ..., target: _Optional[str] = ..., policy: _Optional[str] = ..., lag: _Optional[float] = ..., tentative: bool = ..., explain: bool = ..., glossary: _Optional[_Mapping[str, str]] = ..., resumable: bool = ..., resume: _Optional[str] = ..., speaker: _Optional[str] = ...) -> None: ...

class Words(_message.Message):
    __slots__ = ("text", "start_time", "end_time")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    START_TIME_FIELD_NUMBER: _ClassVar[int]
    END_TIME_FIELD_NUMBER: _ClassVar[int]
    text: str
    start_time: float
    end_time: float
    def __init__(self, text: _Optional[str] = ..., start_time: _Optional[float] = ..., end_time: _Optional[float] = ...) -> None: ...

class Hypothesis(_message.Message):
    __slots__ = ("text", "final", "id", "start_time", "end_time")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    FINAL_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    START_TIME_FIELD_NUMBER: _ClassVar[int]
    END_TIME_FIELD_NUMBER: _ClassVar[int]
    text: str
    final: bool
    id: str
    start_time: float
    end_time: float
    def __init__(self, text: _Optional[str] = ..., final: bool = ..., id: _Optional[str] = ..., start_time: _Optional[float] = ..., end_time: _Optional[float] = ...) -> None: ...

class Flush(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class End(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Adjust(_message.Message):
    __slots__ = ("lag",)
    LAG_FIELD_NUMBER: _ClassVar[int]
    lag: float
    def __init__(self, lag: _Optional[float] = ...) -> None: ...

class ServerMessage(_message.Message):
    __slots__ = ("ready", "update", "error", "done")
    READY_FIELD_NUMBER: _ClassVar[int]
    UPDATE_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    ready: Ready
    update: Update
    error: Error
    done: Done
    def __init__(self, ready: _Optional[_Union[Ready, _Mapping]] = ..., update: _Optional[_Union[Update, _Mapping]] = ..., error: _Optional[_Union[Error, _Mapping]] = ..., done: _Optional[_Union[Done, _Mapping]] = ...) -> None: ...

class Ready(_message.Message):
    __slots__ = ("session", "translator", "policy", "lag", "received", "checkpoint", "source", "target")
    SESSION_FIELD_NUMBER: _ClassVar[int]
    TRANSLATOR_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    LAG_FIELD_NUMBER: _ClassVar[int]
    RECEIVED_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    session: str
    translator: str
    policy: str
    lag: float
    received: int
    checkpoint: str
    source: str
    target: str
    def __init__(self, session: _Optional[str] = ..., translator: _Optional[str] = ..., policy: _Optional[str] = ..., lag: _Optional[float] = ..., received: _Optional[int] = ..., checkpoint: _Optional[str] = ..., source: _Optional[str] = ..., target: _Optional[str] = ...) -> None: ...

class Update(_message.Message):
    __slots__ = ("ack", "text", "segment_end", "tentative", "start_time", "end_time", "explanation", "checkpoint")
    ACK_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    SEGMENT_END_FIELD_NUMBER: _ClassVar[int]
    TENTATIVE_FIELD_NUMBER: _ClassVar[int]
    START_TIME_FIELD_NUMBER: _ClassVar[int]
    END_TIME_FIELD_NUMBER: _ClassVar[int]
    EXPLANATION_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    ack: int
    text: str
    segment_end: bool
    tentative: str
    start_time: float
    end_time: float
    explanation: Explanation
    checkpoint: str
    def __init__(self, ack: _Optional[int] = ..., text: _Optional[str] = ..., segment_end: bool = ..., tentative: _Optional[str] = ..., start_time: _Optional[float] = ..., end_time: _Optional[float] = ..., explanation: _Optional[_Union[Explanation, _Mapping]] = ..., checkpoint: _Optional[str] = ...) -> None: ...

class Explanation(_message.Message):
    __slots__ = ("read", "next_word", "verb", "verb_pending", "steps")
    READ_FIELD_NUMBER: _ClassVar[int]
    NEXT_WORD_FIELD_NUMBER: _ClassVar[int]
    VERB_FIELD_NUMBER: _ClassVar[int]
    VERB_PENDING_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    read: _containers.RepeatedScalarFieldContainer[str]
    next_word: str
    verb: str
    verb_pending: float
    steps: _containers.RepeatedCompositeFieldContainer[Step]
    def __init__(self, read: _Optional[_Iterable[str]] = ..., next_word: _Optional[str] = ..., verb: _Optional[str] = ..., verb_pending: _Optional[float] = ..., steps: _Optional[_Iterable[_Union[Step, _Mapping]]] = ...) -> None: ...

class Step(_message.Message):
    __slots__ = ("action", "token")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    action: str
    token: str
    def __init__(self, action: _Optional[str] = ..., token: _Optional[str] = ...) -> None: ...

class Error(_message.Message):
    __slots__ = ("code", "message")
    CODE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    code: str
    message: str
    def __init__(self, code: _Optional[str] = ..., message: _Optional[str] = ...) -> None: ...

class Done(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ViewerMessage(_message.Message):
    __slots__ = ("joined", "line", "error", "cursor")
    JOINED_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    joined: Joined
    line: Line
    error: Error
    cursor: str
    def __init__(self, joined: _Optional[_Union[Joined, _Mapping]] = ..., line: _Optional[_Union[Line, _Mapping]] = ..., error: _Optional[_Union[Error, _Mapping]] = ..., cursor: _Optional[str] = ...) -> None: ...

class Joined(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Line(_message.Message):
    __slots__ = ("id", "speaker", "text", "tentative", "final", "time")
    ID_FIELD_NUMBER: _ClassVar[int]
    SPEAKER_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TENTATIVE_FIELD_NUMBER: _ClassVar[int]
    FINAL_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    id: str
    speaker: str
    text: str
    tentative: str
    final: bool
    time: float
    def __init__(self, id: _Optional[str] = ..., speaker: _Optional[str] = ..., text: _Optional[str] = ..., tentative: _Optional[str] = ..., final: bool = ..., time: _Optional[float] = ...) -> None: ...
