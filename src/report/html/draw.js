// Building blocks. Strings only ever become text nodes, so no scenario can inject markup.

const DATA = JSON.parse(document.getElementById("data").textContent);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter((child) => child || child === 0));
  return node;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const centred = (x, y, text, kind = "") => svg("text", { x, y, "text-anchor": "middle", class: kind }, text);

function size(bytes) {
  const [unit, scale] = [["GB", 1e9], ["MB", 1e6], ["kB", 1e3]].find(([, scale]) => bytes >= scale) ?? ["B", 1];
  return `${(bytes / scale).toFixed(scale > 1 ? 1 : 0)} ${unit}`;
}

function trafficChart(run) {
  const bars = run.traffic.flatMap(({ phase, senders }) =>
    senders.map(([sender, bytes, messages], index) => ({ phase: index ? "" : phase, sender, bytes, messages })));
  if (!bars.length) return html("p", { class: "faint" }, "No party sent a message to another.");
  const most = Math.max(...bars.map((bar) => bar.bytes), 1);
  return svg("svg", { viewBox: `0 0 560 ${20 * bars.length}`, role: "img", "aria-label": "Bytes sent, by phase and party" },
    bars.map(({ phase, sender, bytes, messages }, index) => {
      const [y, width] = [20 * index, Math.max(1, (290 * bytes) / most)];
      return [
        svg("text", { x: 0, y: y + 14, "font-weight": 700 }, phase),
        svg("text", { x: 66, y: y + 14 }, sender),
        svg("rect", { class: "bar", x: 108, y: y + 3, width, height: 14, rx: 2 }),
        svg("text", { x: 114 + width, y: y + 14 }, `${size(bytes)} in ${messages} message${messages === 1 ? "" : "s"}`),
      ];
    }));
}
