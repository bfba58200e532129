// What the reader has chosen. It outlives each new version of the data.
const view = { team: null, range: null, hidden: new Set(), unfolded: new Set(), query: "", rows: 20, chosen: null };
let data;

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// Children are appended as nodes or as text. Nothing on this page is ever parsed as markup.
function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined && value !== null) node.setAttribute(name, value);
  }
  return fill(node, ...children);
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat(3).filter(Boolean));
  return node;
}

const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const dot = () => html("span", { class: "dot" });
const gap = () => html("span", { class: "grow" });
const soft = (...children) => html("span", { class: "soft" }, ...children);
const meter = (share, tone) =>
  html("span", { class: `meter ${tone}` }, html("i", { style: `width:${Math.min(share, 1) * 100}%` }));

const say = (word, values = {}) => data.words[word].replace(/\{(\w+)\}/g, (_whole, name) => values[name]);
const withCode = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? html("code", {}, part) : part));
const figure = (count) => count.toLocaleString(data.lang);

function toggle(set, member) {
  if (!set.delete(member)) set.add(member);
}

function moment(at) {
  const date = new Date(at * 1000);
  const [month, day, hours, minutes, seconds] = [
    date.getMonth() + 1, date.getDate(), date.getHours(), date.getMinutes(), date.getSeconds(),
  ].map((part) => String(part).padStart(2, "0"));
  return `${month}-${day} ${hours}:${minutes}:${seconds}`;
}

function ago(at) {
  const age = Math.max(0, Date.now() / 1000 - at);
  const [unit, seconds] = [["day", 86400], ["hour", 3600], ["minute", 60]].find(([, s]) => age >= 2 * s) ?? ["second", 1];
  return new Intl.RelativeTimeFormat(data.lang).format(-Math.floor(age / seconds), unit);
}

function tipOf(content) {
  return {
    pointermove(event) {
      const tip = fill(byId("tip"), content());
      tip.hidden = false;
      tip.style.left = `${clamp(event.clientX + 14, 0, innerWidth - tip.offsetWidth - 24)}px`;
      tip.style.top = `${clamp(event.clientY + 14, 0, innerHeight - tip.offsetHeight - 8)}px`;
    },
    pointerleave: hideTip,
  };
}

function hideTip() {
  byId("tip").hidden = true;
}

