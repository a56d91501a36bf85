"use strict";
const PAGE = 100;  // rows at a time, which keeps thousands of episodes quick
const SCORES = { sr: "success", gc: "goal conditions", plw_sr: "path-weighted success", plw_gc: "path-weighted conditions" };
const find = (selector) => document.querySelector(selector);
const { summary, rows } = JSON.parse(find("#data").textContent);
let shown = PAGE;

// Strings become text nodes, so a sentence is never markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const range = ([low, high]) => `${low.toFixed(1)} to ${high.toFixed(1)}`;

function bar(chart, name, percent, text, interval) {
  const track = make("div", { className: "track" }, make("div", { style: `width: ${percent}%` }));
  if (interval) {
    track.append(make("div", { className: "interval", style: `left: ${interval[0]}%; width: ${interval[1] - interval[0]}%` }));
  }
  find(chart).append(make("span", {}, name), track, make("span", {}, text));
}

function drawSummary() {
  const run = summary.run;
  const where = run.simulator === "embedded" ? "the embedded simulator, not AI2-THOR" : `AI2-THOR ${run.simulator_version}`;
  find("#title").append(`${summary.episodes} episodes of ${run.split}`);
  find("#setting").append(
    `In ${where}. Preset ${run.preset}, ${run.perception} perception, language: ${run.language}. `,
    `Oracles: ${run.oracles.join(", ") || "none"}. Seed ${run.seed}. ${summary.crashes} crashes.`,
  );
  if (!summary.causes) return find("#charts").remove();  // a test split has no goals to judge by
  for (const [key, name] of Object.entries(SCORES)) {
    const interval = make("small", {}, `95% interval: ${range(summary.intervals[key])}`);
    find("#scores").append(make("div", {}, make("b", {}, `${summary[key].toFixed(1)}%`), name, interval));
  }
  for (const [name, group] of Object.entries(summary.by_task_type)) {
    bar("#types", name, group.sr, `${group.sr.toFixed(0)}% of ${group.episodes}`, group.intervals.sr);
  }
  const most = Math.max(1, ...Object.values(summary.causes));
  for (const [name, count] of Object.entries(summary.causes)) bar("#causes", name, (100 * count) / most, `${count}`);
}

function tableRow(row) {
  const verdict = { success: "success", unjudged: "" }[row.outcome] ?? "failure";
  const rerun = make("details", {}, make("summary", {}, "rerun with video"), make("code", {}, row.command));
  const cells = [
    [row.sentence],
    [row.parse, make("small", {}, row.truth && row.truth !== row.parse ? `truly ${row.truth}` : "")],
    [make("span", { className: verdict }, verdict === "failure" ? `failed: ${row.outcome}` : row.outcome), make("small", {}, row.reason)],
    [`${row.steps}`],
    [make("small", {}, row.episode), rerun],
  ];
  return make("tr", {}, ...cells.map((children) => make("td", {}, ...children)));
}

function drawTable() {
  const words = find("#search").value.toLowerCase().split(/\s+/);
  const [outcome, type] = [find("#outcome").value, find("#type").value];
  const hasOutcome = (row) => (outcome === "any failure" ? !["success", "unjudged"].includes(row.outcome) : row.outcome === outcome);
  const kept = rows.filter(
    (row) => (!outcome || hasOutcome(row)) && (!type || row.type === type) && words.every((word) => row.text.includes(word)),
  );
  find("tbody").replaceChildren(...kept.slice(0, shown).map(tableRow));
  find("#count").textContent = `${kept.length} of ${rows.length}`;
  find("#more").hidden = kept.length <= shown;
}

function sortBy(heading) {
  const [key, way] = [heading.dataset.key, heading.ariaSort === "ascending" ? -1 : 1];
  const { compare } = new Intl.Collator("en", { numeric: true });
  document.querySelectorAll("th").forEach((other) => other.removeAttribute("aria-sort"));
  heading.ariaSort = way > 0 ? "ascending" : "descending";
  rows.sort((a, b) => way * compare(a[key], b[key]));
  drawTable();
}

for (const row of rows) row.text = [row.sentence, row.parse, row.reason, row.episode].join(" ").toLowerCase();
for (const [key, extra] of [["outcome", ["any failure"]], ["type", []]]) {
  const values = [...new Set(rows.map((row) => row[key]))].filter(Boolean).sort();
  find(`#${key}`).append(...[...extra, ...values].map((value) => make("option", {}, value)));
}
for (const control of ["#search", "#outcome", "#type"]) {
  find(control).addEventListener("input", () => { shown = PAGE; drawTable(); });
}
find("#more").addEventListener("click", () => { shown += 5 * PAGE; drawTable(); });
document.querySelectorAll("th").forEach((heading) => heading.addEventListener("click", () => sortBy(heading)));
drawSummary();
drawTable();
