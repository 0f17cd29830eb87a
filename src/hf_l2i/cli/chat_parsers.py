"""The chat parsers that the `--llm` flags ask for."""

import argparse
import json
from collections.abc import Callable
from typing import Any

from hf_l2i.chat_parser.defaults import SIZE, SURE, TIMEOUT
from hf_l2i.chat_parser.parser import ChatParser, Inputs, check_size, exchanges_for, listed_requests
from hf_l2i.hybrid_qa.answering.display import printable
from hf_l2i.hybrid_qa.answering.results import no_answer

from .libraries import start_transformers


class FlaggedParser(ChatParser):
    """Its local model is that of --model and --backend."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        threshold, timeout = getattr(arguments, "threshold", None), arguments.llm_timeout
        super().__init__(
            arguments.llm,
            arguments.llm_model,
            always=bool(arguments.llm_always),
            threshold=SURE if threshold is None else threshold,
            size=_size(arguments),
            timeout=TIMEOUT if timeout is None else timeout,
            save=arguments.llm_save,
        )
        self._model, self._backend = arguments.model, arguments.backend

    def _load(self) -> Callable[..., Any]:
        start_transformers()
        from hf_l2i.loading import pipeline

        return pipeline("hypothetical-qa", self._model, backend=self._backend)


class Preview(ChatParser):
    """Prints each request in place of sending it, and so needs no server."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self._size, self._as_json = check_size(_size(arguments)), getattr(arguments, "json", False)
        self._always, self._is_first, self.failures = True, True, []

    def __call__(self, inputs: Inputs = None, **fields: Any) -> Any:
        requests, is_single = listed_requests(inputs, fields)
        for exchange in exchanges_for(requests, self._size):
            messages = exchange.messages()
            if self._as_json:
                print(json.dumps({"messages": messages}))
                continue
            # The system message is the same for all.
            for message in messages if self._is_first else messages[1:]:
                print(f"===== {message['role']} =====", *map(printable, message["content"].split("\n")), sep="\n")
            self._is_first = False
        results = [no_answer(["Nothing was sent, because of --llm-show."]) for _ in requests]
        return results[0] if is_single else results


def _size(arguments: argparse.Namespace) -> int:
    return SIZE if arguments.llm_size is None else arguments.llm_size
