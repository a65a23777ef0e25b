"""Who utters each mention. In a quotation, "I" is its speaker, who is often named only after it."""

from dataclasses import dataclass

from coref.analysis import LIKELY, Analysis
from coref.pronouns import Pronoun, pronoun_of
from coref.quotes import find_quotes
from coref.rules.discourse import Discourse
from coref.rules.speech import Voices

Voice = tuple[str | None, int]
"""The given speaker, and the number of the quotation; 0 outside any."""


@dataclass(frozen=True)
class Utterances:
    pronouns: list[Pronoun | None]
    voices: list[Voice]
    """Both have one value a mention."""
    quoted_selves: dict[int, int]
    """For an "I", "me" or "my" in a quotation, the mention of its speaker, where the text says."""


def find_utterances(analysis: Analysis) -> Utterances:
    words, mentions, speakers = analysis.words, analysis.mentions, analysis.speakers
    quote_at = {at: n for n, quote in enumerate(find_quotes(words), 1) for at in range(*quote)}
    spans = [mention.span for mention in mentions]
    pronouns = [
        pronoun_of(words.forms[start]) if end == start + 1 else None for start, end in spans
    ]
    voices = [(speakers[at] if speakers else None, quote_at.get(at, 0)) for at, _ in spans]
    selves = {
        spans[index]
        for index, pronoun in enumerate(pronouns)
        if pronoun and pronoun.family == "i" and voices[index][1]
    }
    quoted_selves = {}
    if selves:
        discourse = Discourse(words, [m for m in mentions if m.probability >= LIKELY])
        attribution, index_of = Voices(discourse, speakers), {s: i for i, s in enumerate(spans)}
        for mention in discourse.mentions:
            if mention.found.span in selves and (speaker := attribution.speaker_of(mention)):
                quoted_selves[index_of[mention.found.span]] = index_of[speaker.found.span]
    return Utterances(pronouns, voices, quoted_selves)
