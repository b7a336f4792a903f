// Shows the view that the address names, and remembers where each view was left.
import { recall, remember } from "./api.js";
import * as design from "./design.js";
import { debounced, fill } from "./dom.js";
import * as library from "./library.js";
import { here } from "./place.js";
import * as review from "./review.js";

const views = new Map(Object.entries({ library, review, design }));
const links = [...document.querySelectorAll("nav a")];
const places = await recall("places").catch(() => ({}));
const keep = debounced(() => remember("places", places).catch(() => {}), 400);

function moved() {
  const { view } = here();
  places.last = places[view] = location.hash;
  for (const link of links) {
    link.hash = places[link.dataset.view] ?? link.hash;
    link.ariaCurrent = link.dataset.view === view ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · hapagent`;
  }
  keep();
}

function show() {
  if (!views.has(here().view)) history.replaceState(null, "", "#library");
  const { view, state } = here();
  const main = document.querySelector("main");
  if (main.firstChild !== views.get(view).element) fill(main, views.get(view).element);
  moved();
  views.get(view).show(state);
}

history.replaceState(null, "", `/${location.hash || (places.last ?? "")}`); // the token is in a cookie now
addEventListener("hashchange", show);
addEventListener("moved", moved);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  location.hash = "#library";
  library.add([...event.dataTransfer.files]);
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.closest("input, select, textarea")) return;
  event.preventDefault();
  document.querySelector("main input[type=search]")?.select();
});
show();
