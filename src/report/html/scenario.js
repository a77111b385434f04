// The page of one scenario.

const MARKS = { pass: "✓", fail: "✗", error: "!", skipped: "–" };
const MEANINGS = {
  "completeness": "Signers who agree, and get correct shares in time, get their result.",
  "validity": "Every signature that is output verifies on its own message.",
  "unforgeability": "Nothing verifies that a signer set did not ask for.",
  "single-use": "No honest party releases two values for one slot.",
  "same-outcomes": "Both worlds give the same outputs in the same rounds.",
  "same-transcript": "The environment's views are equal byte for byte.",
  "same-setup": "The key shares have degree t − 1, and Tuple matches the corrupt keys.",
  "same-relations": "The honest tuples satisfy the same relations in both worlds.",
  "key-agreement": "Honest parties that get a key get the same one, with shares of it.",
  "no-crash": "No honest program crashes or hangs over what its peers do.",
  "freshness": "Seeds, keys and presignatures are not those of another session or run.",
  "blame": "No honest party is named as a culprit.",
  "correlation": "After a success, the expanded shares multiply out.",
  "tamper-evidence": "No honest party ignores a change to a message of setup.",
  "secrecy": "No generic distinguisher finds an honest secret in a passive adversary's view.",
  "binding": "Each commitment, challenge and echo is hashed from all that it should be.",
  "same-messages": "In setup, the adversary gets messages of the same tags and lengths in both worlds.",
  "advantage": "The script's distinguisher outputs 1 as often in one world as in the other.",
};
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
      html("td", { class: details.length ? "" : "faint" }, details.join(" ") || MEANINGS[name]));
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

function legend(run, view) {
  const has = (name) => run.checks.some((check) => check.name === name);
  if (view === "adversary") {
    return "What reaches the corrupt parties, what they send, and the requests and outputs that the environment passes on. " +
      "It cannot see a simulator, so both sides have the same actors." +
      (run.facts.some((fact) => /^engine (native|mp-spdz)/.test(fact)) && run.worlds !== "not-compared"
        ? " The simulators are for the hybrid model, so on the ideal side calls to F_ROT and F_zero replace their protocols." : "");
  }
  if (view === "environment") {
    return [
      has("same-transcript")
        ? "These are compared byte for byte."
        : "Each world has its own keys, so outputs are compared by kind and round, and not by their bytes.",
      "The reason for an abort or a refusal is not compared.",
      has("same-messages") && "The tags and lengths of setup messages are compared too: see the adversary's view.",
      has("same-relations") && "So are the relations among the tuples.",
    ].filter(Boolean).join(" ");
  }
  return "Z is the environment and S the simulators. Dashed boxes are corrupt, ⚠ marks tampering, and ◆ is where a check first trips. " +
    "A step is an entry of the file, and takes some rounds. Move with the ← and → keys, or click a row.";
}

// `place` has the `session`, the `view` and the `row` of the link. `link` gives the address of another place.
function scenarioPage(scenario, place, link) {
  const { run, causes } = scenario;
  const title = html("h2", {}, scenario.name, verdict(scenario, "badge"));
  const failures = causes.length > 0 && html("div", { class: `notice ${scenario.verdict === "skipped" ? "neutral" : ""}` },
    scenario.verdict === "skipped" && html("p", {}, html("strong", {}, "Not run, which is no failure.")),
    causes.map((cause) => html("p", {}, cause)), html("p", {}, html("code", {}, scenario.command)));
  if (!run) return { nodes: [title, failures] };

  const session = run.sessions.find(({ name }) => name === place.session) ?? run.sessions[0];
  const view = Object.hasOwn(session.views, place.view) ? place.view : "everything";
  const at = (changes) => link({ session: session.title && session.name, view, ...changes });
  const stepper = sequence(run, session.views[view], place.row, (row) => history.replaceState(null, "", at({ row })));
  const tab = (id, isCurrent, changes, text) => html("a", { id, class: "tab", href: at(changes), "aria-current": isCurrent }, text);

  const isMarked = ([, ...numbers]) => numbers.some((number) => number !== null && decode(number).marked);
  const culprit = run.sessions.find(({ views }) => views.everything.rows.some(isMarked));
  const show = () => {
    location.hash = at({ session: culprit.title && culprit.name, view: "everything", row: culprit.views.everything.rows.findIndex(isMarked) + 1 });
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
    html("div", { class: "pair" }, session.pictures.map((boxes, world) => picture(run, boxes, world)),
      run.uncompared && html("p", { class: "faint" }, run.uncompared)),
    html("h3", {}, "Round by round"),
    html("div", { class: "tools" }, Object.keys(session.views).map((id) => tab(`view-${id}`, id === view, { view: id }, VIEWS[id]))),
    html("p", { id: "legend", class: "faint" }, legend(run, view)),
    stepper.node,
    html("div", { class: "pair" },
      html("div", {}, html("h3", {}, "Checks"), checks(run)),
      html("div", { id: "traffic" }, html("h3", {}, "Traffic between parties in the real world"), trafficChart(session.traffic))),
    run.notes.map((note) => html("p", { class: "faint" }, note)),
  ];
  return { nodes, stepper };
}
