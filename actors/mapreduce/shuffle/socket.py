"""The real HTTP under the shuffle: one loopback listener for all nodes, and its client."""

import hmac
import os
import secrets
import zlib
from collections.abc import Sequence
from http import HTTPStatus
from typing import BinaryIO, NamedTuple

# It is slow to import, and a run of sleep jobs never needs it.
lazy from aiohttp import ClientSession, ClientTimeout, web

from actors.mapreduce.execution.contract import Segment
from actors.runtime.units import MB

SIGNATURE_HEADER = "UrlHash"
CHUNK = MB


class _Voucher(NamedTuple):
    secret: bytes
    path: str
    segment: Segment


def _sign(secret: bytes, url: str) -> str:
    return hmac.digest(secret, url.encode(), "sha256").hex()


class ShuffleSocket:
    """Serves only what a mapper has issued a ticket for, so it reads no actor's state."""

    def __init__(self) -> None:
        self.url = ""
        self._vouchers: dict[str, _Voucher] = {}
        self._runner: web.ServerRunner | None = None
        self._session: ClientSession | None = None

    def issue(self, secret: bytes, path: str, segment: Segment) -> str:
        ticket = secrets.token_hex(12)
        self._vouchers[ticket] = _Voucher(secret, path, segment)
        return ticket

    async def get(
        self, secret: bytes, wanted: Sequence[tuple[str, int]], into: BinaryIO
    ) -> list[int] | None:
        """Redeem (ticket, size) pairs in one GET.

        Returns the checksum of each as received, or `None` if one of the files has vanished.
        """
        session = self._session or await self.open()
        url = "/mapOutput?map=" + ",".join(ticket for ticket, _ in wanted)
        checksums = []
        headers = {SIGNATURE_HEADER: _sign(secret, url)}
        async with session.get(url, headers=headers) as response:
            if response.status == HTTPStatus.GONE:
                return None
            response.raise_for_status()
            for _, left in wanted:
                checksum = 0
                while left:
                    chunk = await response.content.read(min(left, CHUNK))
                    if not chunk:
                        raise ConnectionError("the shuffle's response ended early")
                    checksum = zlib.crc32(chunk, checksum)
                    into.write(chunk)
                    left -= len(chunk)
                checksums.append(checksum)
        return checksums

    async def open(self) -> ClientSession:
        self._runner = web.ServerRunner(web.Server(self._serve, access_log=None))
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self._session = ClientSession(self.url, timeout=ClientTimeout(), read_bufsize=CHUNK)
        return self._session

    async def close(self) -> None:
        if self._session is not None:
            await self._session.close()
        if self._runner is not None:
            await self._runner.cleanup()

    async def _serve(self, request: web.BaseRequest) -> web.StreamResponse:
        tickets = dict.fromkeys(request.query.get("map", "").split(","))
        if not all(ticket in self._vouchers for ticket in tickets):
            raise web.HTTPNotFound
        signature = request.headers.get(SIGNATURE_HEADER, "").encode(errors="replace")
        for secret in {self._vouchers[ticket].secret for ticket in tickets}:
            if not hmac.compare_digest(signature, _sign(secret, request.raw_path).encode()):
                raise web.HTTPUnauthorized
        vouchers = [self._vouchers.pop(ticket) for ticket in tickets]
        if not all(os.access(voucher.path, os.F_OK) for voucher in vouchers):
            raise web.HTTPGone
        response = web.StreamResponse()
        response.content_length = sum(voucher.segment.size for voucher in vouchers)
        await response.prepare(request)
        buffer = b""
        for _, path, segment in vouchers:
            descriptor = os.open(path, os.O_RDONLY)
            try:
                end = segment.offset + segment.size
                for offset in range(segment.offset, end, CHUNK):
                    buffer += os.pread(descriptor, min(CHUNK, end - offset), offset)
                    if len(buffer) >= CHUNK // 16:
                        await response.write(buffer)
                        buffer = b""
            finally:
                os.close(descriptor)
        await response.write_eof(buffer)
        return response
