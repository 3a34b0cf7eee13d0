"""Annotate each day's articles: tokens, lemmas, parts of speech and entities."""

import logging
from functools import lru_cache
from pathlib import Path

from storyriver.errors import UserError
from storyriver.lake import Output, Snapshot
from storyriver.settings import Settings
from storyriver.stages.stage import Stage
from storyriver.tables.articles import DAY_ARTICLES
from storyriver.tables.text import DAY_FORMS, DAY_TOKENS

logger = logging.getLogger(__name__)


def settle(settings: Settings, snapshot: Snapshot) -> Settings:
    """Replace the annotator `auto` by the one that the lake will keep, and check that it runs."""
    from storyriver.text.language import require_rules
    from storyriver.text.stanza_models import download_command, installed_version

    language, annotator = settings.language, settings.annotator
    if annotator == "auto" and snapshot.settings.get("language") == language:
        annotator = snapshot.settings["annotator"]
    is_open = annotator == "auto"
    if is_open:
        annotator = "stanza" if installed_version(language) else "rules"
    if annotator == "rules":
        require_rules(language)
    elif not installed_version(language):
        raise UserError(
            f"Stanza or its models for --language {language} are not installed; run "
            f"{download_command(language)}, or use --annotator rules."
        )
    if is_open:
        other = "--annotator rules is much faster"
        if annotator == "rules":
            other = f"for Stanza, run {download_command(language)} and add --annotator stanza"
        _announce(snapshot.root, f"Annotating with {annotator}; {other}.")
    return settings.model_copy(update={"annotator": annotator})


@lru_cache(maxsize=1)
def _announce(lake: Path, line: str) -> None:
    """Once a lake, although a run settles its settings more than once."""
    logger.info(line)


def _model_version(settings: Settings) -> str | None:
    from storyriver.text.stanza_models import installed_version

    return installed_version(settings.language) if settings.annotator == "stanza" else None


def _inputs(snapshot: Snapshot, settings: Settings) -> dict[str, object]:
    version = _model_version(settings)
    return {day: (unit.address, version) for day, unit in snapshot.units("extract").items()}


def _perform(snapshot: Snapshot, settings: Settings, day: str) -> Output:
    import polars as pl

    from storyriver.text.annotation import annotate_day

    columns = "article_id", "day", "text_hash", "headline", "body"
    articles = snapshot.scan(DAY_ARTICLES, day).select(columns).collect()
    articles, forms = annotate_day(articles, settings.language, settings.annotator)
    forms = forms.with_row_index("form").with_columns(day=pl.lit(day).str.to_date())
    facts = {
        "annotator": settings.annotator,
        "model_version": _model_version(settings),
        "in_language": articles["other_language"].null_count(),
    }
    return Output({DAY_FORMS: forms, DAY_TOKENS: articles}, facts)


STAGES = (Stage("annotate", 1, ("language", "annotator"), _inputs, _perform),)
