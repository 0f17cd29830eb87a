"""`data` and `export`, which write a folder and may upload it."""

import logging
from argparse import Namespace
from pathlib import Path

from hf_l2i.onnx_backend import check_backend

from .libraries import start_datasets, start_transformers

logger = logging.getLogger(__name__)


def data(arguments: Namespace) -> None:
    _check_upload(arguments)

    from hf_l2i.data import write_folder

    start_datasets()
    output = arguments.output or Path(arguments.name)
    sizes = write_folder(arguments.name, arguments.data_dir, output)
    for config, splits in sizes.items():
        print(f"{config}: " + ", ".join(f"{split} {rows:,}" for split, rows in splits.items()))
    logger.info("Wrote %s; open it with datasets.load_dataset(%r).", output, str(output))
    # A Parquet file's name changes with its content, so the earlier ones would pile up.
    earlier = [f"{config}-*-{'[0-9a-f]' * 12}.parquet" for config in sizes]
    _upload(arguments, output, [path.name for path in output.iterdir()], "dataset", earlier)


def export(arguments: Namespace) -> None:
    _check_upload(arguments)
    if arguments.onnx:
        check_backend("onnx")

    from hf_l2i.checkpoints.export import check_destination
    from hf_l2i.checkpoints.export import export as write

    check_destination(arguments.output)

    start_transformers()
    from hf_l2i.loading import load_model, pipeline

    names = write(pipeline(arguments.pipeline, arguments.model), arguments.output)
    if arguments.onnx:
        from hf_l2i.onnx_backend.opening import add_graphs

        names += add_graphs(arguments.output, *load_model(arguments.pipeline, arguments.output))
    logger.info("The checkpoint is in %s.", arguments.output)
    _upload(arguments, arguments.output, names, "model", [])


def _check_upload(arguments: Namespace) -> None:
    if arguments.push_to_hub is not None:
        from huggingface_hub.utils import validate_repo_id

        validate_repo_id(arguments.push_to_hub)
    elif arguments.private:
        raise ValueError("--private goes with --push-to-hub.")


def _upload(arguments: Namespace, folder: Path, names: list[str], kind: str, replaced: list[str]) -> None:
    if arguments.push_to_hub:
        from hf_l2i.checkpoints.export import upload

        logger.info("Uploaded to %s.", upload(folder, names, arguments.push_to_hub, kind, arguments.private, replaced))
