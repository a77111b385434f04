// The two sequence diagrams, aligned row by row, and the stepping through them.

const VIEWS = [
  ["everything", "Everything", () => true],
  ["adversary", "What the adversary sees", (event) => event.seen],
  ["environment", "What the environment compares", (event) => event.compared],
];
const TITLES = ["Real world", "Ideal world"];
const [WIDTH, ROW, BAND] = [560, 30, 20];

function decode([from, to, title, paper, fields, bytes, tampering, [seen, compared, marked]]) {
  const text = (number) => DATA.strings[number];
  return {
    from, to, seen, compared, marked,
    title: text(title), paper: text(paper), bytes: bytes === null ? null : text(bytes),
    fields: fields.map((field) => field.map(text)), tampering: tampering.map(text),
  };
}

// Each lane is as wide as its name needs, so that ten parties fit beside the functionalities.
function layOut(run, names) {
  const weights = names.map((name) => Math.max(name.length, 3) + 1.2);
  const unit = WIDTH / weights.reduce((sum, weight) => sum + weight);
  let edge = 0;
  return names.map((name, index) => {
    const width = unit * weights[index];
    edge += width;
    const corrupt = run.corrupt.some((party) => name === `P${party}`);
    return { name, x: edge - width / 2, width, kind: corrupt ? "corrupt" : name.startsWith("F_") ? "trusted" : "" };
  });
}

function heads(lanes) {
  return svg("svg", { viewBox: `0 0 ${WIDTH} 28` }, lanes.map(({ name, x, width, kind }) => {
    const box = Math.min(width - 3, 76);
    const text = kind === "corrupt" && box > 44 ? `✕ ${name}` : name;
    return [
      svg("rect", { x: x - box / 2, y: 2, width: box, height: 22, rx: 4, class: `box ${kind}` }),
      centred(x, 17, box < 22 ? name.replace(/^P/, "") : text, width < 40 ? "small" : ""),
    ];
  }));
}

function arrow(event, lanes, y) {
  const [from, to] = [event.from, event.to].map((ends) => ends.map((lane) => lanes[lane].x));
  const [left, right] = [Math.min(...from, ...to), Math.max(...from, ...to)];
  const text = (event.marked ? "◆ " : "") + (event.tampering.length ? "⚠ " : "") + event.title;
  const label = text.length > 72 ? `${text.slice(0, 71)}…` : text;
  const half = 3.6 * label.length + 4;
  const tips = to.filter((x) => !from.includes(x)).map((x) => {
    const back = x > from[0] ? -8 : 8;
    return svg("path", { class: "tip", d: `M${x} ${y}l${back} -3.5v7z` });
  });
  return [
    svg("line", { class: "shaft", x1: left, x2: right, y1: y, y2: y }),
    from.map((x) => svg("circle", { class: "tip", cx: x, cy: y, r: 2.6 })),
    tips,
    centred(Math.min(Math.max((left + right) / 2, half), WIDTH - half), y - 7, label),
  ];
}

function details(event, lanes, world) {
  if (!event) return html("div", {}, html("p", { class: "faint" }, `Nothing happens here in the ${TITLES[world].toLowerCase()}.`));
  const [from, to] = [event.from, event.to].map((ends) => ends.map((lane) => lanes[lane].name).join(", "));
  const fields = event.bytes === null ? event.fields : [...event.fields, [`${event.bytes.length / 2} bytes`, event.bytes]];
  return html("div", {},
    html("h4", {}, `${from === to ? from : `${from} → ${to}`}: ${event.title}`),
    html("p", { class: "faint" }, event.paper),
    event.tampering.map((note) => html("p", { class: "tampering" }, `⚠ Tampered: ${note}`)),
    html("dl", {}, fields.map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)])));
}

function sequence(run) {
  const worlds = run.lanes.map((names) => layOut(run, names));
  const all = run.rows.map(([round, events]) => ({ round, events: events.map((event) => event && decode(event)) }));
  const [diagrams, panel] = [html("div", { class: "pair" }), html("div", { id: "details", class: "pair", "aria-live": "polite" })];
  const position = html("span", { id: "position", class: "faint" });
  const previous = html("button", { id: "previous", click: () => move(-1) }, "← Back");
  const next = html("button", { id: "next", click: () => move(1) }, "Next →");
  const switches = VIEWS.map(([id, title], view) => html("button", { id: `view-${id}`, click: () => show(view) }, title));
  let [rows, cursor] = [[], 0];

  function select(index, scroll) {
    cursor = Math.max(0, Math.min(index, rows.length - 1));
    rows.forEach((row, at) => row.nodes.forEach((node) => node.classList.toggle("current", at === cursor)));
    panel.replaceChildren(...worlds.map((lanes, world) => details(rows[cursor].events[world], lanes, world)));
    position.textContent = `${cursor + 1} of ${rows.length}`;
    [previous.disabled, next.disabled] = [cursor === 0, cursor === rows.length - 1];
    if (scroll) rows[cursor].nodes[0].scrollIntoView({ block: "nearest" });
  }
  const move = (by) => select(cursor + by, true);
  const marked = () => rows.findIndex((row) => row.events.some((event) => event?.marked));

  function show(view) {
    const origin = rows[cursor]?.origin;
    switches.forEach((button, index) => button.setAttribute("aria-pressed", index === view));
    rows = all
      .map(({ round, events }, origin) => ({ round, origin, nodes: [], events: events.map((event) => (event && VIEWS[view][2](event) ? event : null)) }))
      .filter((row) => row.events.some(Boolean));
    diagrams.replaceChildren(...worlds.map((lanes, world) => {
      const [bands, drawn] = [[], []];
      let y = 0;
      rows.forEach((row, index) => {
        if (row.round !== rows[index - 1]?.round) {
          bands.push(svg("rect", { class: "band", x: 0, y: y + 3, width: WIDTH, height: BAND - 4 }),
            svg("text", { class: "small", x: 4, y: y + 15, "font-weight": 700 }, row.round ? `Round ${row.round}` : "Setup"));
          y += BAND;
        }
        const event = row.events[world];
        const kind = `row${event?.marked ? " marked" : ""}${event?.tampering.length ? " tampered" : ""}`;
        row.nodes.push(svg("g", { class: kind, click: () => select(index, true) },
          svg("rect", { class: "back", x: 1, y, width: WIDTH - 2, height: ROW, rx: 4 }), event && arrow(event, lanes, y + ROW - 8)));
        drawn.push(row.nodes[world]);
        y += ROW;
      });
      const lifelines = lanes.map(({ x, kind }) => svg("line", { class: `life ${kind}`, x1: x, x2: x, y1: 0, y2: y }));
      return svg("svg", { viewBox: `0 0 ${WIDTH} ${y + 4}` }, lifelines, bands, drawn);
    }));
    const kept = rows.findIndex((row) => row.origin >= origin);
    select(origin === undefined ? marked() : kept < 0 ? rows.length : kept, false);
  }

  show(0);
  const node = html("section", { id: "sequence" },
    html("div", { class: "heads" },
      html("div", { class: "tools" }, switches, html("span", { class: "gap" }), position, previous, next),
      html("div", { class: "pair" }, worlds.map((lanes, world) => html("div", {}, html("h4", {}, TITLES[world]), heads(lanes))))),
    diagrams, panel);
  const reveal = () => {
    show(0);
    select(marked(), true);
  };
  return { node, move, reveal };
}
