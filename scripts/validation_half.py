"""Copy a data folder with the dev files halved as in the benchmarks: python scripts/validation_half.py DATA_DIR NEW"""

import argparse
import hashlib
import json
import shutil
from pathlib import Path

from hf_l2i.dataset_scripts.tat_files import read_json
from hf_l2i.files import write_text

DEV_FILES = "tat_hqa/tatqa_and_hqa_dataset_dev.json", "tat_qa/tatqa_dataset_dev.json"

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("output", type=Path, help="a new folder")
    arguments = parser.parse_args()
    files = {name: read_json(arguments.source / name) for name in DEV_FILES}
    tables = [report["table"] for report in files[DEV_FILES[0]]]
    # The two files give one table different uids, so it is matched by its cells.
    even = [table["table"] for table in tables if hashlib.sha256(table["uid"].encode()).digest()[-1] % 2 == 0]
    shutil.copytree(arguments.source, arguments.output, copy_function=shutil.copyfile)
    for name, reports in files.items():
        half = [report for report in reports if report["table"]["table"] in even]
        write_text(arguments.output / name, json.dumps(half))
        print(f"{name}: {len(half)} of {len(reports)} reports")
