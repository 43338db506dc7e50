"""Requests to the public services that a user may ask for. Nothing else in the product uses the network."""

import os
import time
from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING
from urllib.parse import quote, urlsplit

from explorer import __version__
from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, Steps

if TYPE_CHECKING:
    from requests import Response

# With this set to an address, https://HOST/PATH is fetched from ADDRESS/HOST/PATH.
MIRROR = "ALIGNMENT_EXPLORER_MIRROR"

_TIMEOUT, _LONGEST_WAIT = 30, 120  # seconds
_TRIES = 4
_BUSY = (429, 503)


def request(
    method: str, address: str, query: Mapping[str, str] | None = None, contact: str = "", title: str = ""
) -> Steps["Response"]:
    """Returns an open reply with status 200. A busy server is given the time that it asks for."""
    import requests  # It takes a tenth of the time that the window needs to open.

    host, mirror = host_of(address), os.environ.get(MIRROR)
    asked = f"{mirror.rstrip('/')}/{address.removeprefix('https://')}" if mirror else address
    plain = quote(" ".join(contact.split()), safe=" @:/;,+=?&#%")  # A header holds one line of ASCII.
    # Wikimedia's policy asks for client/version (contact) library/version.
    agent = f"alignment-explorer/{__version__} {plain and f'({plain}) '}{requests.utils.default_user_agent()}"
    own = {"User-Agent": agent}
    for attempt in range(1, _TRIES + 1):
        yield Progress(f"Asking {host}", 0.0)
        with _connected_to(host):
            reply = requests.request(method, asked, params=query, headers=own, stream=True, timeout=_TIMEOUT)
        if (status := reply.status_code) == 200:
            return reply
        reply.close()
        seconds = _seconds_to_wait(reply.headers.get("Retry-After", ""), 2.0**attempt)
        if status not in _BUSY or attempt == _TRIES or seconds > _LONGEST_WAIT:
            break
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            yield Progress(f"Waiting, as {host} asks", 1 - left / seconds)
            time.sleep(min(left, 0.1))
    if status in _BUSY:
        raise InputError(f"{host} is too busy to answer (HTTP {status}). Try again later.")
    if status == 404 and title:
        raise InputError(f"{title} was not found at {address} (HTTP 404).")
    raise InputError(f"{host} answered with an error: HTTP {status} {reply.reason}.")


def body(reply: "Response", host: str, limit: int) -> Generator[bytes, None, None]:
    size = 0
    with reply, _connected_to(host):
        for piece in reply.iter_content(1 << 15):
            if (size := size + len(piece)) > limit:
                raise InputError(f"{host} sent more than the limit of {limit // 10**6:,} MB.")
            yield piece


def host_of(address: str) -> str:
    return urlsplit(address).netloc


@contextmanager
def _connected_to(host: str) -> Iterator[None]:
    from requests.exceptions import ChunkedEncodingError, RequestException, SSLError

    try:
        yield
    except ChunkedEncodingError as error:
        raise InputError(f"The connection to {host} was cut before the end. Try again.") from error
    except SSLError as error:
        raise InputError(f"No secure connection could be made to {host}: {error}") from error
    except RequestException as error:
        raise InputError(f"{host} could not be reached. Check the network connection.") from error


def _seconds_to_wait(retry_after: str, otherwise: float) -> float:
    """The header gives either seconds or a date."""
    try:
        if retry_after.isdigit():
            return float(retry_after)
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    except ValueError:
        return otherwise
