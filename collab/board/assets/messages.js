const wayOf = (message) => `${data.lanes[message.from].name} → ${data.lanes[message.to].name}`;
const statePill = (message) => html("span", { class: `pill ${toneOf(message)}` }, data.words.states[message.state]);
const matches = (message) =>
  !view.query || `${message.id} ${wayOf(message)} ${message.text}`.toLowerCase().includes(view.query.toLowerCase());

function messageTip(message) {
  return [
    html("div", { class: "bar" }, html("b", {}, wayOf(message)), statePill(message), soft(moment(message.at))),
    html("p", {}, message.text.slice(0, 240)),
    html("p", { class: "soft" }, message.reason),
  ];
}

// The search box is made once, so that new data does not interrupt typing.
function drawMessages() {
  if (!byId("search")) {
    const input = (event) => { view.query = event.target.value.trim(); drawTimeline(); drawMessageRows(); };
    fill(byId("messages"),
      html("div", { class: "bar" }, html("h2", {}, say("messages")), html("span", { id: "found", class: "soft" }), gap(),
        html("input", { id: "search", type: "search", placeholder: say("search"), "aria-label": say("search"), input })),
      html("div", { id: "rows" }));
  }
  drawMessageRows();
}

function drawMessageRows() {
  const mail = view.range || !view.query ? within(shownMail(), range()) : shownMail();
  const shown = mail.filter((message, index) => index < view.rows || message.id === view.chosen);
  const left = mail.length - shown.length, more = () => { view.rows += 100; drawMessageRows(); };
  fill(byId("found"), figure(mail.length));
  fill(byId("rows"), shown.length ? shown.map(messageRow) : soft(say("noMessages")),
    left && html("button", { class: "plain", click: more }, say("more", { count: Math.min(left, 100) })));
}

function messageRow(message) {
  const { id, text } = message, kind = data.words.kinds[message.kind], cut = message.length > [...text].length;
  const notes = [id, message.reason, message.replyTo && say("replyTo", { id: message.replyTo }), cut && say("whole", { id })];
  return html("details", { id, open: view.unfolded.has(id) ? "" : null },
    html("summary", { click: () => toggle(view.unfolded, id) },
      soft(moment(message.at)),
      html("span", { class: "one-line" }, wayOf(message)),
      html("span", { class: "one-line" }, kind && html("i", { class: "soft" }, kind), text.slice(0, 240), cut && "…"),
      statePill(message)),
    html("div", {}, html("p", { class: "body" }, text, cut && "…"), soft(withCode(notes.filter(Boolean).join(" · ")))));
}

function choose(message) {
  view.chosen = message.id;
  view.unfolded.add(message.id);
  drawPlot();
  drawMessageRows();
  byId(message.id).scrollIntoView({ behavior: "smooth", block: "nearest" });
}

