"""The "it" that refers to nothing, by patterns after Lappin and Leass (1994)."""

import re
from collections.abc import Sequence

_AUXILIARY = r"(?:(?:will|would|may|might|could|must|has|had|have|does|did|'ll|'d|not|n't|\w+ly) )*"
_BE = rf"{_AUXILIARY}(?:is|was|'s|be|been|becomes?|became|seems?|seemed) (?:not |n't )?"
_DEGREE = r"(?:(?:very|so|too|more|less|quite|also|still|now|often|always|\w+ly) )*"
_JUDGEMENT = (
    r"(?:\w*(?:possible|likely|clear|certain|necessary|important|usual|fair|wise|safe)|hard|harder"
    r"|easy|easier|difficult|good|better|best|nice|true|obvious|essential|vital|useful|lucky|rare"
    r"|common|early|late|time|worth|interesting|surprising|a pity|a shame|believed|thought|said"
    r"|known|expected|reported|estimated|hoped|assumed|understood|recommended|noted|agreed)"
)
_CLAUSE = r"(?:that|to|for|whether|if|how|why|what|when)\b"
_AFTER_IT = re.compile(
    rf"""{_BE}{_DEGREE}{_JUDGEMENT} {_CLAUSE}
    |{_BE}(?:raining|snowing|midnight|noon|\w+ o'clock)\b
    |{_AUXILIARY}(?:rain|snow)(?:s|ed)?\b
    |{_AUXILIARY}(?:seem|appear|look|sound|happen|follow)(?:s|ed)? (?:that|as if|as though|like)\b
    |{_AUXILIARY}turn(?:s|ed)? out\b
    |{_AUXILIARY}(?:takes?|took) (?:\S+ ){{1,4}}to\b
    |{_DEGREE}{_JUDGEMENT} (?:that|to|for)\b""".replace("\n    ", "")
)


def is_pleonastic(forms: Sequence[str], position: int) -> bool:
    """`forms` are in lower case."""
    following = " ".join(forms[position + 1 : position + 10]).replace("’", "'")
    return forms[position] == "it" and _AFTER_IT.match(following) is not None
