"""The `--llm` flags, which several commands share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from hf_l2i.chat_parser.defaults import KEY_VARIABLE, SIZE, TIMEOUT
from hf_l2i.files import check_output

if TYPE_CHECKING:
    from hf_l2i.chat_parser.parser import ChatParser

_NEED_A_URL = ("model", "always", "save", "timeout", "size")


def add_chat_arguments(command: argparse.ArgumentParser, is_demo: bool = False) -> None:
    group = command.add_argument_group("chat model", f"Nothing is sent without --llm. A key goes in {KEY_VARIABLE}.")
    group.add_argument("--llm", metavar="URL", help="ask this chat server what the local model is unsure of")
    group.add_argument("--llm-model", metavar="NAME", help="the chat model's name on that server")
    group.add_argument("--llm-always", action="store_const", const=True, help="ask it everything; load no local model")
    group.add_argument("--llm-size", type=int, metavar="CHARS", help=f"the most sent of a document (default: {SIZE})")
    group.add_argument("--llm-timeout", type=float, metavar="SECONDS", help=f"for a reply (default: {TIMEOUT:g})")
    if is_demo:
        command.set_defaults(llm_show=False, llm_save=None)
        return
    group.add_argument("--llm-show", action="store_true", help="print each request, and send nothing")
    group.add_argument("--llm-save", type=Path, metavar="FILE", help="add its programs to this file, as training rows")


def chat_parser(arguments: argparse.Namespace, *files: Path | None) -> "ChatParser | None":
    """None without the flags. `files` are the command's inputs and its other outputs."""
    if arguments.llm is None and not arguments.llm_show:
        if given := [name for name in _NEED_A_URL if getattr(arguments, f"llm_{name}") is not None]:
            raise ValueError(f"--llm-{given[0]} goes with --llm URL.")
        return None
    from .chat_parsers import FlaggedParser, Preview

    if arguments.llm_show:
        return Preview(arguments)
    if arguments.llm_model is None:
        raise ValueError("--llm needs --llm-model NAME, the chat model's name on that server.")
    if save := arguments.llm_save:
        check_output(save, *filter(None, files))
        if any(save.resolve() == file.resolve() for file in filter(None, files)):
            raise ValueError("The training rows need a file of their own.")
    return FlaggedParser(arguments)


def check_requests(chat: "ChatParser | None") -> None:
    """Called once the results are written, so that a script can tell that some are missing."""
    if chat and chat.failures:
        count = len(chat.failures)
        raise OSError(f"{count} question{'s' if count > 1 else ''} got no reply. {chat.failures[0]}")
