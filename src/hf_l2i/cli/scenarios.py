"""The `scenarios` command."""

import argparse
import json
import logging
from pathlib import Path
from typing import Any

from hf_l2i.portable.conventions import check_threshold

from .asking import check_files, open_chat, read_input
from .chatting import check_requests
from .libraries import start_transformers
from .table_arguments import add_document_arguments

logger = logging.getLogger(__name__)


def add_scenario_arguments(command: argparse.ArgumentParser) -> None:
    add_document_arguments(command)
    command.add_argument(
        "--plan", type=Path, metavar="FILE", help="a YAML file of outputs and cases, a sweep or inputs"
    )
    command.add_argument(
        "--show", action="append", metavar="PROGRAM", help='an output, as "[Net income, 2024]"; may be repeated'
    )
    command.add_argument(
        "--case",
        action="append",
        nargs=2,
        metavar=("NAME", "CHANGES"),
        help='a case, as "[Revenue, 2024] -= 5%%" or in words; may be repeated',
    )
    command.add_argument(
        "--sweep",
        action="append",
        metavar="CHANGE",
        help='a change with several values, as "[Revenue, 2024] += -10%% to 10%% by 5%%"; once or twice',
    )
    command.add_argument("--rank", action="store_true", help="rank the inputs by their effect")
    command.add_argument("--input", action="append", metavar="CELL", help="rank this input, not all; may be repeated")
    command.add_argument("--step", help="how far a ranked input moves down and up (default: 10%%)")
    command.add_argument("--assume", action="append", metavar="CHANGES", help="changes for every case and the base")
    command.add_argument("--threshold", type=float, metavar="SCORE", help="the least score of a case in words")
    command.set_defaults(change=None)


def scenarios(arguments: argparse.Namespace) -> None:
    # Every command imports this module, and most need none of these.
    from hf_l2i.scenarios.comparing import compare
    from hf_l2i.scenarios.plan_files import plan_from
    from hf_l2i.scenarios.plans import check_distinct
    from hf_l2i.scenarios.running import Runner
    from hf_l2i.scenarios.tables import grouped_warnings, plain_text

    check_files(arguments, arguments.plan)
    check_distinct([name for name, _ in arguments.case or ()], "cases")
    plan = plan_from(
        arguments.plan,
        outputs=arguments.show,
        cases=dict(arguments.case) if arguments.case else None,
        sweep=arguments.sweep,
        rank=arguments.input or arguments.rank or None,
        step=arguments.step,
        assume=arguments.assume,
    )
    if arguments.xlsx:
        from hf_l2i.scenarios.spreadsheet.exporting import check_size

        check_size(cases=plan.count)
    reading = {} if arguments.threshold is None else {"threshold": check_threshold(arguments.threshold)}

    def qa(*inputs: Any, **fields: Any) -> Any:
        start_transformers()
        from hf_l2i.loading import pipeline

        return pipeline("hypothetical-qa", arguments.model, backend=arguments.backend)(*inputs, **fields, **reading)

    chat = open_chat(arguments, arguments.plan)
    source, options = read_input(arguments)
    runner = Runner(source, options.get("recompute", True))
    comparison = compare(plan, runner, chat or qa)
    if arguments.llm_show:
        logger.info("Nothing was sent. Only cases in words would be.")
        return
    print(json.dumps(comparison) if arguments.json else plain_text(comparison), flush=True)
    for warning in grouped_warnings(comparison):
        logger.warning("%s", warning)
    for path, write in ((arguments.html, comparison.to_html), (arguments.xlsx, comparison.to_xlsx)):
        if path:
            write(path)
            logger.info("Wrote %s.", path)
    check_requests(chat)
