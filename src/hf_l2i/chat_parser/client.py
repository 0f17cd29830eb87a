"""Speaks the OpenAI chat protocol to the user's server, and puts each fault into a sentence."""

import math
import os
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import sleep
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from hf_l2i import __version__

from .defaults import KEY_VARIABLE, ChatError

_MOST_WAITS, _LONGEST_WAIT, _LONGEST_DETAIL = 3, 60, 200


class Reply(NamedTuple):
    text: str
    is_cut_off: bool


class Client:
    def __init__(self, url: str, model: str, timeout: float) -> None:
        self._url, self._server = _endpoint(url)
        if not isinstance(model, str) or not model.strip():
            raise ValueError("The chat model needs its name, as its server knows it.")
        if not 0 < timeout < math.inf:
            raise ValueError("The chat model's time-out must be a positive number of seconds.")
        self._model, self._timeout = model, timeout
        self._temperature: float | None = 0

    def complete(self, messages: list[dict[str, str]]) -> Reply:
        """Raises `ChatError`, which never carries a library's error, since that holds the request and its key."""
        from huggingface_hub.errors import HfHubHTTPError

        waits = 0
        while True:
            temperature = self._temperature
            try:
                return self._post(messages, temperature)
            except HfHubHTTPError as error:
                response = error.response
            status, detail = response.status_code, _detail(response)
            # Some reasoning models take only their own temperature.
            if status == 400 and "temperature" in detail and temperature is not None:
                self._temperature = None
                continue
            if status not in (429, 503):
                raise self._refusal(status, detail)
            wait = _retry_after(response.headers.get("Retry-After", ""), default=2**waits)
            if waits == _MOST_WAITS or wait > _LONGEST_WAIT:
                advice = f"try again in {math.ceil(wait)} seconds" if wait > _LONGEST_WAIT else "try again later"
                message = f"{self._server} is busy or past its rate limit (HTTP {status}); {advice}."
                raise ChatError(message, is_lasting=wait > _LONGEST_WAIT)
            sleep(wait)
            waits += 1

    def _post(self, messages: Any, temperature: float | None) -> Reply:
        from huggingface_hub import InferenceClient
        from huggingface_hub.errors import HfHubHTTPError, InferenceTimeoutError, OfflineModeIsEnabled
        from huggingface_hub.utils import httpx

        key = _key()
        # Given no key, the client would send the user's Hugging Face token. A header of None is left out.
        headers: Any = {"authorization": f"Bearer {key}" if key else None, "user-agent": f"hf-l2i/{__version__}"}
        client = InferenceClient(base_url=self._url, api_key="unused", headers=headers, timeout=self._timeout)
        try:
            choice = client.chat_completion(messages, model=self._model, temperature=temperature).choices[0]
            if isinstance(text := choice.message.content or "", str):
                return Reply(_without_key(text), choice.finish_reason in ("length", "content_filter"))
            raise TypeError
        except HfHubHTTPError:
            raise
        except InferenceTimeoutError:
            failure = ChatError(f"{self._server} did not answer within the time-out of {self._timeout:g} seconds.")
        except OfflineModeIsEnabled:
            failure = ChatError("HF_HUB_OFFLINE also stops requests to a chat model; unset it.", is_lasting=True)
        except (httpx.ConnectError, httpx.InvalidURL) as error:
            failure = ChatError(f"{self._server} could not be reached ({error}); check the URL.", is_lasting=True)
        except httpx.HTTPError as error:
            failure = ChatError(f"{self._server} broke off the request ({type(error).__name__}).")
        except (ValueError, TypeError, AttributeError, LookupError):
            failure = ChatError(f"{self._server} did not reply with a chat completion; check the URL.")
        raise failure

    def _refusal(self, status: int, detail: str) -> ChatError:
        if status in (401, 403):
            problem = f"refused the key in {KEY_VARIABLE}" if _key() else f"needs a key; put it in {KEY_VARIABLE}"
            return ChatError(f"{self._server} {problem} (HTTP {status}).", is_lasting=True)
        advice = ""
        if status == 404:
            advice = "; check the URL and the model's name"
        elif status == 413 or "context" in detail.lower():
            advice = "; a smaller --llm-size (size= in Python) makes the request shorter"
        said = f' "{detail}"' if detail else ""
        return ChatError(f"{self._server} answered HTTP {status}{said}{advice}.", is_lasting=status == 404)


def _endpoint(url: str) -> tuple[str, str]:
    """The URL to post to, and the server's name for messages, which leaves out any secret in the path or query."""
    # The client would take anything else for the name of a model on the Hub, and send the request there.
    with suppress(ValueError):
        if isinstance(url, str) and url.startswith(("http://", "https://")):
            parts = urlsplit(url)
            if parts.hostname and parts.port != 0 and "@" not in parts.netloc:
                path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
                return parts._replace(path=f"{path}/chat/completions").geturl(), f"The chat server at {parts.netloc}"
    raise ValueError(f"The chat model's URL must be like http://localhost:11434/v1, with any key in {KEY_VARIABLE}.")


def _key() -> str:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise ChatError(f"The key in {KEY_VARIABLE} has characters that no key has.", is_lasting=True)
    return key


def _without_key(text: str) -> str:
    """A server may echo the key. One of a few letters, such as "x", is no secret, and may be in any program."""
    return text.replace(key, "[key]") if len(key := _key()) >= 8 else text


def _detail(response: Any) -> str:
    """The server's own words on an error."""
    with suppress(Exception):
        body = response.json()
        said = body.get("error") or body.get("detail") or body.get("message") or ""
        words = _without_key(str(said.get("message", "") if isinstance(said, dict) else said))
        return " ".join(words.split())[:_LONGEST_DETAIL]
    return ""


def _retry_after(header: str, default: float) -> float:
    """In seconds. The header has either those or a date."""
    with suppress(ValueError):
        if math.isfinite(seconds := float(header)):
            return max(0, seconds)
    with suppress(ValueError, TypeError):
        return max(0, (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds())
    return default
