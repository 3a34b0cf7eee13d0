"""Everything that is found about one window's topics."""

from dataclasses import dataclass
from datetime import date
from functools import partial

import polars as pl

from storyriver.settings import LakeSettings
from storyriver.storylines import portraits
from storyriver.storylines.evidence import explain
from storyriver.storylines.families import with_families
from storyriver.storylines.fit import Fit
from storyriver.storylines.spans import find_spans
from storyriver.storylines.turning import judge_steps
from storyriver.topics.crew import ALONE, Crew


@dataclass(frozen=True)
class Findings:
    presence: pl.DataFrame
    words: pl.DataFrame
    articles: pl.DataFrame
    names: pl.DataFrame
    similarities: pl.DataFrame
    steps: pl.DataFrame
    span_words: pl.DataFrame


def study(
    fit: Fit, mentions: pl.DataFrame, window: date, settings: LakeSettings, crew: Crew = ALONE
) -> Findings:
    find_names = crew.begin(partial(portraits.Names, fit, mentions))
    fit = with_families(fit)
    find_blind = crew.begin(fit.blind_carriers)
    spans, names, starts = find_spans(fit), find_names(), fit.slices["slice_start"]

    def dated(frame: pl.DataFrame) -> pl.DataFrame:
        return frame.with_columns(
            window_start=window,
            slice_start=starts.gather(frame["slice"]),
            topic=fit.leaders[frame["slice"].to_numpy(), frame["topic"].to_numpy()],
        )

    def portray() -> dict[str, pl.DataFrame]:
        articles = portraits.carrying_articles(fit, spans)
        return {
            "presence": dated(portraits.presence(fit, spans, articles)),
            "words": dated(portraits.top_words(fit, spans)),
            "articles": dated(articles.filter(pl.col("slice").is_in(fit.own))),
            "names": dated(portraits.leading_names(fit, spans, names)),
            "similarities": dated(portraits.similarities(fit, spans)),
            "span_words": portraits.span_words(fit, spans).with_columns(window_start=window),
        }

    portrayed = crew.begin(portray)
    verdicts = judge_steps(fit, spans, find_blind(), settings, window.toordinal(), crew)
    steps = explain(fit, spans, verdicts, names, crew)
    steps = dated(steps).with_columns(previous_slice=starts.gather(steps["previous"]))
    return Findings(steps=steps, **portrayed())
