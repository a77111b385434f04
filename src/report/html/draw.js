// Building blocks. Strings only ever become text nodes, so no scenario can inject markup.

const DATA = JSON.parse(document.getElementById("data").textContent);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const TITLES = ["Real world", "Ideal world"];

function size(bytes) {
  const [unit, scale] = [["GB", 1e9], ["MB", 1e6], ["kB", 1e3]].find(([, scale]) => bytes >= scale) ?? ["B", 1];
  return `${(bytes / scale).toFixed(scale > 1 ? 1 : 0)} ${unit}`;
}

function trafficChart(traffic) {
  const bars = traffic.flatMap(({ phase, senders }) =>
    senders.map(([sender, bytes, messages], index) => ({ phase: index ? "" : phase, sender, bytes, messages })));
  if (!bars.length) return html("p", { class: "faint" }, "No party sent a message to another.");
  const most = Math.max(...bars.map((bar) => bar.bytes), 1);
  return html("div", { class: "bars" }, bars.map(({ phase, sender, bytes, messages }) => [
    html("strong", {}, phase),
    html("span", {}, sender),
    html("span", { class: "bar", style: `width: ${(100 * bytes) / most}%` }),
    html("span", {}, `${size(bytes)} in ${messages} message${messages === 1 ? "" : "s"}`),
  ]));
}
