"use strict";

const HEADER = 17;
const PADDING = 2;
const SHADES = 5;
const LISTED = 12;

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const groups = data.groups.map(([tokens, loads]) => ({ tokens, loads }));
const mostTokens = groups[0]?.tokens ?? 0;
const number = (value) => Math.round(value).toLocaleString("en");
const counted = (count) => `${number(count)} file${count === 1 ? "" : "s"}`;

let shown = buildTree();
let chosen = null;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** A node is a folder, or a leaf: the files of one folder that load the same. `tally` counts files by group. */
function buildTree() {
  const folder = (name, parent) => ({ name, parent, inner: new Map(), tally: new Map(), count: 0 });
  const root = folder(data.root, null);
  for (const [path, leaves] of data.folders) {
    let parent = root;
    for (const name of path ? path.split("/") : []) {
      if (!parent.inner.has(name)) parent.inner.set(name, folder(name, parent));
      parent = parent.inner.get(name);
    }
    for (const [index, files] of leaves) {
      const name = files.length === 1 ? files[0] : counted(files.length);
      const leaf = { name, parent, files, tally: new Map(), count: 0 };
      parent.inner.set(index, leaf);
      for (let node = leaf; node; node = node.parent) {
        node.count += files.length;
        node.tally.set(groups[index], (node.tally.get(groups[index]) ?? 0) + files.length);
      }
    }
  }
  return root;
}

const lineage = (node) => (node ? [...lineage(node.parent), node] : []);
const onlyFolder = (node) => (node.inner?.size === 1 ? [...node.inner.values()].find((child) => child.inner) : null);
const sum = (node, of) => [...node.tally].reduce((total, [group, count]) => total + of(group) * count, 0);
const mean = (node) => sum(node, (group) => group.tokens) / node.count;
const reached = (node) => sum(node, (group) => group.loads.includes(chosen));

/** The squarified layout of Bruls, Huizing and van Wijk: rows along the shorter side, while they get squarer. */
function* squarify(folder, { x, y, w, h }) {
  const nodes = [...folder.inner.values()].sort((a, b) => b.count - a.count);
  const scale = (w * h) / folder.count;
  for (let start = 0, end = 0; start < nodes.length; start = end) {
    const side = Math.min(w, h);
    let area = 0;
    for (let best = Infinity; end < nodes.length; end++) {
      const grown = area + nodes[end].count * scale;
      const square = (grown / side) ** 2;
      const worst = Math.max((nodes[start].count * scale) / square, square / (nodes[end].count * scale));
      if (worst > best) break;
      [area, best] = [grown, worst];
    }
    const depth = area / side;
    let along = 0;
    for (const node of nodes.slice(start, end)) {
      const length = (node.count * scale) / depth;
      yield [node, w >= h ? { x, y: y + along, w: depth, h: length } : { x: x + along, y, w: length, h: depth }];
      along += length;
    }
    if (w >= h) [x, w] = [x + depth, w - depth];
    else [y, h] = [y + depth, h - depth];
  }
}

function* tiles(folder, area) {
  for (let [node, box] of squarify(folder, area)) {
    if (box.w * box.h < 2) continue;
    let name = node.name;
    while (onlyFolder(node)) {
      node = onlyFolder(node);
      name += `/${node.name}`;
    }
    const opens = node.inner && node.tally.size > 1 && box.w > 44 && box.h > 44;
    const shade = `c${mostTokens && Math.ceil((mean(node) / mostTokens) * SHADES)}`;
    const look = opens ? "folder" : chosen !== null && !reached(node) ? "unreached" : shade;
    const tile = element(node.inner ? "button" : "div", "", look);
    if (box.w > 28 && box.h > 14) tile.append(element("span", node.inner ? `${name}/` : name));
    else tile.tabIndex = -1;
    Object.assign(tile.style, { left: `${box.x}px`, top: `${box.y}px`, width: `${box.w}px`, height: `${box.h}px` });
    tile.onclick = () => show(node.inner ? node : node.parent);
    tile.onmousemove = (event) => describe(node, event);
    yield tile;
    if (opens) {
      const [w, h] = [box.w - 2 * PADDING, box.h - HEADER - PADDING];
      yield* tiles(node, { x: box.x + PADDING, y: box.y + HEADER, w, h });
    }
  }
}

function describe(node, { clientX, clientY }) {
  const tip = byId("tip");
  const path = lineage(node.inner ? node : node.parent).map(({ name }) => `${name}/`);
  const loads = new Map();
  for (const [group, count] of node.tally) {
    for (const index of group.loads) loads.set(index, (loads.get(index) ?? 0) + count);
  }
  const lines = [...loads].sort((a, b) => b[1] - a[1]).map(([index, count]) => {
    const [name, tokens] = data.lazyFiles[index];
    return `+${number(tokens)} ${name}${count < node.count ? ` (${counted(count)})` : ""}`;
  });
  const most = [...node.tally.keys()].reduce((top, group) => Math.max(top, group.tokens), 0);
  const spread = node.tally.size > 1 ? ` on average, and at most ${number(most)}` : "";
  const some = (all, most) => (all.length > most ? [...all.slice(0, most), `and ${number(all.length - most)} more`] : all);
  tip.replaceChildren(
    element("b", path.slice(1).join("") || path[0]),
    element("p", some(node.files ?? [], 4).join(", ")),
    element("div", `${counted(node.count)}; a read adds ${number(mean(node))} tokens${spread}`),
    ...some(lines, LISTED).map((line) => element("p", line)),
  );
  tip.hidden = false;
  tip.style.left = `${Math.max(0, Math.min(clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.max(0, Math.min(clientY + 14, innerHeight - tip.offsetHeight - 8))}px`;
}

function show(folder) {
  shown = folder;
  const map = byId("map");
  const drawn = document.createDocumentFragment();
  for (const tile of tiles(folder, { x: 0, y: 0, w: map.clientWidth, h: map.clientHeight })) drawn.append(tile);
  map.replaceChildren(drawn);
  const step = (node) => Object.assign(element("button", node.name), { onclick: () => show(node) });
  byId("trail").replaceChildren(...lineage(folder).map(step));
  byId("tip").hidden = true;
  byId("caption").textContent =
    chosen === null
      ? "Area is the number of files. Colour is the tokens that one read adds, on average. Click a folder to enter it."
      : `${data.lazyFiles[chosen][0]} loads for ${number(reached(folder))} of these ${counted(folder.count)}.`;
}

function drawLegend() {
  byId("legend").append("tokens a read adds:", element("i", "", "c0"), "0");
  for (let shade = 1; mostTokens && shade <= SHADES; shade++) {
    byId("legend").append(element("i", "", `c${shade}`), `≤ ${number(Math.floor((mostTokens * shade) / SHADES))}`);
  }
}

const choices = [...byId("reach").querySelectorAll("button")];
for (const choice of choices) {
  choice.onclick = () => {
    chosen = chosen === Number(choice.dataset.file) ? null : Number(choice.dataset.file);
    for (const other of choices) other.setAttribute("aria-pressed", Number(other.dataset.file) === chosen);
    show(shown);
    byId("map").scrollIntoView({ block: "nearest" });
  };
}
byId("map").onmouseleave = () => (byId("tip").hidden = true);
drawLegend();
show(shown);
onresize = () => show(shown);
