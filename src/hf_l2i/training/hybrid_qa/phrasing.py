"""The wording of generated assumptions.

In a clause, {t} is the target, {v} and {w} are numbers, {old} is the target's value and {other} is another fact.
"a|b" inside square brackets is a random choice, and may be empty.
"""

import random
import re

from hf_l2i.hybrid_qa.programs import Op

_BE = "[was|was|was|was|is|is|were|had been]"
_UP = "[increased|increased|increases|is increased|was increased|rose|rises|grew|went up|goes up|had risen|climbed]"
_DOWN = (
    "[decreased|decreased|decreases|is decreased|was decreased|is reduced|was reduced|fell|falls|dropped|went down"
    "|declined|was cut|shrank]"
)
_MORE = "[higher|more|larger|greater|more than its current value]"
_LESS = "[lower|less|smaller|less than its current value]"
_RISES = (f"{{t}} {_UP} by {{v}}",) * 4 + (f"{{t}} {_BE} {{v}} {_MORE}", f"{{t}} {_UP} {{v}}", "{t} [is|was] up {v}")
_FALLS = (f"{{t}} {_DOWN} by {{v}}",) * 4 + (
    f"{{t}} {_BE} {{v}} {_LESS}",
    f"{{t}} {_DOWN} {{v}}",
    "{t} [is|was] down {v}",
)

CLAUSES: dict[Op, tuple[str, ...]] = {
    Op.SWAP: (
        *(f"{{t}} {_BE} {{v}} instead",) * 6,
        *(f"{{t}} {_BE} {{v}}",) * 6,
        *(f"{{t}} [{_UP[1:-1]}|{_DOWN[1:-1]}] to {{v}}",) * 3,
        "{t} [is now|was actually|is instead|becomes|became|equals|came to|came in at|stood at|amounted to"
        "|reached] {v}",
        "{t} [is now|changes to|changed to|is changed to|was updated to be|is revised to|was restated to"
        "|is set to] {v}",
        "{t} [changed|increased|decreased|increases|went|moves|fell|rose] from {old} to {v}",
        f"{{t}} {_BE} {{v}} [instead of|rather than|and not] {{old}}",
    ),
    Op.ADD: (*_RISES, "[we add|we added|you add] {v} to {t}", "{t} had [an extra|an additional|another] {v}"),
    Op.MINUS: (*_FALLS, "[we take|we subtract|we cut|you remove] {v} from {t}", "we [cut|reduce|lower] {t} by {v}"),
    Op.PERCENT_INC: (*_RISES, "we [raise|increase|grow] {t} by {v}"),
    Op.PERCENT_DEC: (*_FALLS, "we [cut|reduce|lower] {t} by {v}"),
    Op.MULTIPLY: ("{t} [is|was] multiplied by {v}", f"{{t}} {_BE} {{v}} times [as large|as high|its current value]"),
    Op.DIVISION: ("{t} [is|was] divided by {v}",),
}
# Clauses whose premise is implied.
IMPLIED: dict[tuple[Op, int], tuple[str, ...]] = {
    (Op.MULTIPLY, 2): (
        "{t} [is doubled|was doubled|doubled|doubles|had doubled|was twice as high|is twice the amount]",
    ),
    (Op.MULTIPLY, 3): ("{t} [is tripled|was tripled|tripled|triples]",),
    (Op.MULTIPLY, 4): ("{t} [is quadrupled|quadrupled]",),
    (Op.DIVISION, 2): ("{t} [is halved|was halved|halved|halves|was cut in half|fell by half|was half as large]",),
    (Op.SWAP, 0): ("{t} [was nil|is eliminated|was eliminated|disappeared|went away|dropped to nothing]",),
}
# What may follow a clause as a second step.
THEN: dict[Op, str] = {
    Op.ADD: "[ and then|, then| and] [increased|raised|rose] by {v}",
    Op.MINUS: "[ and then|, then| and] [decreased|reduced|fell] by {v}",
    Op.PERCENT_INC: "[ and then|, then] [increased|grew] by {v}",
    Op.PERCENT_DEC: "[ and then|, then] [decreased|fell] by {v}",
}
SAME_AS = f"{{t}} [{_BE[1:-1]}|stayed|remained] [the same as|the same as|equal to|at the level of] {{other}}"
SHARE_OF = f"{{t}} {_BE} {{v}} of {{other}}"
RELATIVE_TO = {
    True: f"{{t}} {_BE} {{v}} [higher than|more than|greater than|above] {{other}}",
    False: f"{{t}} {_BE} {{v}} [lower than|less than|below] {{other}}",
}
RESPECTIVELY = "{t} [were|are|was] {v} and {w}[ respectively|, respectively| respectively instead]"

STAND_INS = "[the amount|the amount|the amount|the value|the value|the figure|the number|the balance|it]"
# {a} is the assumption without its conjunction, {q} the question without its question mark. <> encloses what is tagged.
FRAMES_BEFORE = (
    *("<If {a}>, {q}?",) * 6,
    "<[Given that|Assuming|Assuming that|Suppose|Supposing|When|Say|Imagine] {a}>, {q}?",
    "<[Suppose|Suppose that|Assume|Assume that|Say|Let's say|Imagine] {a}>. {Q}?",
    "<[What if|If] {a}>[?| -|:] {Q}?",
)
FRAMES_AFTER = (
    *("{Q} <if {a}>?",) * 12,
    "{Q}[,|] <[if|assuming|assuming that|given that|supposing|when] {a}>?",
    "{Q}[, <if {a}>?|? <Assume {a}>.]",
)
# Rewrites of a factual question's opening into the conditional.
CONDITIONALS = (
    (
        r"^(what|how much) (?:is|was|were|are) (.*)",
        (r"\1 would be \2",) * 4 + (r"\1 would \2 be",) * 2 + (r"\1 will be \2", r"\1 would have been \2"),
    ),
    (r"^(how many \w+) (?:did|does|do) (.*)", (r"\1 would \2",)),
    (r"^(.*which \w+) (?:was|is|were) (.*?) ((?:the )?\w+(?:er|est)|(?:less|more) than .*)$", (r"\1 would \2 be \3",)),
    (r"^(which \w+) (?:has|had) (.*)", (r"\1 would have \2",)),
)

_CHOICE = re.compile(r"\[([^\[\]]*)\]")


def pick(template: str | tuple[str, ...], rng: random.Random) -> str:
    """Choose a template, if there are several, and make its choices."""
    chosen = template if isinstance(template, str) else rng.choice(template)
    return _CHOICE.sub(lambda match: rng.choice(match[1].split("|")), chosen)
