"""Every module here has `answer(figure) -> Answer | None`, None for a figure that is not its own.

One that is named for a paper's key answers that paper alone. The others share the rest, by subject.
"""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from ..figures import Figure, papers
from ..model import Answer, no_figure

DERIVED = "Energy is our time at the paper's own power, so it only repeats the time."


@cache
def _mappings(key: str) -> list[Callable[[Figure], Answer | None]]:
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    chosen = [key] if key in names else [name for name in names if name not in papers()]
    return [importlib.import_module(f"{__name__}.{name}").answer for name in chosen]


def answer_for(figure: Figure) -> Answer:
    if figure.metric == "current":
        return no_figure("A supply current is an input of the energy model, not something measured here.")
    answers = [answer for mapping in _mappings(figure.paper) if (answer := mapping(figure))]
    if not answers:
        return no_figure("motebench has no benchmark for this scheme on this platform.")
    (answer,) = answers  # two mappings must not claim one figure
    if figure.metric == "energy" and answer.runs and answer.basis == "like":
        return replace(answer, basis="derived", reason=DERIVED)
    return answer
