// Draws `parties` and `hops`, which the template defines, in the page's theme and at its width.

const THEMES = {
  light: {
    ink: "#262b36", muted: "#59616f", line: "#b9c0cb", fill: "#f4f6f9",
    subject: "#1f5fbf", listed: "#b42318", listedFill: "#fdeceb", doubt: "#b26a00",
  },
  dark: {
    ink: "#f0f2f6", muted: "#a8b0bd", line: "#4c5463", fill: "#262625",
    subject: "#2f6fd0", listed: "#ff8f85", listedFill: "#40201f", doubt: "#f2bb5b",
  },
};
const FACE = "Helvetica, Arial, sans-serif";
const MARGIN = 12;
// Below this the names cannot be read, so the drawing is left to be dragged.
const SMALLEST_SCALE = 0.6;

const container = document.getElementById("network");
const nodes = new vis.DataSet();
const edges = new vis.DataSet();
const network = new vis.Network(container, { nodes, edges }, {
  physics: false,
  layout: { improvedLayout: false },
  // The wheel scrolls the page, and the buttons zoom.
  interaction: { zoomView: false, tooltipDelay: 150 },
  nodes: { margin: 8, widthConstraint: { maximum: 150 }, chosen: false },
  edges: { width: 1.4, chosen: false },
});
const byId = new Map(parties.map((party) => [party.id, party]));

function tooltip(text) {
  const element = document.createElement("div");
  element.style.whiteSpace = "pre-line";
  element.textContent = text;
  return element;
}

function paint(scheme, paper) {
  const theme = { ...THEMES[scheme], paper };
  document.documentElement.style.colorScheme = scheme;
  for (const [name, colour] of Object.entries(theme)) {
    document.documentElement.style.setProperty(`--${name}`, colour);
  }
  nodes.update(parties.map((party) => {
    const plain = party.subject ? theme.subject : party.answer ? theme.ink : theme.line;
    return {
      id: party.id,
      shape: party.shape,
      label: party.label,
      title: tooltip(party.title),
      color: {
        background: party.subject ? theme.subject : party.listed ? theme.listedFill : theme.fill,
        border: party.listed ? theme.listed : plain,
      },
      borderWidth: party.answer || (party.subject && party.listed) ? 2.5 : 1.2,
      shapeProperties: { borderDashes: party.doubted && [5, 4] },
      font: { face: FACE, size: 13, color: party.subject ? "#ffffff" : theme.ink },
    };
  }));
  edges.update(hops.map((hop, id) => ({
    ...hop,
    id,
    title: tooltip(hop.title),
    arrows: { to: { enabled: Boolean(hop.arrows), scaleFactor: 0.65 } },
    color: hop.dashes ? theme.doubt : theme.muted,
    widthConstraint: { maximum: 90 },
    font: { face: FACE, size: 12, color: theme.muted, background: theme.paper, strokeWidth: 0 },
    smooth: bend(hop),
  })));
}

// Bends hops that would hide one another, or run through the other parties of their tier.
function bend(hop) {
  const pair = (each) => JSON.stringify([each.from, each.to].sort());
  const twins = hops.filter((other) => pair(other) === pair(hop));
  const from = byId.get(hop.from), to = byId.get(hop.to), rank = twins.indexOf(hop);
  const skips = from.tier === to.tier && Math.abs(from.across - to.across) > 1.5;
  const amount = skips ? 0.35 + 0.2 * rank : 0.26 * (rank - (twins.length - 1) / 2);
  if (!amount) return false;
  const clockwise = amount > 0 === hop.from < hop.to;
  return { enabled: true, type: clockwise ? "curvedCW" : "curvedCCW", roundness: Math.abs(amount) };
}

// Tiers run across the page or down it, whichever leaves the names larger.
function arrange() {
  const width = container.clientWidth;
  if (!width) return;
  network.redraw();
  const boxes = parties.map((party) => network.body.nodes[party.id].shape);
  const wide = Math.max(...boxes.map((box) => box.width));
  const tall = Math.max(...boxes.map((box) => box.height));
  const inTier = hops.some((hop) => byId.get(hop.from).tier === byId.get(hop.to).tier);
  const across = measure(wide, tall, (p) => [p.tier * (wide + 90), p.across * (tall + (inTier ? 50 : 18))]);
  const down = measure(wide, tall, (p) => [p.across * (wide + (inTier ? 80 : 12)), p.tier * (tall + 55)]);
  const fitting = (way) => Math.min(1.1, width / way.width);
  const way = fitting(across) >= Math.min(0.8, fitting(down)) ? across : down;
  const scale = Math.max(SMALLEST_SCALE, fitting(way));
  nodes.update(way.places);
  container.style.height = `${Math.ceil(way.height * scale)}px`;
  network.setSize("100%", "100%");
  network.moveTo({ position: way.centre, scale });
}

function measure(wide, tall, place) {
  const places = parties.map((party) => {
    const [x, y] = place(party);
    return { id: party.id, x, y };
  });
  const ends = (axis) => [Math.min, Math.max].map((end) => end(...places.map((p) => p[axis])));
  const [left, right] = ends("x"), [top, bottom] = ends("y");
  return {
    places,
    width: right - left + wide + 2 * MARGIN,
    height: bottom - top + tall + 2 * MARGIN,
    centre: { x: (left + right) / 2, y: (top + bottom) / 2 },
  };
}

// Streamlit tells a frame nothing when the theme changes, so it is watched along with the width.
let shown = {};
function refresh() {
  const page = frameElement?.closest(".stApp");
  const style = page ? getComputedStyle(page) : { backgroundColor: "#ffffff" };
  const now = { paper: style.backgroundColor, width: container.clientWidth };
  if (now.paper !== shown.paper) paint(style.colorScheme === "dark" ? "dark" : "light", now.paper);
  if (now.width !== shown.width) arrange();
  shown = now;
}
refresh();
setInterval(refresh, 250);

// A key to marks that are absent would suggest that they had been looked for.
const marked = (mark) => parties.some((party) => party[mark]);
for (const mark of ["subject", "listed", "answer"]) {
  document.getElementById(mark).hidden = !marked(mark);
}
document.getElementById("doubted").hidden = !marked("doubted") && !hops.some((hop) => hop.dashes);

const zoom = (factor) => network.moveTo({ scale: network.getScale() * factor });
document.getElementById("in").onclick = () => zoom(1.25);
document.getElementById("out").onclick = () => zoom(0.8);
document.getElementById("fit").onclick = () => network.fit({ maxZoomLevel: 1 });
