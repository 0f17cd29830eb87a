"""Turns off the libraries' progress bars for work that takes no time."""


def quiet_transformers() -> None:
    from transformers.utils import logging

    logging.disable_progress_bar()


def quiet_datasets() -> None:
    import datasets

    datasets.disable_progress_bars()
