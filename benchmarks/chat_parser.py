"""Is a chat model's request enough to write the right program from? On seeded questions of everyday/studied.jsonl.

    python benchmarks/chat_parser.py requests FOLDER --data-dir DATA_DIR
    python benchmarks/chat_parser.py score FOLDER REPLIES.tsv... --data-dir DATA_DIR
    python benchmarks/chat_parser.py live URL MODEL --count 20

`requests` writes the system message once, and a file for each distinct outline with the questions that go with it. A
line of the replies is a question's id, a tab and the reply; a later line with the same id is its second try. `score`
writes the requests for the second tries that are still open to FOLDER/retry. `live` asks a server instead. Without
--data-dir, whole filings and workbooks are left out.
"""

import argparse
import random
from collections import Counter, defaultdict
from pathlib import Path

from everyday.cases import is_right, read_cases

from hf_l2i import ChatParser
from hf_l2i.chat_parser.exchanges import Exchange
from hf_l2i.chat_parser.prompts import system_message
from hf_l2i.files import write_text


def sample(data_dir, count):
    cases = read_cases("studied", data_dir)
    return [cases[index] for index in sorted(random.Random(0).sample(range(len(cases)), count))]


def write_requests(cases, folder):
    outlines = defaultdict(list)
    for case, document in cases:
        exchange = Exchange(document, case["question"], {})
        ending = f"Question: {exchange.question}"
        outlines[exchange.messages()[1]["content"].removesuffix(ending)].append((case["id"], ending))
    folder.mkdir(parents=True, exist_ok=True)
    write_text(folder / "system.txt", system_message() + "\n")
    for outline, questions in outlines.items():
        lines = "".join(f"{name}\t{question}\n" for name, question in questions)
        write_text(folder / f"{questions[0][0]}.txt", outline + lines)
    print(f"{len(cases)} questions in {len(outlines)} files, with {sum(map(len, outlines)):,} characters of outlines")


def replayed(cases, reply_files, folder):
    """Each case's result, or None while a reply is lacking; and how many took a second try."""
    replies = defaultdict(list)
    for line in (line for path in reply_files for line in path.read_text(encoding="utf-8").splitlines() if line):
        name, _, reply = line.partition("\t")
        replies[name].append(reply)
    if unknown := set(replies) - {case["id"] for case, _ in cases}:
        raise SystemExit(f"These ids are not in the sample: {', '.join(sorted(unknown))}")
    (retry := folder / "retry").mkdir(parents=True, exist_ok=True)
    results, second_tries = [], 0
    for case, document in cases:
        exchange = Exchange(document, case["question"], {})
        for reply in replies[case["id"]]:
            if exchange.result is None:
                exchange.take(reply)
        messages = exchange.messages()[1:]
        second_tries += len(messages) > 1
        (path := retry / f"{case['id']}.txt").unlink(missing_ok=True)
        if exchange.result is None and len(messages) > 1:
            write_text(path, "".join(f"===== {own['role']} =====\n{own['content']}\n" for own in messages))
        results.append(exchange.result)
    return results, second_tries


def report(cases, results):
    counts = defaultdict(Counter)
    for (case, _), result in zip(cases, results, strict=True):
        verdict = "open" if result is None else "declined" if result["answer"] is None else "wrong"
        if result is not None and "error" in result:
            verdict = "failed"
        elif result is not None and is_right(result, case):
            verdict = "right"
        for group in ("all", "whole files" if "file" in case else "small tables", f"kind: {case['kind']}"):
            counts[group][verdict] += 1
        if verdict != "right":
            found = (
                f"{result['answer']} {result['scale']}  {result['program'] or result['warnings'][-1]}" if result else ""
            )
            print(f"{case['id']} {verdict}: {case['question']}\n    wanted {case['answer']} {case['scale']}; {found}")
    for group, own in sorted(counts.items()):
        others = "".join(f", {count} {verdict}" for verdict, count in sorted(own.items()) if verdict != "right")
        print(f"{group:<20}{own['right']:>4} of {own.total():<4}{own['right'] / own.total():7.1%} right{others}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    steps = parser.add_subparsers(dest="step", required=True)
    requests, score, live = map(steps.add_parser, ("requests", "score", "live"))
    for step in (requests, score):
        step.add_argument("folder", type=Path)
    score.add_argument("replies", type=Path, nargs="+")
    live.add_argument("url")
    live.add_argument("model")
    for step in (requests, score, live):
        step.add_argument("--data-dir", type=Path)
        step.add_argument("--count", type=int, default=200)
    arguments = parser.parse_args()
    cases = sample(arguments.data_dir, arguments.count)
    if arguments.step == "requests":
        write_requests(cases, arguments.folder)
    elif arguments.step == "score":
        results, second_tries = replayed(cases, arguments.replies, arguments.folder)
        report(cases, results)
        print(f"{second_tries} replies went back with an error; the open ones are in {arguments.folder / 'retry'}")
    else:
        # A small server on a CPU takes its requests one after another.
        chat = ChatParser(arguments.url, arguments.model, always=True, timeout=1800)
        report(cases, chat([{"table": document, "question": case["question"]} for case, document in cases]))


if __name__ == "__main__":
    main()
