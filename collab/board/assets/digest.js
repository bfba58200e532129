const FOLDED_ENTRIES = 3;
// These are for the person to know, and nothing has gone wrong.
const NEWS = ["main-changed", "all-done"];

function drawDigest() {
  const { needs, since } = data.digest;
  const count = needs.entries.length + needs.leftOut;
  const headline = count ? say(count > 1 ? "needsMany" : "needsOne", { count }) : needs.nothing;
  const tone = !count ? "calm" : needs.entries.every((entry) => NEWS.includes(entry.kind)) ? "news" : "urgent";
  document.title = (count ? `(${count}) ` : "") + say("title");
  fill(
    byId("digest"),
    html("div", { class: "bar" },
      html("h1", { class: tone }, dot(), headline),
      soft(say("since", { when: moment(since).slice(0, -3) }))),
    count && html("div", { id: "needs", class: `card ${tone}` }, entryList("needs", 5, needRow)),
    html("div", { class: "columns" },
      column("done", ["task", "mail"]),
      column("stuck"),
      column("missed"),
      column("cost", ["wakeups"], html("p", { class: "soft" }, say("costNote")))),
  );
}

const entryText = (entry) => [teamNames().length > 1 && entry.team && soft(`${entry.team} · `), withCode(entry.text)];

function folding(id) {
  const flip = (event) => {
    toggle(view.unfolded, id);
    event.currentTarget.classList.toggle("folded");
  };
  return {
    class: view.unfolded.has(id) ? "grow" : "grow folded",
    tabindex: 0,
    click: flip,
    keydown: (event) => event.key === "Enter" && flip(event),
  };
}

function needRow(entry) {
  return html("li", {},
    html("span", entry.kind === "finding" ? folding(entry.id) : { class: "grow" }, entryText(entry)),
    soft(moment(entry.at).slice(0, -3)),
    entry.link && html("a", { href: entry.link }, say("open")));
}

const entryRow = (entry) =>
  html("li", tipOf(() => [html("p", {}, entryText(entry)), soft(entry.detail)]),
    html(entry.link ? "a" : "span", { href: entry.link }, entryText(entry), entry.detail && soft(" · ", withCode(entry.detail))));

// The column's large number has said it already.
const isFigure = (name, entry) =>
  name === "done" ? entry.kind === "mail" : name === "cost" && !entry.detail && data.digest.cost.entries.length === 1;

function entryList(name, most, row) {
  const { leftOut } = data.digest[name], entries = data.digest[name].entries.filter((entry) => !isFigure(name, entry));
  const unfolded = view.unfolded.has(name);
  const shown = unfolded || entries.length <= most + 1 ? entries : entries.slice(0, most);
  const unfold = () => { view.unfolded.add(name); drawDigest(); };
  return [
    html("ul", { class: unfolded ? "unfolded" : null }, shown.map(row)),
    shown.length < entries.length
      ? html("button", { class: "plain", click: unfold }, say("more", { count: entries.length - shown.length }))
      : leftOut && soft(withCode(say("leftOut", { count: leftOut }))),
  ];
}

function column(name, kinds = [], note = null) {
  const { heading, nothing, entries, counts } = data.digest[name];
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const figures = kinds.filter((kind) => counts[kind]).map((kind) => [counts[kind], data.words.units[kind][+(counts[kind] > 1)]]);
  return html("div", { class: `card ${total ? `${name}-section` : "empty"}` },
    html("h2", {}, dot(), heading),
    html("p", { class: "figures" },
      (figures.length ? figures : [[total, ""]]).map(([count, unit]) => [html("b", {}, figure(count)), soft(unit)])),
    total ? [entryList(name, FOLDED_ENTRIES, entryRow), note] : soft(nothing));
}

