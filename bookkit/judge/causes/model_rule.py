"""How a cause of a model's result is written."""

from collections.abc import Callable

from bookkit.judge.causes.clue import Clue, Guide, Rule
from bookkit.judge.model_figures import ModelFigures
from bookkit.judge.verdict import Assessment, Verdict

BEST_TRAINING = 0.8
"""An MFU above this is more often a miscount than a record."""

ModelRule = Callable[[Assessment, ModelFigures], Clue | None]


def for_models(guide: Guide, *verdicts: Verdict) -> Callable[[ModelRule], Rule]:
    """Have a rule tried on models' results, and hand it their figures too."""
    register = guide.when(*verdicts, families=("model",))
    return lambda rule: register(lambda result: rule(result, ModelFigures(result)))


def share(fraction: float) -> tuple[float, str]:
    return fraction, "fraction"


def is_suspect(result: Assessment, figures: ModelFigures) -> bool:
    is_training = figures.step.phase == "train"
    return result.verdict == "above-bound" or (is_training and result.fraction > BEST_TRAINING)
