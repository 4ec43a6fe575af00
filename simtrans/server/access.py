"""Who may do what. Everything is signed rather than stored, so it holds on every replica."""

from hashlib import blake2s, scrypt, sha256
from hmac import compare_digest
from secrets import token_hex
from time import time

from itsdangerous import BadSignature, Signer

from simtrans.errors import SimtransError

ROOM_ID_BYTES = 12


class Access:
    """A viewer's key is `ROOM.SIGNATURE`. A speaker's adds the secret of which ROOM is the hash."""

    def __init__(self, token: str) -> None:
        self._token = _to_bytes(token)
        # Stretched, so that a viewer cannot cheaply try tokens against the signature of a link.
        secret = scrypt(self._token, salt=b"simtrans", n=1 << 14, r=8, p=1)
        self._rooms = Signer(secret, "room/1", digest_method=sha256)
        self._short_tokens = Signer(secret, "token/1", digest_method=sha256)

    def check_owner(self, token: str) -> None:
        if not self._is_owner(token):
            raise SimtransError("this needs the server's own token", "unauthenticated")

    def check_user(self, token: str) -> None:
        if self._is_owner(token):
            return
        expiry = _verify(self._short_tokens, token, "the token is missing or wrong")
        if int(expiry) < time():
            raise SimtransError("the token has expired", "unauthenticated")

    def issue_token(self, expiry: int) -> str:
        return self._short_tokens.sign(str(expiry)).decode()

    def issue_room(self) -> tuple[str, str]:
        """Give the speakers' key and the viewers'."""
        secret = token_hex(16)
        viewer_key = self._rooms.sign(_room_of(secret)).decode()
        return f"{viewer_key}.{secret}", viewer_key

    def room_to_view(self, key: str) -> str:
        viewer_key = ".".join(key.split(".")[:2])
        return _verify(self._rooms, viewer_key, "the room's link is not valid on this server")

    def room_to_speak_in(self, key: str) -> str:
        room = self.room_to_view(key)
        if _room_of(key.split(".", 2)[-1]) != room:
            raise SimtransError("this link only shows the room; ask for a speaker's", "forbidden")
        return room

    def _is_owner(self, token: str) -> bool:
        return not self._token or compare_digest(_to_bytes(token), self._token)


def _verify(signer: Signer, signed: str, complaint: str) -> str:
    try:
        return signer.unsign(_to_bytes(signed)).decode()
    except BadSignature:
        raise SimtransError(complaint, "unauthenticated") from None


def _room_of(secret: str) -> str:
    return blake2s(_to_bytes(secret), digest_size=ROOM_ID_BYTES).hexdigest()


def _to_bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def bearer_token(authorization: str) -> str:
    scheme, _, token = authorization.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""
