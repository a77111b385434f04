// The UC picture of one world: who runs what, who trusts which box, and which simulators surround the adversary.

function named(actors, role) {
  const names = actors.filter(([, own]) => own === role).map(([name]) => name);
  const [parties, others] = [true, false].map((isParty) => names.filter((name) => /^P\d/.test(name) === isParty));
  return [...(parties.length > 6 ? [`${parties.length} parties`] : parties), ...others].join(", ");
}

function picture(actors, { protocols, boxes, simulators }, world) {
  const box = (kind, title, ...content) => html("div", { class: `box ${kind}` }, html("strong", {}, title), content);
  const chips = (names, kind) => html("div", { class: "chips" }, names.map((name) => html("span", { class: `box ${kind}` }, name)));
  const wire = (text) => html("div", { class: "wire faint" }, text);

  const adversary = box("corrupt", "Adversary", html("div", {}, named(actors, "corrupt") || "no party"));
  const opponent = simulators.reduceRight((inner, { name, job, plays }) =>
    box("simulator", `Simulator ${name}`, html("div", { class: "faint" }, plays.length ? `${job}, and acts as` : job), chips(plays, "trusted"), inner), adversary);
  const honest = box("", named(actors, "honest"),
    protocols.length ? chips(protocols, "") : html("div", { class: "faint" }, "only pass inputs and outputs on"));
  const hasBoxes = boxes.length > 0;
  return html("figure", { class: world ? "picture ideal" : "picture" },
    html("h4", {}, TITLES[world]),
    box("", "Environment Z", " gives inputs, sees outputs and guesses the world"),
    html("div", { class: "sides" },
      html("div", {}, wire("inputs, outputs"), honest, hasBoxes && wire("calls")),
      html("div", { class: "link" }),
      html("div", {}, wire("talks to the adversary"), opponent, hasBoxes && wire("acts for the corrupt"))),
    hasBoxes && box("trusted", boxes.join(", ")),
    html("figcaption", {}, world
      ? `The outermost simulator talks to ${boxes[0]}. Each simulator invents what the one inside it expects to see.`
      : `The honest parties run ${protocols.join(", ")}, ${hasBoxes ? `and call ${boxes.join(" and ")}` : "with no trusted party"}.`));
}
