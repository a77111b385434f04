// The UC picture of one world: who can talk to whom.

function wiring(run, ideal) {
  const protocol = {
    signing: "π_TBBS+", preprocessing: "π_Prep", composed: "π_TBBS+ over π_Prep", keygen: "the DKG", seedgen: "seed generation",
  }[run.statement];
  if (ideal) {
    const target = { preprocessing: "F_Prep", keygen: "F_KG", seedgen: "F_Setup" }[run.statement] ?? "F_tsig";
    const [simulator, job] = {
      signing: ["S1", "plays F_Prep and the honest signers"],
      preprocessing: ["S2", "plays F_KG and F_Setup, knowing only pk"],
      composed: ["S1 with S2", "plays F_KG, F_Setup and the honest signers"],
      keygen: ["S", "extracts the corrupt dealings, and deals F_KG's polynomial"],
      seedgen: ["S", "plays F_ROT and F_zero, and turns the key check into a guess"],
    }[run.statement];
    return {
      boxes: [target], simulator,
      caption: `Honest parties only pass inputs to ${target} and outputs back. ${simulator} ${job}, so that the adversary cannot tell.`,
    };
  }
  if (run.engine === "black-box") return { boxes: [], caption: "Every party is a copy of the program under test." };
  if (run.statement === "keygen") return { boxes: [], caption: "Honest parties run the DKG, with no trusted party." };
  if (run.statement === "seedgen") {
    const trust = run.engine === "hybrid" ? "trusting F_ROT for OT and F_zero for the key check" : "with no trusted party";
    return { boxes: [], caption: `Honest parties run ${protocol}, ${trust}.` };
  }
  const boxes = run.statement === "signing" ? ["F_Prep"] : run.engine === "ideal" ? ["F_KG", "F_Setup"] : [];
  const trust = boxes.length
    ? `and trust ${boxes.join(" and ")}`
    : run.engine === "hybrid"
      ? "and make keys and seeds themselves, trusting F_ROT for OT and F_zero for the key check"
      : `and make keys and seeds themselves (${run.engine} engine), with no trusted party`;
  return { boxes, caption: `Honest parties run ${protocol} ${trust}.` };
}

function picture(run, ideal) {
  const { boxes, simulator, caption } = wiring(run, ideal);
  const [wires, shapes] = [[], []];
  const wire = (x1, y1, x2, y2, kind = "") => wires.push(svg("line", { x1, y1, x2, y2, class: `wire ${kind}` }));
  const box = (x, y, width, text, kind = "") => shapes.push(
    svg("rect", { x: x - width / 2, y: y - 13, width, height: 26, rx: 5, class: `box ${kind}` }),
    centred(x, y + 4, text, width < 34 ? "small" : ""));

  // Honest parties on the left; the corrupt ones are part of the adversary on the right.
  const honest = Array.from({ length: run.parties }, (_, index) => index + 1).filter((p) => !run.corrupt.includes(p));
  const names = honest.length > 10 ? [`${honest.length} honest parties`] : honest.map((party) => `P${party}`);
  if (run.lanes[0].includes("Client")) names.unshift("Client");
  const pitch = Math.min(names.length === 1 ? 160 : 70, 340 / names.length);
  const xs = names.map((_, index) => 175 + pitch * (index - (names.length - 1) / 2));
  const [top, middle, bottom, right] = [15, 78, 146, 470];
  box(280, top, 550, "Environment Z: gives inputs, sees outputs, guesses the world");
  names.forEach((name, index) => {
    wire(xs[index], top, xs[index], middle);
    box(xs[index], middle, names.length === 1 ? (honest.length > 10 ? 150 : 60) : pitch - (pitch > 50 ? 14 : 4), name);
  });
  const owned = run.corrupt.length > 4 ? `${run.corrupt.length} parties` : run.corrupt.map((p) => `P${p}`).join(" ");
  wire(right, top, right, middle, "corrupt");
  box(right, middle, 170, owned ? `Adversary: ${owned}` : "Adversary: no party", "corrupt");

  const centres = boxes.map((_, index) => (ideal ? 175 : 280) + 150 * (index - (boxes.length - 1) / 2));
  boxes.forEach((name, index) => {
    xs.forEach((x, at) => names[at] === "Client" || wire(x, middle + 13, centres[index], bottom - 13));
    if (!ideal) wire(right, middle + 13, centres[index], bottom - 13, "corrupt");
    box(centres[index], bottom, 110, name, "trusted");
  });
  if (ideal) {
    wire(right, middle, right, bottom, "corrupt");
    wire(centres[0], bottom, right, bottom);
    shapes.push(centred(308, bottom - 6, "adversarial interface", "small"));
    box(right, bottom, 170, `Simulator ${simulator}`);
  } else if (run.statement !== "preprocessing" || !boxes.length) {
    wire(xs[0], middle, xs.at(-1), middle);
    // Channels are private, so the adversary is on them only through a corrupt party.
    if (owned) wire(xs.at(-1), middle, right, middle, "corrupt");
  }
  return html("figure", {},
    html("h4", {}, TITLES[Number(ideal)]),
    svg("svg", { viewBox: "0 0 560 164", role: "img", "aria-label": caption }, wires, shapes),
    html("figcaption", {}, caption));
}
