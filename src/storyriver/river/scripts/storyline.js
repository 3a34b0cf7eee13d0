// The panels of one storyline and of one group.

import { changeCard } from "./changes.js";
import { articleOf, cellOf, countIn, river, sliceOf, storylineOf } from "./data.js";
import { h, joined } from "./dom.js";
import { capitalised, counted, day, during, number, period, shortDay } from "./format.js";
import * as parts from "./parts.js";
import { chosenSlice, presence, stepper } from "./presence.js";
import { groupQueries, sqlBehind, storylineQueries } from "./sql.js";
import { link, NO_SELECTION } from "./state.js";
import { opening, openingChange } from "./view.js";
import { wordColumns } from "./words.js";

const { bandLink, firstFew, list, quoted, ranked, section } = parts;
const NAME_KINDS = {
  person: "People",
  organisation: "Organisations",
  place: "Places",
  other: "Other names",
};
const LINEAGE = {
  birth: "Began",
  end: "Last seen",
  return: "Came back",
  split: "Split from",
  merge: "Merged into",
  "split by": "Gave rise to",
  "merge by": "Took in",
};

export function storylinePanel(storyline) {
  const slice = chosenSlice(storyline);
  const here = storyline.changes.filter((change) => change.slice === slice);
  const nature = storyline.is_story ? storyline.pattern : "tables, boilerplate or leftovers";
  return [
    parts.title(
      [parts.swatch(storyline), `Storyline ${storyline.id} · ${nature}`],
      quoted(storyline.label),
      counted(storyline.articles, "article"),
      period(storyline.first_day, storyline.last_day),
      `peak on ${shortDay(storyline.peak_day)}`,
    ),
    presence(storyline, slice),
    stepper(storyline, slice),
    here.length > 0 &&
      list(
        "ul.changes",
        here.map((change) => changeCard(change, "It")),
      ),
    section("Top articles", topArticles(storyline, slice)),
    section(`Words, ${river.unit} by ${river.unit}`, wordColumns(storyline, slice)),
    section("Turning points and surges", history(storyline)),
    section("Who and where", names(storyline)),
    section("Threads", threads(storyline)),
    section("Related storylines", related(storyline)),
    section("Lineage", lineage(storyline)),
    sqlBehind(storylineQueries(storyline, slice)),
  ];
}

export function groupPanel(group) {
  const slice = chosenSlice(group);
  const members = group.members.toSorted((a, b) => countIn(b, slice) - countIn(a, slice));
  const row = (member) => {
    const count = countIn(member, slice);
    return ranked(
      bandLink(member, slice),
      count / (countIn(members[0], slice) || 1),
      number(count),
    );
  };
  return [
    parts.title(
      [parts.swatch(group), `Group of ${counted(members.length, "storyline")}`],
      quoted(group.label),
      `${counted(group.articles, "article")}, each counted once`,
    ),
    presence(group, slice),
    stepper(group, slice),
    section(`Its storylines’ articles in this ${river.unit}`, list("ul.ranking", members.map(row))),
    section("Turning points and surges", history(group)),
    sqlBehind(groupQueries(group)),
  ];
}

function topArticles(storyline, slice) {
  const best = cellOf(storyline, slice)?.best ?? [];
  const all = countIn(storyline, slice);
  const row = ({ id, weight }) =>
    parts.articleLink(articleOf(id), opening(storyline, slice), `weight ${weight.toFixed(2)}`);
  const held = `The page holds the best ${best.length} of ${number(all)}; the SQL below lists them all.`;
  return (
    best.length > 0 && [list("ul.articles", best.map(row)), all > best.length && h("p.note", held)]
  );
}

function history(band) {
  const found = band.changes
    .filter((change) => change.kind !== "birth")
    .sort((a, b) => b.slice.number - a.slice.number);
  const row = (change) =>
    link(
      `.event.${change.kind}`,
      openingChange(change),
      h("span.note", day(change.slice.start)),
      parts.symbol(change.kind),
      quoted(change.label ?? (change.words_in.slice(0, 3).join(", ") || parts.KINDS[change.kind])),
    );
  return found.length > 0 && firstFew("ul.events", found, 8, row);
}

function names(storyline) {
  const search = (name) => link("", { ...NO_SELECTION, q: name }, quoted(name));
  const rows = Object.entries(NAME_KINDS)
    .map(([kind, title]) => [title, storyline.names.filter((found) => found.kind === kind)])
    .filter(([, found]) => found.length)
    .map(([title, found]) => [
      h("dt", title),
      h(
        "dd",
        joined(
          found.map(({ name }) => search(name)),
          ", ",
        ),
      ),
    ]);
  return rows.length > 0 && h("dl.names", rows);
}

function threads({ threads: found }) {
  const most = Math.max(...found.map((thread) => thread.articles));
  const row = ({ label, articles }) => ranked(quoted(label), articles / most, number(articles));
  return found.length > 0 && firstFew("ul.ranking", found, 6, row);
}

function related({ related: found, group }) {
  const row = ({ id, similarity }) =>
    ranked(bandLink(storylineOf(id)), similarity, similarity.toFixed(2));
  return [
    found.length > 0 && [
      list("ul.ranking", found.map(row)),
      h("p.note", `Similarity of their words, in the ${river.unit} in which they were closest.`),
    ],
    group.members.length > 1 && h("p", "Part of the group ", bandLink(group), "."),
  ];
}

function lineage({ lineage: events }) {
  const row = ({ kind, slice_start, other_id }) => {
    const [other, slice] = [storylineOf(other_id), sliceOf(slice_start)];
    const partner = other && kind !== "birth" && kind !== "end" && bandLink(other, slice);
    return [
      joined([LINEAGE[kind] ?? capitalised(kind), partner, slice && during(slice)], " "),
      ".",
    ];
  };
  return events.length > 0 && firstFew("ul.lineage", events, 8, row);
}
