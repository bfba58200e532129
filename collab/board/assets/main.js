const POLL_MILLISECONDS = 5000;
// A tick that left with nothing owed writes again at the next turn of any member. After this, say so.
const RESTING_SECONDS = 3600;
const FIELDS = ["id", "at", "changed", "state", "kind", "open", "length", "text", "reason", "replyTo", "from", "to"];

const teamNames = () => [...new Set([...data.lanes, ...data.tasks].map((one) => one.team))];

function show(json) {
  data = JSON.parse(json);
  data.messages = data.messages.map((row) => Object.fromEntries(FIELDS.map((name, index) => [name, row[index]])));
  document.documentElement.lang = data.lang === "zh" ? "zh-CN" : "en";
  if (!teamNames().includes(view.team)) view.team = data.lanes[data.messages[0]?.to]?.team ?? teamNames()[0];
  draw();
}

function draw() {
  const scrolled = scrollY;
  drawTop();
  drawDigest();
  drawTimeline();
  drawTasks();
  drawMessages();
  scrollTo(scrollX, scrolled);
}

function drawTop() {
  const tab = (team) => html("button",
    { class: "tab", "aria-pressed": team === view.team, click: () => { Object.assign(view, { team, range: null }); draw(); } }, team);
  const flip = () => document.documentElement.classList.toggle("dark");
  fill(byId("top"),
    html("div", { class: "bar" }, html("b", {}, "collabd"), teamNames().map(tab), gap(), html("span", { id: "freshness" }),
      html("button", { id: "theme", "aria-label": say("theme"), title: say("theme"), click: flip }, "◐")),
    html("p", { id: "warning", class: "card stale", role: "status" }));
  drawFreshness();
}

function drawFreshness() {
  const patience = { live: data.staleAfter, resting: RESTING_SECONDS, unattended: -Infinity, copy: Infinity }[data.mode];
  const stale = Date.now() / 1000 - data.at > patience, word = stale ? "stale" : data.mode;
  build(byId("freshness"), { class: `pill ${word}`, title: moment(data.at) }, [dot(), say(word, { when: ago(data.at) })]);
  const help = say(data.mode === "resting" ? "restingHelp" : "staleHelp", { when: moment(data.at) });
  if (byId("warning").textContent !== help.replaceAll("`", "")) fill(byId("warning"), withCode(help));
  byId("warning").hidden = !stale;
}

// A file: page cannot fetch itself. It loads its next version in a hidden frame, which hands over the data.
function poll() {
  drawFreshness();
  if (document.hidden || data.mode === "copy") return;
  byId("next")?.remove();
  document.body.append(html("iframe", { id: "next", hidden: "", src: `?${Date.now()}#${data.key}` }));
}

function start() {
  let json = byId("data").textContent;
  if (parent !== window) {
    // Any other local page could frame this file too, but cannot know its key.
    const { key, mode } = JSON.parse(json);
    if (mode !== "copy" && location.hash === `#${key}`) parent.postMessage(json, "*");
    return;
  }
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => document.documentElement.classList.toggle("dark", dark.matches);
  dark.addEventListener("change", follow);
  follow();
  show(json);
  addEventListener("message", (event) => {
    if (event.source === byId("next")?.contentWindow && event.data !== json) show((json = event.data));
  });
  addEventListener("resize", draw);
  document.addEventListener("visibilitychange", poll);
  setInterval(poll, POLL_MILLISECONDS);
}

start();
