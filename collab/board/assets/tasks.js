const TASK_HEIGHT = 56, TASK_ROW = 68, TASK_GAP = 44;

function drawTasks() {
  const section = byId("tasks"), tasks = data.tasks.filter((task) => task.team === view.team);
  section.hidden = !tasks.length;
  const numbered = new Map(tasks.map((task) => [task.number, task]));
  const edges = tasks.flatMap((task) => task.needs.filter((need) => numbered.has(need)).map((need) => [numbered.get(need), task]));
  const linked = new Set(edges.flat()), loose = tasks.filter((task) => !linked.has(task));
  const count = tasks.filter((task) => task.state !== "cancelled").length;
  const done = tasks.filter((task) => task.state === "accepted").length;
  const scrolled = section.querySelector(".graph")?.scrollLeft ?? 0;
  fill(
    section,
    html("div", { class: "bar" }, html("h2", {}, say("tasks")), meter(done / (count || 1), "accepted"), soft(say("progress", { done, count }))),
    edges.length && taskGraph(tasks.filter((task) => linked.has(task)), edges, section.clientWidth - 38),
    loose.length && html("div", { class: "loose" }, loose.map((task) => taskCard(task))),
  );
  section.querySelector(".graph")?.scrollTo(scrolled, 0);
}

// A task stands one column after the last that it needs, as nearly level with those as is free.
function placeTasks(tasks, edges) {
  const places = new Map(), taken = new Set();
  function place(task) {
    if (!places.has(task)) {
      const needs = edges.filter(([, later]) => later === task).map(([need]) => place(need));
      const column = Math.max(-1, ...needs.map((need) => need.column)) + 1;
      let row = needs.length ? Math.min(...needs.filter((need) => need.column === column - 1).map((need) => need.row)) : 0;
      while (taken.has(`${column} ${row}`)) row += 1;
      taken.add(`${column} ${row}`);
      places.set(task, { column, row });
    }
    return places.get(task);
  }
  tasks.forEach(place);
  return places;
}

function taskGraph(tasks, edges, room) {
  const places = placeTasks(tasks, edges);
  const [columns, rows] = ["column", "row"].map((axis) => Math.max(...[...places.values()].map((place) => place[axis])) + 1);
  const card = clamp((room + TASK_GAP) / columns - TASK_GAP, 170, 280);
  const corner = (task) => [places.get(task).column * (card + TASK_GAP), places.get(task).row * TASK_ROW];
  const isBlocked = (need, task) => [...places.values()].some(({ column, row }) =>
    row === places.get(need).row && column > places.get(need).column && column < places.get(task).column);
  const width = columns * (card + TASK_GAP) - TASK_GAP, height = (rows - 1) * TASK_ROW + TASK_HEIGHT + 8;
  return html("div", { class: "graph" },
    html("div", { style: `width:${width}px;height:${height}px` },
      svg("svg", { width, height }, edges.map(([need, task]) =>
        svg("path", { class: `edge ${need.state === "accepted" ? "accepted" : "pending"}`, d: edgePath(corner(need), corner(task), card, isBlocked(need, task)) }))),
      tasks.map((task) => taskCard(task, `left:${corner(task)[0]}px;top:${corner(task)[1]}px;width:${card}px;height:${TASK_HEIGHT}px`))));
}

// An edge that a card would hide runs in the gutter under its row.
function edgePath([left, top], [end, endTop], card, blocked) {
  const start = left + card, from = top + TASK_HEIGHT / 2, to = endTop + TASK_HEIGHT / 2, half = TASK_GAP / 2;
  const bend = (x, y, nextY) => `C${x + half} ${y} ${x + half} ${nextY} ${x + TASK_GAP - 2} ${nextY}`;
  const gutter = top + (TASK_HEIGHT + TASK_ROW) / 2;
  const way = `${blocked ? bend(start, from, gutter) : ""}H${end - TASK_GAP}${bend(end - TASK_GAP, blocked ? gutter : from, to)}`;
  return `M${start} ${from}${way}m-5 -4l5 4l-5 4`;
}

function taskCard(task, style) {
  const tip = () => [html("b", {}, `${task.id} ${task.title}`), html("p", {}, task.detail), html("p", { class: "soft" }, task.remark)];
  return html("div", { class: `task ${task.state}`, style, ...tipOf(tip) },
    html("div", { class: "one-line" }, task.title),
    html("div", { class: "soft" }, task.id, html("span", { class: "one-line" }, task.owner), gap(),
      html("span", { class: "state" }, data.words.taskStates[task.state])));
}

