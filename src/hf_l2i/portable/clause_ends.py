"""Whether the stop of "Corp." also ends a sentence, when a capital follows that could go on with the name."""

import re

_VERB = re.compile(
    r"""\b(?:
        [a-z]{2,}ed|is|are|was|were|has|have|had|do|does|did|will|would|can|could|may|might|must|shall|should
        |rose|fell|grew|shrank|sank|sold|bought|paid|made|took|gave|went|came|got|won|lost|met|beat|held|kept|left|led
        |ran|said|told|saw|cut|hit|spent|built|began|became|chose|brought|thought|knew|found|sent
        |(?:expect|believe|agree|cover|own|remain|include|consist|continue|say|think|want|need|make|sell|buy|hold|compete)s?
    )(?:n['’]t)?\b""",
    re.VERBOSE,
)
_CLAUSE_START = re.compile(
    r"\b(?:if|unless|when|because|although|while|whether|that|said|says|but)\b|[,;] (?:and|had)\b", re.IGNORECASE
)
_NEEDS_MAIN_CLAUSE = re.compile(r"\W*(?:If|Had|Were|Should|Unless|When|Because|Although|While|Without)\b")
_COMMA_AFTER_CLAUSE = re.compile(r", (?!(?:Inc|Ltd|LLC|L\.P|N\.A)\b)")
# A company's officers, shares and papers, as in "Acme Inc. Chairman Lee".
_BELONGS_TO_COMPANY = re.compile(
    r"""(?:AND|C[A-Z]O|Chair\w*|Chief|President|Vice|Founder|Director|Treasurer|Secretary|Board|Class|Series)\b
    | (?:Common|Preferred|Senior|Executive|General|Managing|Annual|Form)\s+[A-Z\d]""",
    re.VERBOSE,
)
_AFTER_ARTICLE = re.compile(r"\b(?:the|an?|our|its)\s+(?:[A-Z&]\S*\s+)*\S+$")
_SENTENCE_END = re.compile(r"(?<=[a-z]{4})[.!?]\s")


def parts_clauses(behind: str, after: str, from_start: bool) -> bool:
    """Whether each side has a verb of its own. `from_start` says that `behind` is all of the sentence so far."""
    if _BELONGS_TO_COMPANY.match(after):
        return False
    if _AFTER_ARTICLE.search(behind) and re.match(r"\S+\s+[A-Z\d]", after):  # As in "the Acme Inc. Savings Plan".
        return False
    if from_start and _NEEDS_MAIN_CLAUSE.match(behind) and not _COMMA_AFTER_CLAUSE.search(behind):
        return False
    *earlier, clause = _CLAUSE_START.split(behind)
    # The verb of a long clause may lie further back than is looked.
    is_complete = bool(_VERB.search(clause)) or not (earlier or from_start)
    return is_complete and bool(_VERB.search(_SENTENCE_END.split(after)[0]))
