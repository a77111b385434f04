// The page of one scenario.

const MARKS = { pass: "✓", fail: "✗", error: "!", skipped: "–" };
const VIEWS = { everything: "Everything", adversary: "What the adversary sees", environment: "What the environment compares" };
const verdict = (scenario, kind = "") =>
  html("span", { class: `${scenario.verdict} ${kind}` }, `${MARKS[scenario.verdict]} ${scenario.verdict}`);

function checkState({ instances, details }) {
  if (details.length) return { style: "fail", words: "✗ trips" };
  if (!instances) return { style: "faint", words: "– nothing to check" };
  return { style: "pass", words: `✓ holds (${instances})` };
}

function checks(run) {
  return html("table", { id: "checks" }, run.checks.map((check) => {
    const { name, details } = check;
    const { style, words } = checkState(check);
    return html("tr", {},
      html("td", { class: `short ${style}` }, words),
      html("td", { class: "short" }, name),
      html("td", { class: details.length ? "" : "faint" }, details.join(" ") || DATA.meanings[name]));
  }));
}

function advantage({ real, ideal, samples, low, high }) {
  const row = (name, value) => html("tr", {}, html("td", { class: "short" }, name), html("td", {}, value));
  return html("div", { id: "advantage" },
    html("h3", {}, `The distinguisher, in ${samples} independent runs of each world`),
    html("table", {},
      row("Share of 1s in the real world", real.toFixed(3)),
      row("Share of 1s in the ideal world", ideal.toFixed(3)),
      row("Advantage, real less ideal", `between ${low.toFixed(3)} and ${high.toFixed(3)}`)));
}

function legend({ legend, lanes }, view) {
  if (view === "adversary") {
    return "What reaches the corrupt parties, what they send, and the inputs and outputs that the environment passes on. " +
      `It cannot see a simulator, so both sides have the same actors. ${legend}`;
  }
  if (view === "environment") return `${legend} The reason for an abort or a refusal is not compared.`;
  return `Z is the environment${lanes.length > 1 ? " and S the simulators" : ""}. Dashed boxes are corrupt, ⚠ marks tampering, ` +
    "and ◆ is where a check first trips. Move with the ← and → keys, or click a row.";
}

// The statement's own box starts open.
const definitions = (run) => run.definitions.length > 0 && html("aside", { id: "definitions" },
  run.definitions.map(([name, number], index) => html("details", index ? {} : { open: "" },
    html("summary", {}, `What ${name} does`),
    DATA.shared[number].includes("fn functionality")
      ? html("pre", {}, DATA.shared[number])
      : DATA.shared[number].split("\n").map((line) => html("p", {}, line.replace(/^- /, ""))))));

// `place` has the `session`, the `view`, the `row` and the `world` of the link. `link` gives the address of another place.
function scenarioPage(scenario, place, link) {
  const { run, causes } = scenario;
  const title = html("h2", {}, scenario.name, verdict(scenario, "badge"));
  const failures = causes.length > 0 && html("div", { class: `notice ${scenario.verdict === "skipped" ? "neutral" : ""}` },
    scenario.verdict === "skipped" && html("p", {}, html("strong", {}, "Not run, which is no failure.")),
    causes.map((cause) => html("p", {}, cause)), html("p", {}, html("code", {}, scenario.command)));
  if (!run) return { nodes: [title, failures] };

  const session = run.sessions.find(({ name }) => name === place.session) ?? run.sessions[0];
  const view = Object.hasOwn(session.views, place.view) ? place.view : "everything";
  const here = { session: session.title && session.name, view, row: place.row, world: place.world };
  const tabs = new Map();
  const aim = () => tabs.forEach((changes, node) => node.setAttribute("href", link({ ...here, row: null, ...changes })));
  const stepper = sequence(session.views[view], place, (changes) => {
    history.replaceState(null, "", link(Object.assign(here, changes)));
    aim();
  });
  function tab(id, isCurrent, changes, text) {
    const node = html("a", { id, class: "tab", "aria-current": isCurrent }, text);
    tabs.set(node, changes);
    return node;
  }

  const markedWorld = ([, ...numbers]) => numbers.findIndex((number) => number !== null && decode(number).marked);
  const isMarked = (row) => markedWorld(row) >= 0;
  const culprit = run.sessions.find(({ views }) => views.everything.rows.some(isMarked));
  const show = () => {
    const { rows } = culprit.views.everything;
    const index = rows.findIndex(isMarked);
    // The link may be the present one, so the page does not wait for it to change.
    history.pushState(null, "", link({ session: culprit.title && culprit.name, row: index + 1, world: markedWorld(rows[index]) && "ideal" }));
    drawMain();
    document.getElementById("sequence").scrollIntoView();
  };
  const nodes = [
    title,
    html("p", {}, run.description),
    html("ul", { class: "facts" }, run.facts.map((fact) => html("li", {}, fact))),
    run.headline && html("div", { id: "difference", class: "notice" }, html("p", {},
      html("strong", {}, run.worlds === "differ" ? "◆ First difference. " : "◆ First violation. "), run.headline, " ",
      culprit && html("button", { click: show }, "Show"))),
    failures,
    run.advantage && advantage(run.advantage),
    run.script && html("details", { id: "script", open: "" }, html("summary", {}, "The adversary's script"), html("pre", {}, run.script)),
    session.title && html("div", { id: "sessions", class: "tools" },
      run.sessions.map((other, index) => tab(`session-${index}`, other === session, { session: other.name }, other.title))),
    html("h3", {}, "Who talks to whom"),
    html("div", { class: "pair" }, session.pictures.map((boxes, world) => picture(session.views.everything.lanes[world], boxes, world)),
      run.uncompared && html("p", { class: "faint" }, run.uncompared)),
    html("h3", {}, "Round by round"),
    html("div", { class: "tools" }, Object.keys(session.views).map((id) => tab(`view-${id}`, id === view, { view: id }, VIEWS[id]))),
    html("p", { id: "legend", class: "faint" }, legend(session.views[view], view)),
    html("div", { class: "beside" }, stepper.node, definitions(run)),
    html("div", { class: "summary" },
      html("div", {}, html("h3", {}, "Checks"), checks(run)),
      html("div", { id: "traffic" }, html("h3", {}, "Traffic between parties in the real world"), trafficChart(session.traffic))),
    run.notes.map((note) => html("p", { class: "faint" }, note)),
  ];
  aim();
  return { nodes, stepper };
}
