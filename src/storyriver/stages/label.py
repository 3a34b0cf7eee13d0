"""The label stages: what each window's spans are about, then one label for each storyline."""

from storyriver.lake import Output, Snapshot
from storyriver.settings import Settings
from storyriver.stages.stage import WHOLE_LAKE, Stage, addresses

LABEL_SETTINGS = ("labeller", "judge", "judge_exponents", "thread_word_share", "language", "seed")


def _window_inputs(snapshot: Snapshot, settings: Settings) -> dict[str, str]:
    return {key: unit.address for key, unit in snapshot.units("turns").items()}


def _window_provenance(snapshot: Snapshot, settings: Settings, key: str) -> object:
    """A turn on the boundary is labelled from the adjoining window's articles."""
    return addresses(snapshot, "vocabulary", keys=snapshot.units("model")[key].facts["context"])


def _label_window(snapshot: Snapshot, settings: Settings, key: str) -> Output:
    from storyriver.stages import label_spans

    return label_spans.label_window(snapshot, settings, key)


def _lake_inputs(snapshot: Snapshot, settings: Settings) -> dict[str, list[str]]:
    if not snapshot.units("storylines"):
        return {}
    return {WHOLE_LAKE: addresses(snapshot, "label", "storylines", "rename")}


def _lake_provenance(snapshot: Snapshot, settings: Settings, key: str) -> object:
    """Labels that still fit are handed down from the last run."""
    return addresses(snapshot, "label_storylines")


def _label_storylines(snapshot: Snapshot, settings: Settings, key: str) -> Output:
    from storyriver.stages import label_storylines

    return label_storylines.label_storylines(snapshot, settings)


STAGES = (
    Stage(
        "label",
        3,
        (*LABEL_SETTINGS, "stop_list", "stop_words"),
        _window_inputs,
        _label_window,
        _window_provenance,
        holds_window=True,
    ),
    Stage("label_storylines", 1, LABEL_SETTINGS, _lake_inputs, _label_storylines, _lake_provenance),
)
