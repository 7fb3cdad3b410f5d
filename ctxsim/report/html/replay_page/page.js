"use strict";

const byId = (id) => document.getElementById(id);
const written = (value) => value.toLocaleString("en");
const signed = (value) => (value > 0 ? `+${written(value)}` : value ? written(value) : "");

async function unpack() {
  const bytes = Uint8Array.from(atob(byId("data").textContent), (char) => char.charCodeAt(0));
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))
    .pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) text += part.value;
  return JSON.parse(text);
}

function runningTotals(changes) {
  let total = 0;
  return changes.map((change) => (total += change));
}

function start({ changes, about, marks, arrivals }) {
  const count = about.length;
  const figures = changes.map(runningTotals);
  const marked = marks.flatMap((words, index) => (words ? [index + 1] : []));
  const listed = byId("marked").querySelectorAll("button");
  const [slider, plot] = [byId("request"), byId("plot")];
  let chosen = count;

  /** The request that each button leads to, if there is one. */
  const targets = {
    "previous-mark": () => marked.findLast((number) => number < chosen),
    "previous": () => (chosen > 1 ? chosen - 1 : undefined),
    "next": () => (chosen < count ? chosen + 1 : undefined),
    "next-mark": () => marked.find((number) => number > chosen),
  };

  function choose(number) {
    chosen = Math.min(Math.max(number, 1), count);
    const index = chosen - 1;
    slider.value = chosen;
    slider.setAttribute("aria-valuetext", `${written(chosen)}: ${written(figures.at(-1)[index])} tokens`);
    byId("cursor").style.left = `${(100 * (index + 0.5)) / count}%`;
    byId("number").textContent = written(chosen);
    byId("about").textContent = about[index];
    byId("marks").textContent = marks[index];
    byId("arrivals").textContent = arrivals[index] ?? "";
    [...byId("figures").rows].forEach(({ cells }, row) => {
      cells[1].textContent = written(figures[row][index]);
      cells[2].textContent = index ? signed(changes[row][index]) : "";
    });
    // A button that is really disabled would lose the keyboard's focus.
    for (const [id, target] of Object.entries(targets)) byId(id).setAttribute("aria-disabled", !target());
    for (const button of listed) button.setAttribute("aria-current", Number(button.value) === chosen);
  }

  function point(event) {
    const { left, width } = plot.getBoundingClientRect();
    if (event.buttons === 1) choose(Math.ceil(((event.clientX - left) / width) * count));
  }

  slider.addEventListener("input", () => choose(slider.valueAsNumber));
  plot.addEventListener("pointerdown", point);
  plot.addEventListener("pointermove", point);
  plot.addEventListener("click", () => slider.focus({ preventScroll: true }));
  for (const [id, target] of Object.entries(targets)) byId(id).addEventListener("click", () => choose(target() ?? chosen));
  for (const button of listed) button.addEventListener("click", () => choose(Number(button.value)));
  byId("controls").hidden = byId("cursor").hidden = false;
  choose(count);
}

unpack().then(start);
