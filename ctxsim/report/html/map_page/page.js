"use strict";

const HEADER = 17;
const PADDING = 2;
const SHADES = 5;
const LISTED = 12;
const PHONE_ROWS = { groups: 3, other: 8 };

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const groups = data.groups.map(([tokens, loads]) => ({ tokens, loads }));
const mostTokens = groups[0]?.tokens ?? 0;
const number = (value) => Math.round(value).toLocaleString("en");
const counted = (count) => `${number(count)} file${count === 1 ? "" : "s"}`;

const [map, tip] = [byId("map"), byId("tip")];
const root = buildTree();

/** The folder that fills the map, and the button of the table row whose files stand out. */
let [shown, chosen] = [root, null];
/** The tile of each node that is drawn. A folder comes before what it holds. */
let drawn = new Map();
/** A finger cannot hover, so its first tap on a tile shows the figures, and its second one opens the folder. */
let [isTouch, tapped] = [false, null];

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
const isChosen = (group) => groups[chosen.dataset.group] === group || group.loads.includes(Number(chosen.dataset.file));
const reached = (node) => sum(node, isChosen);
const folderOf = (node) => (node.inner ? node : node.parent);
const namesOf = (folder) => lineage(folder).slice(1).map(({ name }) => name);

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

/** Yields each node with its tile. All that the shown folder holds gets one, however small, so that keys reach it. */
function* tiles(folder, area) {
  for (let [node, box] of squarify(folder, area)) {
    if (box.w * box.h < 2 && folder !== shown) continue;
    let name = node.name;
    while (onlyFolder(node)) {
      node = onlyFolder(node);
      name += `/${node.name}`;
    }
    const opens = node.inner && node.tally.size > 1 && box.w > 44 && box.h > 44;
    const shade = `c${mostTokens && Math.ceil((mean(node) / mostTokens) * SHADES)}`;
    const look = opens ? "folder" : chosen && !reached(node) ? "unreached" : shade;
    const tile = Object.assign(element("button", "", look), { node, within: folder, tabIndex: -1 });
    tile.ariaLabel = node.inner ? `${name}/` : name;
    if (box.w > 28 && box.h > 14) tile.append(element("span", tile.ariaLabel));
    Object.assign(tile.style, { left: `${box.x}px`, top: `${box.y}px`, width: `${box.w}px`, height: `${box.h}px` });
    yield [node, tile];
    if (opens) {
      const [w, h] = [box.w - 2 * PADDING, box.h - HEADER - PADDING];
      yield* tiles(node, { x: box.x + PADDING, y: box.y + HEADER, w, h });
    }
  }
}

function figures(node) {
  const most = [...node.tally.keys()].reduce((top, group) => Math.max(top, group.tokens), 0);
  const spread = node.tally.size > 1 ? ` on average, and at most ${number(most)}` : "";
  return `${counted(node.count)}; a read adds ${number(mean(node))} tokens${spread}`;
}

/** Shows the figures of a tile beside the pointer, or without one beside the tile. */
function describe(tile, pointer) {
  const { node } = tile;
  const loads = new Map();
  for (const [group, count] of node.tally) {
    for (const index of group.loads) loads.set(index, (loads.get(index) ?? 0) + count);
  }
  const lines = [...loads].sort((a, b) => b[1] - a[1]).map(([index, count]) => {
    const [name, tokens] = data.lazyFiles[index];
    return `+${number(tokens)} ${name}${count < node.count ? ` (${counted(count)})` : ""}`;
  });
  const some = (all, most) => (all.length > most ? [...all.slice(0, most), `and ${number(all.length - most)} more`] : all);
  hideTip();
  tip.replaceChildren(
    element("b", `${namesOf(folderOf(node)).join("/") || root.name}/`),
    element("p", some(node.files ?? [], 4).join(", ")),
    element("div", figures(node)),
    ...some(lines, LISTED).map((line) => element("p", line)),
  );
  if (isTouch && folderOf(node) !== shown) {
    tip.prepend(Object.assign(element("button", "Open"), { onclick: () => enter(tile) }));
  }
  Object.assign(tip, { hidden: false, className: isTouch ? "sheet" : "" });
  const box = tile.getBoundingClientRect();
  const { clientX, clientY } = pointer ?? { clientX: box.left - 6, clientY: box.top + Math.min(box.height, 40) - 6 };
  const fitsBelow = clientY + 14 + tip.offsetHeight < innerHeight;
  const top = fitsBelow ? clientY + 14 : (pointer ? clientY : box.top) - tip.offsetHeight - 8;
  tip.style.left = `${scrollX + Math.max(0, Math.min(clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${scrollY + Math.max(0, top)}px`;
  tapped = isTouch ? tile : null;
  tile.classList.toggle("described", !pointer);
  tile.setAttribute("aria-describedby", "tip");
}

function hideTip() {
  const tile = map.querySelector("[aria-describedby]");
  tile?.removeAttribute("aria-describedby");
  tile?.classList.remove("described");
  [tip.hidden, tapped] = [true, null];
}

/** Draws the shown folder. The map's one Tab stop is the tile of `wanted`, or of the nearest folder around it. */
function draw(wanted) {
  const focused = document.activeElement.parentElement;
  hideTip();
  drawn = new Map(tiles(shown, { x: 0, y: 0, w: map.clientWidth, h: map.clientHeight }));
  const fragment = document.createDocumentFragment();
  for (const tile of drawn.values()) fragment.append(tile);
  map.replaceChildren(fragment);
  const stop = drawn.get(lineage(wanted).findLast((node) => drawn.has(node))) ?? map.firstChild;
  stop.tabIndex = 0;
  const step = (node) => Object.assign(element("button", node.name), { onclick: () => go(node, chosen) });
  const trail = byId("trail");
  trail.replaceChildren(...lineage(shown).map(step));
  trail.lastChild.ariaCurrent = "location";
  for (const choice of choices) choice.ariaPressed = choice === chosen;
  byId("here").textContent = figures(shown);
  byId("caption").textContent = caption();
  if (focused === map) stop.focus({ preventScroll: true });
  if (focused === trail) trail.lastChild.focus({ preventScroll: true });
}

function caption() {
  if (!chosen) {
    const how = matchMedia("(hover: none)").matches ? "Tap a folder for its figures, and again" : "Click a folder";
    return `Area is the number of files. Colour is the tokens that one read adds, on average. ${how} to enter it.`;
  }
  const share = `${number(reached(shown))} of these ${counted(shown.count)}`;
  const [name, group] = [chosen.textContent, groups[chosen.dataset.group]];
  return group ? `${name}: a read adds ${number(group.tokens)} tokens for ${share}.` : `${name} loads for ${share}.`;
}

/** Shows a folder. A new one is an entry in the browser's history, so that Back returns to the one before. */
function go(folder, choice, wanted = shown) {
  const state = { folder: namesOf(folder), choice: choices.indexOf(choice) };
  history[folder === shown ? "replaceState" : "pushState"](state, "");
  [shown, chosen] = [folder, choice];
  draw(wanted);
}

function restore() {
  const before = shown;
  const { folder = [], choice } = history.state ?? {};
  shown = folder.reduce((node, name) => node.inner.get(name) ?? node, root);
  chosen = choices[choice] ?? null;
  draw(before);
}

function enter({ node }) {
  if (folderOf(node) !== shown) go(folderOf(node), chosen, node);
}

/** Goes up past the folders that hold only one folder, which are drawn as one tile. */
function leave() {
  if (shown.parent) go(lineage(shown.parent).findLast((node) => !onlyFolder(node)) ?? root, chosen);
}

/** Marks the files of a row. For a row of reads, it opens the folder that holds them all, and shows their figures. */
function choose(choice) {
  const group = groups[choice.dataset.group];
  if (choice === chosen || !group) {
    go(shown, choice === chosen ? null : choice);
    if (chosen) byId("chart").scrollIntoView({ block: "nearest" });
    return;
  }
  const holders = (node) => [...node.inner.values()].filter((child) => child.tally.has(group));
  let leaf = root;
  while (leaf.inner) leaf = holders(leaf).reduce((a, b) => (b.tally.get(group) > a.tally.get(group) ? b : a));
  go(lineage(leaf.parent).findLast((node) => node.tally.get(group) === root.tally.get(group)), choice, leaf);
  byId("chart").scrollIntoView({ block: isTouch ? "start" : "nearest" });
  const stop = map.querySelector("[tabindex='0']");
  stop.focus({ preventScroll: true });
  describe(stop);
}

function nextTile(tile, key) {
  const all = [...drawn.values()];
  const [before, after] = [all.slice(0, all.indexOf(tile)), all.slice(all.indexOf(tile) + 1)];
  const depth = (other) => lineage(other.within).length;
  const isNoDeeper = (other) => depth(other) <= depth(tile);
  const moves = {
    ArrowRight: () => after[0],
    ArrowLeft: () => before.at(-1),
    ArrowDown: () => after.find(isNoDeeper),
    ArrowUp: () => before.findLast(isNoDeeper),
    Home: () => all[0],
    End: () => all.at(-1),
  };
  return key in moves ? (moves[key]() ?? tile) : null;
}

function listen() {
  addEventListener("pointerdown", ({ pointerType, target }) => {
    isTouch = pointerType === "touch";
    if (!target.closest("#map, #tip")) hideTip();
  });
  addEventListener("keydown", () => (isTouch = false), { capture: true });
  map.onpointermove = (event) => {
    if (event.pointerType === "touch" || !event.target.node) return;
    isTouch = false;
    describe(event.target, event);
  };
  map.onpointerleave = ({ pointerType }) => pointerType === "touch" || hideTip();
  map.onclick = ({ target }) => target.node && (isTouch && tapped !== target ? describe(target) : enter(target));
  map.addEventListener("focusin", ({ target }) => {
    map.querySelector("[tabindex='0']").tabIndex = -1;
    target.tabIndex = 0;
    if (target.matches(":focus-visible")) describe(target);
  });
  map.addEventListener("focusout", () => isTouch || hideTip());
  map.onkeydown = (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const next = nextTile(event.target, event.key);
    if (next) {
      next.focus();
      describe(next);
    } else if (event.key === "Backspace") leave();
    else if (event.key === "Escape") hideTip();
    else return;
    event.preventDefault();
  };
  for (const choice of choices) choice.closest("tr").onclick = () => choose(choice);
  onpopstate = restore;
  // A phone's window changes its height at each scroll, but the map keeps its size.
  let size = [map.clientWidth, map.clientHeight].join();
  onresize = () => {
    const before = size;
    size = [map.clientWidth, map.clientHeight].join();
    if (size !== before) draw(map.querySelector("[tabindex='0']").node);
  };
}

function drawLegend() {
  const key = (shade, text) => {
    const entry = element("span", text);
    entry.prepend(element("i", "", `c${shade}`));
    byId("legend").append(entry);
  };
  byId("legend").append("tokens a read adds:");
  key(0, "0");
  for (let shade = 1; mostTokens && shade <= SHADES; shade++) {
    key(shade, `≤ ${number(Math.floor((mostTokens * shade) / SHADES))}`);
  }
}

/** On a narrow screen, a table shows its first rows until it is asked for all. */
function fold(table) {
  const rows = [...table.tBodies[0].rows];
  const late = rows.slice(PHONE_ROWS[table.id] ?? PHONE_ROWS.other);
  if (!late.length) return;
  for (const row of late) row.className = "late";
  const button = element("button", `Show all ${number(rows.length)}`);
  button.onclick = () => {
    table.className = "";
    late[0].querySelector("button")?.focus({ preventScroll: true });
  };
  Object.assign(table.createTFoot().insertRow().insertCell(), { colSpan: rows[0].cells.length }).append(button);
  table.className = "folded";
}

const choices = [...document.querySelectorAll("tbody button")];
document.querySelectorAll("table").forEach(fold);
if (!byId("chart").hidden) {
  drawLegend();
  restore();
  listen();
}
