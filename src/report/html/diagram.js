// The parts of a sequence diagram. Text is HTML, so it wraps and keeps its size at any width.

function decode(number) {
  const [from, to, title, paper, fields, bytes, tampering, kind] = DATA.shared[number];
  const text = (index) => DATA.shared[index];
  const [stage, weight, marked] = DATA.shared[kind];
  return {
    from, to, stage, weight, marked,
    title: text(title), paper: text(paper), bytes: bytes === null ? null : text(bytes),
    fields: fields.map((field) => field.map(text)), tampering: tampering.map(text),
  };
}

// In percent. Each lane is as wide as its name needs, so that ten parties fit beside the functionalities.
function layOut(actors) {
  const weights = actors.map(([name]) => Math.max(name.length, 2) + 1.5);
  const unit = 100 / weights.reduce((sum, weight) => sum + weight);
  let edge = 0;
  return actors.map(([name, kind], index) => {
    const width = unit * weights[index];
    edge += width;
    return { name, x: edge - width / 2, width, kind };
  });
}

const heads = (lanes) => html("div", { class: "lanes" }, lanes.map(({ name, width, kind }) =>
  html("span", { style: `width: ${width}%` },
    html("span", { class: `box ${kind}`, title: name }, lanes.length > 9 ? name.replace(/^P(?=\d)/, "") : name))));

// One background for all of a world's cells.
const lifelines = (lanes) => `background: ${lanes.map(({ x, kind }) =>
  `linear-gradient(var(--${kind === "corrupt" ? "bad-life" : "life"}) 0 0) ${x}% 0 / 1px 100% no-repeat`).join(", ")}`;

function arrow(event, lanes) {
  const [from, to] = [event.from, event.to].map((ends) => ends.map((lane) => lanes[lane].x));
  const [left, right] = [Math.min(...from, ...to), Math.max(...from, ...to)];
  const mark = (kind, x) => html("i", { class: kind, style: `left: ${x}%` });
  return html("div", { class: "arrow" },
    html("i", { class: "shaft", style: `left: ${left}%; width: ${right - left}%` }),
    from.map((x) => mark("dot", x)),
    to.filter((x) => !from.includes(x)).map((x) => mark(x > from[0] ? "tip" : "tip back", x)));
}

function cell(events, lanes, world) {
  const event = events[world];
  const attributes = { class: `cell world-${world}`, style: lifelines(lanes) };
  if (!event) {
    const other = events[1 - world];
    return html("div", attributes, html("div", { class: "label elsewhere" }, `${TITLES[1 - world]} only: ${other.marked ? "◆ " : ""}${other.title}`));
  }
  const ends = [...event.from, ...event.to].map((lane) => lanes[lane].x);
  const middle = event.weight === "heading" ? 50 : (Math.min(...ends) + Math.max(...ends)) / 2;
  // The free space is split as the arrow's middle splits the cell, which keeps a label over it and inside.
  const columns = `display: grid; grid-template-columns: ${middle}fr auto ${100 - middle}fr`;
  attributes.class += ` ${event.weight}${event.marked ? " marked" : ""}${event.tampering.length ? " tampered" : ""}`;
  const lies = event.tampering.map((note) => html("span", { class: "lie" }, `⚠ ${note}`));
  return html("div", attributes,
    html("div", { class: "label", style: columns }, html("span", {}, event.marked ? "◆ " : "", event.title), lies),
    arrow(event, lanes));
}

function details(event, lanes, world) {
  const attributes = { "data-world": TITLES[world] };
  if (!event) return html("div", attributes, html("p", { class: "faint" }, `Nothing happens here in the ${TITLES[world].toLowerCase()}.`));
  const [from, to] = [event.from, event.to].map((ends) => ends.map((lane) => lanes[lane].name).join(", "));
  const fields = event.bytes === null ? event.fields : [...event.fields, [`${event.bytes.length / 2} bytes`, event.bytes]];
  return html("div", attributes,
    html("h4", {}, `${from === to ? from : `${from} → ${to}`}: ${event.title}`),
    html("p", { class: "faint" }, event.paper),
    event.tampering.map((note) => html("p", { class: "tampering" }, `⚠ Tampered: ${note}`)),
    html("dl", {}, fields.map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)])));
}
