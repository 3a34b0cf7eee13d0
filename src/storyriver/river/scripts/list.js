// Every storyline or group in view, the folded ones included.

import { countIn, presenceIn } from "./data.js";
import { h } from "./dom.js";
import { number } from "./format.js";
import { bandLink, firstFew, section } from "./parts.js";
import { listQueries, sqlBehind } from "./sql.js";
import { allBands, slicesInView } from "./view.js";

const SPARK_BARS = 26;

export function listPanel() {
  const inView = slicesInView();
  const entries = allBands()
    .map((band) => ({ band, count: inView.reduce((sum, slice) => sum + countIn(band, slice), 0) }))
    .filter(({ count }) => count)
    .sort((a, b) => b.count - a.count);
  const row = ({ band, count }) => [
    h("span", bandLink(band)),
    spark(band, inView),
    h("span.figure", number(count)),
  ];
  const ranking = (isStory) => {
    const kept = entries.filter(({ band }) => band.is_story === isStory);
    return kept.length > 0 && firstFew("ul.ranking", kept, 60, row);
  };
  return [
    !entries.length && h("p.empty", "No storyline in this period."),
    section("By articles in the period shown", ranking(true)),
    section("Tables, boilerplate and leftovers", ranking(false)),
    sqlBehind(listQueries()),
  ];
}

function spark(band, inView) {
  const stride = Math.ceil(inView.length / SPARK_BARS);
  const levels = Array.from({ length: Math.ceil(inView.length / stride) }, (_, i) =>
    Math.max(...inView.slice(i * stride, (i + 1) * stride).map((slice) => presenceIn(band, slice))),
  );
  const most = Math.max(...levels);
  return h(
    "span.spark",
    levels.map((level) => h("i", { style: { height: `${(100 * level) / most}%` } })),
  );
}
