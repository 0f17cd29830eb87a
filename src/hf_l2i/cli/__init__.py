"""The `hf-l2i` command. Each subcommand imports the heavy libraries only after its checks."""

import io
import logging
import os
import sys
from collections.abc import Sequence

from hf_l2i.files import is_disk_full
from hf_l2i.hybrid_qa.answering.display import printable

from .arguments import parser

_BAD_INPUT, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal may lack the user's characters.
    logger = logging.getLogger("hf_l2i")
    logger.handlers = [logging.StreamHandler(sys.stderr)]
    logger.setLevel(logging.INFO)
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except Exception as error:
        if is_disk_full(error):
            message = "The disk is full; free some space and run the same command again."
        elif isinstance(error, OSError | ValueError):
            message = printable(" ".join(str(error).split()))
        else:
            raise
        print(f"hf-l2i: {message}", file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0
