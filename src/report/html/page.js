// The list of scenarios, the overview, and the page of one scenario.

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
};
const byId = (id) => document.getElementById(id);
const verdict = (scenario, kind = "") =>
  html("span", { class: `${scenario.verdict} ${kind}` }, `${MARKS[scenario.verdict]} ${scenario.verdict}`);
let stepper = null;

function matching() {
  const [text, wanted] = [byId("filter").value.toLowerCase(), byId("verdict").value];
  return DATA.scenarios.map((scenario, index) => ({ scenario, link: `#${index + 1}` })).filter(({ scenario }) =>
    (!wanted || [scenario.verdict, scenario.run?.worlds].includes(wanted)) &&
    [scenario.name, scenario.file, scenario.run?.description].join(" ").toLowerCase().includes(text));
}

function overview() {
  const rows = matching().map(({ scenario, link }) => html("tr", {},
    html("td", { class: "short" }, verdict(scenario)),
    html("td", {}, html("a", { href: link }, scenario.name)),
    html("td", { class: "short" }, scenario.run?.facts[0]),
    html("td", { class: "short" }, scenario.run?.worlds),
    html("td", {}, scenario.verdict === "pass" ? scenario.run.description : scenario.causes[0])));
  return [
    html("h2", {}, "The real and the ideal world"),
    html("p", {}, "Each scenario runs twice: against the real protocol, and against an ideal functionality that is secure by " +
      "definition, with a simulator inventing what the adversary expects to see. The protocol is secure if no environment " +
      "can tell the two apart. A scenario passes when it does what its file expects, which may be that the worlds differ."),
    html("table", { id: "overview" },
      html("tr", {}, ["Verdict", "Scenario", "Committee", "Worlds", "Lesson or cause"].map((title) => html("th", {}, title))), rows),
  ];
}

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

function story(scenario) {
  const { run, causes } = scenario;
  const title = html("h2", {}, scenario.name, verdict(scenario, "badge"));
  const failures = causes.length > 0 && html("div", { class: "notice" },
    causes.map((cause) => html("p", {}, cause)), html("p", {}, html("code", {}, scenario.command)));
  if (!run) return [title, failures];
  stepper = sequence(run);
  return [
    title,
    html("p", {}, run.description),
    html("ul", { class: "facts" }, run.facts.map((fact) => html("li", {}, fact))),
    run.headline && html("div", { id: "difference", class: "notice" }, html("p", {},
      html("strong", {}, run.worlds === "differ" ? "◆ First difference. " : "◆ First violation. "), run.headline, " ",
      html("button", { click: stepper.reveal }, "Show"))),
    failures,
    html("h3", {}, "Who talks to whom"),
    html("div", { class: "pair" }, picture(run, false),
      run.lanes[1] ? picture(run, true) : html("p", { class: "faint" }, run.uncompared)),
    html("h3", {}, "Round by round"),
    html("p", { class: "faint" }, "Step with the ← and → keys, or click a row. Z is the environment and S the simulator. " +
      "Dashed boxes are corrupt, ⚠ marks tampering, and ◆ is where a check first trips."),
    stepper.node,
    html("div", { class: "pair" },
      html("div", {}, html("h3", {}, "Checks"), checks(run)),
      html("div", {}, html("h3", {}, "Traffic between parties in the real world"), trafficChart(run))),
    run.notes.map((note) => html("p", { class: "faint" }, note)),
  ];
}

function current() {
  return DATA.scenarios[DATA.scenarios.length === 1 ? 0 : Number(location.hash.slice(1)) - 1];
}

function drawList() {
  byId("list").replaceChildren(...matching().map(({ scenario, link }) => html("li", {},
    html("a", { href: link, "aria-current": scenario === current() },
      html("span", { class: scenario.verdict, title: scenario.verdict }, MARKS[scenario.verdict]), scenario.name))));
}

function drawMain() {
  stepper = null;
  byId("main").replaceChildren();
  fill(byId("main"), {}, current() ? story(current()) : overview());
}

byId("summary").textContent = Object.keys(MARKS)
  .map((kind) => [DATA.scenarios.filter((scenario) => scenario.verdict === kind).length, kind])
  .filter(([count]) => count).map(([count, kind]) => `${count} ${kind}`).join(", ");
for (const id of ["filter", "verdict"]) {
  byId(id).addEventListener("input", () => {
    drawList();
    if (!current()) drawMain();
  });
}
addEventListener("hashchange", () => {
  drawList();
  drawMain();
  scrollTo(0, 0);
});
addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by || !stepper || event.altKey || event.metaKey || event.target.matches("input, select")) return;
  event.preventDefault();
  stepper.move(by);
});
drawList();
drawMain();
