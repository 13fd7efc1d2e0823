"""The book's own terms, linked to their definitions where a table or a sentence first uses them."""

import re
from html import escape

from ssde.config.presets import PURPOSES

_METRICS, _SEQUENCES = "../guide/results.html#metrics", "tasks.html#sequences"
TERMS = {
    "P": (_METRICS, "performance: the mean success rate over all tasks at the run's end"),
    "F": (_METRICS, "forgetting: the mean drop in success since each task's own end"),
    "FT": (_METRICS, "forward transfer: the gain in learning speed over an agent that starts afresh"),
    "AUC": (_METRICS, "the mean height of the learning curves"),
    "earlier code": (
        "../guide/records.html#fresh-stale-and-unknown",
        "today's code may not give these runs again",
    ),
    "cw10-v1": (_SEQUENCES, "the paper's ten tasks"),
    "cw10-mw3": ("../differences.html#the-stand-in-tasks", "stand-ins for the paper's ten tasks, with known faults"),
    "cw10": (_SEQUENCES, "the paper's ten tasks, under the later v2 rewards"),
    "easy10": (_SEQUENCES, "ten easier tasks, chosen by us"),
    "cw3": (_SEQUENCES, "three easy tasks"),
} | {f", {name}": ("../guide/presets.html", f"the preset for {purpose}") for name, purpose in PURPOSES.items()}
"""A preset is named after its sequence and a comma. That tells `paper` and `quick` from the ordinary words."""
_TERM = re.compile("(" + "|".join(term if "," in term else rf"(?<![\w-]){term}" for term in TERMS) + r")(?![\w-])")


def linked(text: str, seen: set[str] | None = None) -> str:
    """`text` as HTML, with a link on each term that is not yet in `seen`."""
    seen, parts = set() if seen is None else seen, []
    for index, part in enumerate(_TERM.split(text)):
        if index % 2 and part not in seen:
            seen.add(part)
            (address, meaning), word = TERMS[part], part.removeprefix(", ")
            parts.append(
                f'{part.removesuffix(word)}<a class="ssde-term" href="{address}" title="{escape(meaning)}">{word}</a>'
            )
        else:
            parts.append(escape(part))
    return "".join(parts)
