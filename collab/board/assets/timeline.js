const AXIS = 26, SESSION_LANE = 60, OTHER_LANE = 32, OVERVIEW = 26, HEAP = 7;
// With less room than this for each, arrows are a smear, and the lanes show heaps instead.
const PIXELS_PER_ARROW = 4, TROUBLE_ARROWS = 60;
const STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400, 172800, 604800];
const DAY = 86400;

const inTeam = (lane) => data.lanes[lane].team === view.team;
const teamMail = () => data.messages.filter((message) => inTeam(message.to));
const teamMains = () => data.mains.filter((main) => inTeam(main.lane));
const shownMail = () => teamMail().filter((message) => !view.hidden.has(message.state) && matches(message));
const within = (mail, [from, to]) => mail.filter((message) => message.at >= from && message.at <= to);
const toneOf = (message) => (message.state === "dead" && !message.open ? "dropped" : message.state);

function padded(from, to) {
  const margin = Math.max((to - from) * 0.03, 1);
  return [from - margin, to + margin];
}

function extent() {
  const mail = teamMail();
  const handovers = teamMains().filter((main) => main.handover && (!data.cut || main.at >= mail.at(-1)?.at));
  const times = [...mail, ...handovers].map((one) => one.at);
  return times.length ? [Math.min(...times), Math.max(...times)] : [data.at - 3600, data.at];
}

// Until the reader moves it, the view follows the last day in which anything happened.
function range() {
  if (view.range) return view.range;
  const [first, last] = extent();
  return padded(first < last - DAY ? within(teamMail(), [last - DAY, last]).at(-1)?.at ?? last - DAY : first, last);
}

function setRange(from, to) {
  const [first, last] = padded(...extent());
  const span = clamp(to - from, Math.min(1, last - first), last - first);
  const start = clamp((from + to - span) / 2, first, last - span);
  view.range = [start, start + span];
  drawPlot();
  drawMessageRows();
}

function zoom(factor, share = 0.5) {
  const [from, to] = range();
  const pivot = from + (to - from) * share;
  setRange(pivot - (pivot - from) * factor, pivot + (to - pivot) * factor);
}

function laneRows() {
  let top = AXIS;
  return data.lanes
    .map((lane, number) => ({ ...lane, number }))
    .filter((lane) => inTeam(lane.number))
    .sort((one, other) => one.rank - other.rank || one.name.localeCompare(other.name))
    .map((lane) => {
      const height = lane.rank < 2 ? SESSION_LANE : OTHER_LANE;
      top += height;
      return { ...lane, height, top: top - height, middle: top - height / 2 + (lane.rank ? 0 : 6), bottom: top };
    });
}

function drawTimeline() {
  const rows = laneRows();
  const title = html("h2", {}, say("timeline"));
  if (!rows.length) return fill(byId("timeline"), title, soft(say("noTeam")));
  fill(
    byId("timeline"),
    html("div", { class: "bar" }, title, legend(), gap(),
      html("button", { id: "zoom-out", "aria-label": say("zoomOut"), click: () => zoom(2) }, "−"),
      html("button", { id: "zoom-in", "aria-label": say("zoomIn"), click: () => zoom(0.5) }, "+"),
      html("button", { id: "zoom-all", click: () => setRange(...padded(...extent())) }, say("all"))),
    html("div", { class: "chart" },
      html("div", { style: `padding-top:${AXIS}px` }, rows.map(laneLabel)),
      html("div", {},
        svg("svg", { id: "plot", width: "100%", height: rows.at(-1).bottom + 1, ...plotGestures }),
        svg("svg", { id: "overview", width: "100%", height: OVERVIEW, pointerdown: scrub }))),
    html("p", { id: "note", class: "soft" }),
  );
  drawPlot();
}

function legend() {
  const mail = teamMail();
  return Object.entries(data.words.states).map(([state, name]) => {
    const tones = mail.filter((message) => message.state === state).map(toneOf);
    const click = () => { toggle(view.hidden, state); drawTimeline(); drawMessageRows(); };
    const tone = tones.includes(state) ? state : tones[0];
    return tones.length && html("button", { class: `plain ${tone}`, "aria-pressed": !view.hidden.has(state), click },
      dot(), `${name} ${figure(tones.length)}`);
  });
}

function laneLabel(lane) {
  const style = `height:${lane.height}px`;
  if (!lane.link) return html("div", { class: "lane", style }, html("span", { class: "soft one-line" }, lane.name));
  const share = lane.size / data.limit, mib = 2 ** 20;
  return html("a", { class: `lane ${lane.state.split(" ")[0]}`, style, href: lane.link, title: say("open") },
    html("div", {}, dot(), html("b", { class: "one-line" }, lane.name), gap(), html("span", { class: "state" }, lane.state_text)),
    html("div", {}, html("span", { class: "soft one-line" }, lane.title)),
    html("div", {},
      meter(share, share >= 0.8 ? "full" : share >= 0.6 ? "near" : "empty"),
      soft(say("size", { size: (lane.size / mib).toFixed(lane.size < mib ? 2 : 1), limit: data.limit / mib }))));
}

function drawPlot() {
  const plot = byId("plot"), rows = laneRows(), width = plot.clientWidth, [from, to] = range();
  const frame = {
    width, from, to, rows, bottom: rows.at(-1).bottom,
    x: (at) => clamp(((at - from) / (to - from)) * width, -width, 2 * width),
    row: Object.fromEntries(rows.map((row) => [row.number, row])),
  };
  const all = shownMail(), mail = within(all, [from, to]), dense = mail.length > width / PIXELS_PER_ARROW;
  const arrows = dense ? mail.filter((message) => message.open).slice(0, TROUBLE_ARROWS) : mail;
  hideTip();
  fill(plot, backdrop(frame), axis(frame), tenures(frame), dense && laneHeaps(frame, mail),
    [...arrows].reverse().map((message) => arrow(frame, message)), handovers(frame));
  drawOverview(width, all, [from, to]);
  fill(byId("note"),
    dense && `${say("dense", { count: figure(mail.length) })} `, `${say("hint")} `,
    data.cut && withCode(say("newest", { count: figure(data.messages.length) })));
}

function backdrop({ rows, width }) {
  return rows.map((row) => [
    row.rank > 1 && svg("rect", { class: "stripe", y: row.top, width, height: row.height }),
    svg("line", { class: "rule", x2: width, y1: row.top + 0.5, y2: row.top + 0.5 }),
  ]);
}

function axis({ from, to, width, x, bottom }) {
  const step = STEPS.find((seconds) => (seconds / (to - from)) * width >= 90) ?? Math.ceil((to - from) / DAY / 6) * DAY;
  const offset = new Date(from * 1000).getTimezoneOffset() * 60;
  const marks = [];
  for (let at = Math.ceil((from - offset) / step) * step + offset; at < to; at += step) {
    const [date, time] = moment(at).split(" ");
    const label = step >= DAY || time === "00:00:00" ? date : step < 60 ? time : time.slice(0, 5);
    marks.push(svg("line", { class: "grid", x1: x(at), x2: x(at), y1: AXIS, y2: bottom }));
    if (x(at) > 28 && x(at) < width - 28) marks.push(svg("text", { x: x(at), y: 14, "text-anchor": "middle" }, label));
  }
  return marks;
}

// A nested svg clips each main's title to its own time in the role.
function tenures({ x, row, width }) {
  return teamMains().map((main, index, mains) => {
    const left = index ? Math.max(0, x(main.at)) : 0, right = Math.min(width, x(mains[index + 1]?.at ?? Infinity));
    const { top, height } = row[main.lane];
    return right > left && svg("svg", { x: left, y: top, width: right - left, height },
      svg("rect", { class: index % 2 ? "tenure other" : "tenure", width: "100%", height }),
      svg("text", { class: "holder", x: 10, y: 16 }, main.handover && left > 0 && `${say("handover")} → `, main.title));
  });
}

function handovers({ x, bottom }) {
  return teamMains().filter((main) => main.handover).map((main) =>
    svg("g", { class: "handover", transform: `translate(${x(main.at)} ${AXIS})`,
      ...tipOf(() => [html("b", {}, main.title), html("p", {}, main.why), soft(moment(main.at))]) },
      svg("line", { y2: bottom - AXIS }),
      svg("path", { d: "M0 -7L7 0L0 7L-7 0Z" })));
}

// The bar along the recipient's lane lasts until the message's last step, or until now if it is open.
function arrow({ x, row }, message) {
  const start = row[message.from].middle, end = row[message.to].middle, left = x(message.at);
  const down = end > start ? 1 : -1, bow = Math.min(4 + Math.abs(end - start) / 14, 16);
  const shaft = start === end
    ? `M${left - 9} ${end}c0 18 9 18 9 8`
    : `M${left} ${start}Q${left - bow * down} ${(start + end) / 2} ${left} ${end - 7 * down}`;
  const waited = x(message.open && message.state !== "dead" ? data.at : message.changed) - left;
  const marks = [toneOf(message), row[message.from].rank > 1 && "own", message.id === view.chosen && "chosen"];
  return svg("g", { class: `arrow ${marks.filter(Boolean).join(" ")}`, "data-id": message.id,
    click: () => choose(message), ...tipOf(() => messageTip(message)) },
    svg("rect", { class: "wait", x: left, y: end - 2, width: Math.max(waited, 0), height: 4, rx: 2 }),
    svg("path", { class: "reach", d: shaft }),
    svg("path", { class: "shaft", d: shaft }),
    svg("circle", { cx: start === end ? left - 9 : left, cy: start, r: 2.6 }),
    svg("path", { class: "head", d: `M${left} ${end}l-4 ${-8 * down}h8Z` }));
}

// For each slice of time, how many messages have each tone.
function slices(mail, x) {
  const found = new Map();
  for (const message of mail) {
    const slice = Math.floor(x(message.at) / HEAP), counts = found.get(slice) ?? { total: 0, tones: {} };
    counts.total += 1;
    counts.tones[toneOf(message)] = (counts.tones[toneOf(message)] ?? 0) + 1;
    found.set(slice, counts);
  }
  return [...found];
}

const tallest = (sliced) => Math.max(1, ...sliced.map(([, counts]) => counts.total));

// Heights go by the square root, so that one burst does not flatten the rest of the night.
function heaps(sliced, floor, room, most) {
  return sliced.map(([slice, { tones, total }]) => {
    const unit = (Math.sqrt(total / most) * room) / total;
    let y = floor;
    return Object.entries(tones).sort().reverse().map(([tone, count]) => {
      const height = Math.max(count * unit, 1.5);
      return svg("rect", { class: `heap ${tone}`, x: slice * HEAP, y: (y -= height), width: HEAP - 2, height, rx: 1 });
    });
  });
}

function laneHeaps({ rows, x }, mail) {
  const sliced = rows.map((row) => slices(mail.filter((message) => message.to === row.number), x));
  const most = tallest(sliced.flat());
  return rows.flatMap((row, index) => heaps(sliced[index], row.bottom - 1, row.height - (row.rank ? 10 : 22), most));
}

function drawOverview(width, mail, [from, to]) {
  const [first, last] = padded(...extent()), x = (at) => ((at - first) / (last - first)) * width;
  const sliced = slices(mail, x), overview = byId("overview");
  overview.style.display = from <= first && to >= last && !view.range ? "none" : "";
  fill(overview, heaps(sliced, OVERVIEW - 2, OVERVIEW - 6, tallest(sliced)),
    svg("rect", { class: "window", x: x(from) + 0.5, y: 0.5, width: Math.max(x(to) - x(from) - 1, 3), height: OVERVIEW - 1, rx: 4 }));
}

function shareOf(event) {
  const { left, width } = byId("plot").getBoundingClientRect();
  return (event.clientX - left) / width;
}

function dragging(move) {
  const ending = new AbortController(), options = { signal: ending.signal };
  addEventListener("pointermove", move, options);
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => ending.abort(), options);
}

function scrub(down) {
  const [first, last] = padded(...extent()), [from, to] = range();
  const centre = (event) => {
    const at = first + (last - first) * shareOf(event);
    setRange(at - (to - from) / 2, at + (to - from) / 2);
  };
  centre(down);
  dragging(centre);
}

const plotGestures = {
  dblclick: (event) => zoom(0.3, shareOf(event)),
  wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(Math.exp(clamp(event.deltaY, -40, 40) / 100), shareOf(event));
  },
  pointerdown(down) {
    const [from, to] = range();
    let moved = false;
    dragging((event) => {
      // A hand shakes during a click, and drawing again would take the arrow from under it.
      moved ||= Math.abs(event.clientX - down.clientX) > 4;
      const shift = (shareOf(down) - shareOf(event)) * (to - from);
      if (moved) setRange(from + shift, to + shift);
    });
  },
};

