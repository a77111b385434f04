// The list of scenarios, the overview, and the links: #scenario=NAME&session=NAME&view=VIEW&row=NUMBER&world=ideal.

const byId = (id) => document.getElementById(id);
let shown = {};

// A name, unless two scenarios have it.
const keyOf = (scenario) => (DATA.scenarios.some((other) => other !== scenario && other.name === scenario.name) ? scenario.file : scenario.name);
const linkTo = (scenario, place = {}) =>
  `#${new URLSearchParams(Object.entries({ scenario: keyOf(scenario), ...place }).filter(([, value]) => value))}`;

function linked() {
  const place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const named = DATA.scenarios.find((scenario) => [keyOf(scenario), scenario.file].includes(place.scenario));
  const only = place.scenario === undefined && DATA.scenarios.length === 1 && DATA.scenarios[0];
  return { ...place, name: place.scenario, scenario: named ?? only, row: Number.parseInt(place.row, 10) };
}

function matching() {
  const [text, wanted] = [byId("filter").value.toLowerCase(), byId("verdict").value];
  return DATA.scenarios.filter((scenario) =>
    (!wanted || [scenario.verdict, scenario.run?.worlds].includes(wanted)) &&
    [scenario.name, scenario.file, scenario.run?.description].join(" ").toLowerCase().includes(text));
}

const NO_MATCH = "No scenario matches the filter.";

const hasIdealWorld = DATA.scenarios.some(({ run }) => run && !run.uncompared);

function introduction() {
  const alone = "runs only in the real world, and is judged by the properties of that run.";
  if (!hasIdealWorld) return `No scenario here has an ideal world. Each ${alone} It passes when it does what its file expects.`;
  return "A scenario runs twice: against the real protocol, and against an ideal functionality that is secure by " +
    "definition, with a simulator inventing what the adversary expects to see. The protocol is secure if no environment " +
    "can tell the two apart. A scenario passes when it does what its file expects, which may be that the worlds differ." +
    (DATA.scenarios.some(({ run }) => run?.uncompared) ? ` One that is marked not-compared ${alone}` : "");
}

function overview(missing) {
  const rows = matching().map((scenario) => html("tr", {},
    html("td", { class: "short" }, verdict(scenario)),
    html("td", {}, html("a", { href: linkTo(scenario) }, scenario.name)),
    html("td", { class: "short wide" }, scenario.run?.facts[0]),
    html("td", { class: "short wide" }, scenario.run?.worlds),
    html("td", {}, scenario.verdict === "pass" ? scenario.run.description : scenario.causes[0])));
  const titles = [["Verdict"], ["Scenario"], ["Setting", "wide"], ["Worlds", "wide"], ["Lesson or cause"]];
  return [
    missing && html("p", { class: "notice neutral" }, `This report has no scenario called ${missing}.`),
    html("h2", {}, hasIdealWorld ? "The real and the ideal world" : "Runs of the real world"),
    html("p", {}, introduction()),
    rows.length
      ? html("table", { id: "overview" }, html("tr", {}, titles.map(([title, kind = ""]) => html("th", { class: kind }, title))), rows)
      : html("p", { id: "empty" }, NO_MATCH),
  ];
}

function drawList() {
  const current = linked().scenario;
  const items = matching().map((scenario) => html("li", {},
    html("a", { href: linkTo(scenario), "aria-current": scenario === current },
      html("span", { class: scenario.verdict, title: scenario.verdict }, MARKS[scenario.verdict]), scenario.name)));
  byId("list").replaceChildren(...(items.length ? items : [html("li", { class: "faint" }, NO_MATCH)]));
}

function drawMain() {
  const place = linked();
  const { scenario } = place;
  const top = scenario && scenario === shown.scenario ? scrollY : 0;
  const { nodes, stepper } = scenario ? scenarioPage(scenario, place, (other) => linkTo(scenario, other)) : { nodes: overview(place.name) };
  byId("main").replaceChildren();
  fill(byId("main"), {}, [!DATA.complete && html("p", { id: "incomplete", class: "notice" }, "The run was interrupted, so this report is incomplete."), nodes]);
  scrollTo(0, top);
  if (place.row && scenario !== shown.scenario) byId("sequence")?.scrollIntoView();
  stepper?.reveal();
  shown = { scenario, stepper };
}

byId("summary").textContent = Object.keys(MARKS)
  .map((kind) => [DATA.scenarios.filter((scenario) => scenario.verdict === kind).length, kind])
  .filter(([count]) => count).map(([count, kind]) => `${count} ${kind}`).join(", ");
for (const id of ["filter", "verdict"]) {
  byId(id).addEventListener("input", () => {
    drawList();
    if (!shown.scenario) drawMain();
  });
}
addEventListener("hashchange", () => {
  drawList();
  drawMain();
});
// A browser would otherwise put the last page's position back, after this one has been drawn.
history.scrollRestoration = "manual";
addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by || !shown.stepper || event.altKey || event.metaKey || event.target.matches("input, select")) return;
  event.preventDefault();
  shown.stepper.move(by);
});
drawList();
drawMain();
