// One view of one session, and the stepping through it. Only the diagram scrolls, so the buttons stay put.

// `start` has a `row`, from 1, and the `world` that a phone shows. `onMove` is told of each change to those.
function sequence(view, start, onMove) {
  const worlds = view.lanes.map(layOut);
  const rows = view.rows.map(([round, ...numbers]) => {
    const events = numbers.map((number) => (number === null ? null : decode(number)));
    const present = events.filter(Boolean);
    return {
      round, events,
      stage: present.find((event) => event.stage)?.stage,
      isHeading: present.some((event) => event.weight === "heading"),
      isRoutine: present.every((event) => event.weight === "routine"),
      isMarked: present.some((event) => event.marked),
    };
  });
  if (!rows.length) return { node: html("p", { id: "sequence", class: "faint" }, "Nothing of this run is in this view."), move() {}, reveal() {} };

  const unfolded = new Set();
  const isShown = (row) => !row.isRoutine || unfolded.has(row.stage);
  const marked = rows.findIndex((row) => row.isMarked);
  const panel = html("div", { id: "details", class: "pair", "aria-live": "polite" });
  const position = html("span", { id: "position", class: "faint" });
  const previous = html("button", { id: "previous", click: () => move(-1) }, "← Back");
  const next = html("button", { id: "next", click: () => move(1) }, "Next →");
  let cursor = 0;

  const drawn = rows.map((row, index) => {
    const fold = (event) => {
      event.stopPropagation();
      if (!unfolded.delete(row.stage)) unfolded.add(row.stage);
      go(index);
    };
    row.toggle = row.isHeading && html("button", { class: "fold", click: fold });
    row.node = html("div", { class: "row pair", click: () => go(index) },
      row.toggle, worlds.map((lanes, world) => cell(row.events, lanes, world)));
    const band = row.round !== rows[index - 1]?.round && html("div", { class: "band" }, row.round ? `Round ${row.round}` : "Setup");
    return [band, row.node];
  });
  const diagram = html("div", { id: "diagram", tabindex: 0 },
    html("div", { class: "heads pair" }, worlds.map((lanes, world) =>
      html("div", { class: `world-${world}` }, html("h4", {}, TITLES[world]), heads(lanes)))),
    drawn);

  const neighbour = (by) => (by > 0
    ? rows.findIndex((row, index) => index > cursor && isShown(row))
    : rows.findLastIndex((row, index) => index < cursor && isShown(row)));

  function select(index) {
    cursor = Math.max(0, Math.min(index, rows.length - 1));
    if (rows[cursor].isRoutine) unfolded.add(rows[cursor].stage);
    rows.forEach((row, at) => {
      row.node.hidden = !isShown(row);
      row.node.classList.toggle("current", at === cursor);
      if (!row.toggle) return;
      row.toggle.textContent = unfolded.has(row.stage) ? "▾ fold" : "▸ rounds";
      row.toggle.setAttribute("aria-expanded", unfolded.has(row.stage));
    });
    panel.replaceChildren(...worlds.map((lanes, world) => details(rows[cursor].events[world], lanes, world)));
    panel.scrollTop = 0;
    position.textContent = `${cursor + 1} of ${rows.length}`;
    [previous.disabled, next.disabled] = [neighbour(-1) < 0, neighbour(1) < 0];
  }

  function reveal() {
    const { offsetTop, offsetHeight } = rows[cursor].node;
    const heads = diagram.firstChild.offsetHeight;
    // A neighbour stays in sight on each side, if there is room.
    const margin = Math.max(0, Math.min(offsetHeight + 8, (diagram.clientHeight - heads - offsetHeight) / 2));
    const [above, below] = [offsetTop - heads - margin, offsetTop + offsetHeight + margin - diagram.clientHeight];
    diagram.scrollTop = Math.min(above, Math.max(below, diagram.scrollTop));
  }

  function go(index) {
    select(index);
    reveal();
    onMove({ row: cursor + 1 });
  }

  function move(by) {
    if (neighbour(by) < 0) return;
    go(neighbour(by));
    const { top, bottom } = diagram.getBoundingClientRect();
    if (top < 0 || bottom > innerHeight) node.scrollIntoView();
  }

  // A phone has room for one world at a time.
  const flip = html("button", { id: "flip", click() {
    showIdeal(!node.classList.contains("ideal"));
    reveal();
    onMove({ world: node.classList.contains("ideal") && "ideal" });
  } });
  function showIdeal(isWanted) {
    flip.textContent = node.classList.toggle("ideal", isWanted && worlds.length > 1) ? "Show real" : "Show ideal";
  }

  const node = html("section", { id: "sequence", class: worlds.length > 1 ? "" : "single" },
    html("div", { class: "tools" }, previous, next, position, worlds.length > 1 && flip), diagram, panel);
  showIdeal(start.world === "ideal");
  select(start.row ? start.row - 1 : marked);
  return { node, move, reveal };
}
