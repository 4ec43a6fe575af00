"""Making a room's links, and downloading its transcript."""

from datetime import UTC, datetime

from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from simtrans.errors import SimtransError
from simtrans.server.requests import service_of, token_of
from simtrans.v1.translator_pb2 import Line

TRANSCRIPT_FORMAT = 1


async def create_room(request: Request) -> Response:
    access = service_of(request).access
    # A link does not expire, so a short-lived token must not make one.
    access.check_owner(token_of(request))
    speaker_key, viewer_key = access.issue_room()
    base = request.base_url
    links = {
        "speaker": f"{base}?room={speaker_key}",
        "captions": f"{base}captions?room={viewer_key}",
        "overlay": f"{base}overlay?room={viewer_key}",
        "transcript": f"{base}v1/transcript?room={viewer_key}",
    }
    return JSONResponse(links, 201)


async def transcript(request: Request) -> Response:
    service = service_of(request)
    room = service.rooms.find(service.access.room_to_view(request.query_params.get("room", "")))
    form = request.query_params.get("format", "txt")
    if form not in ("txt", "json"):
        raise SimtransError("the format must be txt or json")
    headers = {"Content-Disposition": f'attachment; filename="transcript.{form}"'}
    lines, dropped = room.transcript(), room.dropped_lines
    if form == "txt":
        note = [f"({dropped} earlier lines are no longer kept)\n"] if dropped else []
        return PlainTextResponse("".join([*note, *map(_as_text, lines)]), headers=headers)
    records = [{"time": line.time, "speaker": line.speaker, "text": line.text} for line in lines]
    content = {"format": TRANSCRIPT_FORMAT, "dropped_lines": dropped, "lines": records}
    return JSONResponse(content, headers=headers)


def _as_text(line: Line) -> str:
    speaker = f"{line.speaker}: " if line.speaker else ""
    return f"[{datetime.fromtimestamp(line.time, UTC):%H:%M:%S} UTC] {speaker}{line.text}\n"
