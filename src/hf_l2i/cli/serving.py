"""`demo`."""

from argparse import Namespace
from importlib.util import find_spec

from .chatting import chat_parser
from .libraries import start_transformers


def demo(arguments: Namespace) -> None:
    if arguments.port is not None and not 0 < arguments.port < 2**16:
        raise ValueError("The port must be between 1 and 65535.")
    if find_spec("gradio") is None:
        raise ValueError('The demo needs Gradio; install it with pip install "hf-l2i[demo]".')
    # Only to check the flags, before the slow start.
    chat_parser(arguments)

    start_transformers()
    from hf_l2i.loading import QA, task_of

    from .demo_page import serve

    models = {task_of(name): name for name in arguments.model}
    if len(models) < len(arguments.model):
        raise ValueError("Give --model at most once for each kind of model.")
    chat = chat_parser(Namespace(**vars(arguments) | {"model": models.get(QA)}))
    serve(models, arguments.port, arguments.backend, chat)
