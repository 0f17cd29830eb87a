"""Errors and warnings as the demo shows them."""

import re

from hf_l2i.hybrid_qa.answering.picture import text

DECIMAL_MARK, MORE, TABLE, READ_AS = "Decimal mark", "More", "Table", "Read as"
# The advice that messages give for the command line, and the same for the page.
_ADVICE = {
    r"--decimal point or --decimal comma \(.*?\)": f'"{DECIMAL_MARK}", under "{MORE}"',
    r"give --decimal comma \(.*?\)": f'set "{DECIMAL_MARK}", under "{MORE}", to comma',
    r"give --(?:table a number|sheet one of).*": f'choose one under "{TABLE}".',
    r"lower the threshold to see its best guess": f'type a program under "{READ_AS}"',
}


def for_the_page(message: str) -> str:
    for advice, own in _ADVICE.items():
        message = re.sub(advice, own, message)
    return message


def refusal(message: str) -> str:
    return f'<div class="l2i"><p class="warning">{text(for_the_page(message))}</p></div>'
