"""`ChatParser`, which is called like the pipeline and has a chat model read what the local model is unsure of."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

from hf_l2i.files import check_output
from hf_l2i.hybrid_qa.document.sources import Source, read_source
from hf_l2i.portable.conventions import check_threshold

from .client import Client, Reply
from .defaults import LEAST_SIZE, SIZE, SURE, TIMEOUT, ChatError
from .exchanges import Exchange, Message
from .masking import without_figures
from .saving import save_row

_AT_ONCE = 4
_OPTIONS = ("changes", "recompute", "glossary")
_FIELDS = ("table", "text", "question", "threshold", "decimal", *_OPTIONS)

Inputs = Mapping[str, Any] | Iterable[Mapping[str, Any]] | None


class ChatParser:
    """Has a chat model write the program for a question. The figures and the arithmetic stay on this computer.

    A result has the pipeline's keys and `read_by`, which is "local" or "chat". A chat model's answer has no `score`.
    If the server needs a key, put it in the environment variable HF_L2I_LLM_KEY.

    Args:
        url: A server that speaks the OpenAI chat protocol, such as "http://localhost:11434/v1".
        model: The chat model's name on that server.
        qa: The pipeline that is asked first. Without it, the bundled model is loaded when it is first needed.
        always: Send every question, and use no local model.
        threshold: The least score at which the local model's answer stands.
        size: The most characters that a request says of the document.
        timeout: How many seconds to wait for a reply.
        save: A JSON Lines file to which each of the chat model's programs that gives an answer is added.

    Attributes:
        failures: The message of each request that has failed in a list.
    """

    # For callers that put a document's label into a question, which is sent as it is.
    without_figures = staticmethod(without_figures)

    def __init__(
        self,
        url: str,
        model: str,
        *,
        qa: Callable[..., Any] | None = None,
        always: bool = False,
        threshold: float = SURE,
        size: int = SIZE,
        timeout: float = TIMEOUT,
        save: str | Path | None = None,
    ) -> None:
        self._client = Client(url, model, timeout)
        self._qa, self._always, self._threshold = qa, always, check_threshold(threshold)
        self._size, self._save = check_size(size), None if save is None else Path(save)
        if self._save:
            check_output(self._save)
        self.failures: list[str] = []

    def __call__(self, inputs: Inputs = None, **fields: Any) -> Any:
        """Takes and gives what the pipeline does.

        A failed request raises `OSError` for one question. In a list, its result has no answer, and an `error`.
        """
        requests, is_single = listed_requests(inputs, fields)
        exchanges = exchanges_for(requests, self._size)
        self._ask_locally(requests, exchanges)
        failures = self._ask_chat([exchange for exchange in exchanges if exchange.result is None])
        if is_single and failures:
            raise failures[0]
        self.failures += map(str, failures)
        return exchanges[0].result if is_single else [exchange.result for exchange in exchanges]

    def request(self, **fields: Any) -> list[Message]:
        """The messages that a question would be sent as. Nothing is sent."""
        return exchanges_for([fields], self._size)[0].messages()

    def local_pipeline(self) -> Any:
        """Loaded at the first call. None if the chat model is asked everything."""
        if self._always:
            return None
        if self._qa is None:
            self._qa = self._load()
        return self._qa

    def _load(self) -> Callable[..., Any]:
        from hf_l2i.loading import pipeline

        return pipeline("hypothetical-qa")

    def _ask_locally(self, requests: Sequence[Mapping[str, Any]], exchanges: Sequence[Exchange]) -> None:
        qa, own = self.local_pipeline(), []
        if qa is None:
            return
        for request, exchange in zip(requests, exchanges, strict=True):
            threshold = self._threshold if request.get("threshold") is None else check_threshold(request["threshold"])
            own.append({"table": exchange.source, "question": exchange.as_asked, "threshold": threshold})
            own[-1] |= exchange.options
        for exchange, result in zip(exchanges, _local_results(qa, own), strict=True):
            if result and result["answer"] is not None:
                result["read_by"] = "local"
                exchange.result = result

    def _ask_chat(self, waiting: Sequence[Exchange]) -> list[ChatError]:
        failures: list[ChatError] = []
        lasting: list[ChatError] = []

        def send(messages: list[Message]) -> Reply | ChatError:
            try:
                return lasting[0] if lasting else self._client.complete(messages)
            except ChatError as error:
                if error.is_lasting:
                    lasting.append(error)
                return error

        while waiting:
            requests = [exchange.messages() for exchange in waiting]
            # Only the requests run in threads. Unlike an executor's, these do not hold up Ctrl+C.
            with ThreadPool(min(_AT_ONCE, len(waiting))) as pool:
                for exchange, reply in zip(waiting, pool.imap(send, requests), strict=True):
                    if isinstance(reply, ChatError):
                        exchange.decline(str(reply), error=str(reply))
                        failures.append(reply)
                    else:
                        exchange.take(*reply)
                    if self._save:
                        save_row(self._save, exchange)
            waiting = [exchange for exchange in waiting if exchange.result is None]
        return failures


def check_size(size: int) -> int:
    if not isinstance(size, int) or size < LEAST_SIZE:
        raise ValueError(f"The size of a request must be a whole number of characters, at least {LEAST_SIZE:,}.")
    return size


def listed_requests(inputs: Inputs, fields: Mapping[str, Any]) -> tuple[list[dict[str, Any]], bool]:
    """Each request with the keywords that go with all, and whether there was only one, outside a list."""
    if isinstance(inputs, str):
        raise TypeError("Give the question by keyword, as in chat(table=rows, question=...).")
    if inputs is None or isinstance(inputs, Mapping):
        return [{**fields, **(inputs or {})}], True
    requests = list(inputs)
    if not all(isinstance(request, Mapping) for request in requests):
        raise TypeError("Each input must be a dict with a table and a question; give a lone table as table=.")
    return [{**fields, **request} for request in requests], False


def exchanges_for(requests: Sequence[Mapping[str, Any]], size: int) -> list[Exchange]:
    """All are checked before any is sent, and a table is read once for all its questions."""
    sources: dict[tuple[int, int, str], Source] = {}
    exchanges = []
    for request in requests:
        if unknown := sorted(set(request) - set(_FIELDS)):
            raise TypeError(f"Unknown argument {unknown[0]!r}; a chat parser takes {', '.join(_FIELDS)}.")
        if missing := sorted({"table", "question"} - set(request)):
            raise TypeError(f"A chat parser needs a {missing[0]}.")
        key = id(request["table"]), id(request.get("text")), str(request.get("decimal"))
        if key not in sources:
            sources[key] = read_source(request["table"], request.get("text"), request.get("decimal"))
        options = {name: request[name] for name in _OPTIONS if name in request}
        exchanges.append(Exchange(sources[key], request["question"], options, size))
    return exchanges


def _local_results(qa: Callable[..., Any], requests: list[dict[str, Any]]) -> list[Any]:
    """None for a question that the local model refuses, such as one that is too long for it."""
    try:
        return qa(requests)
    except ValueError:
        if len(requests) <= 1:
            return [None] * len(requests)
    half = len(requests) // 2
    return _local_results(qa, requests[:half]) + _local_results(qa, requests[half:])
