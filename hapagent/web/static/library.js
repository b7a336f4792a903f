// The library: adding papers, searching them, and their parameters side by side.
import { recall, remember, request, run, Runner } from "./api.js";
import { alert, button, counted, dialog, empty, fill, form, h, submit } from "./dom.js";
import { href, record, sourceHref } from "./place.js";

const ROWS_AT_ONCE = 50;
let state = {};
let shelf;
let rowsShown = ROWS_AT_ONCE;
let queue = Promise.resolve();
let resumed = false;

const [loading, searching, reading] = [new Runner(load), new Runner(), new Runner()];
const [report, passages, grid, tally] = [h("div.stack"), h("div"), h("div"), h("span.muted")];
const query = h("input", { type: "search", placeholder: "Search the papers' text", "aria-label": "Search" });
const picker = h("input", { type: "file", multiple: true, hidden: true, onchange: picked });
const filters = {
  documents: filter("documents", "Filter documents"),
  parameters: filter("parameters", "Filter parameters"),
};
const rescan = button("Read the papers folder", () => readLater([shelf.folder]), { hidden: true });
const tools = h(
  "div.bar",
  h("h2", "Parameters across papers"),
  tally,
  h("span.grow"),
  Object.values(filters),
);
const searchForm = form("ask.grow", submitted, query, submit("Search"));

export const element = h(
  "div.library",
  h(
    "div.bar",
    searchForm,
    rescan,
    button("Add papers", () => picker.click()),
    picker,
  ),
  [reading.element, report, searching.element, passages, loading.element, grid],
);

export async function show(given) {
  state = given;
  query.value = state.query ?? "";
  for (const [name, input] of Object.entries(filters)) input.value = state[name] ?? "";
  search();
  load();
  if (resumed) return;
  resumed = true;
  const { paths, force } = await recall("reading").catch(() => ({}));
  if (paths) readLater(paths, force);
}

/** Files that are dropped while others are read wait their turn. */
const inTurn = (job) => (queue = queue.then(job));
const readLater = (paths, force) => inTurn(() => read(paths, force));

export function add(files) {
  inTurn(async () => {
    const [paths, refused] = [[], []];
    for (const [index, file] of files.entries()) {
      const bar = h("progress", { max: files.length, value: index });
      fill(report, h("div.busy", bar, `Copying ${file.name}`), refused);
      try {
        await file.slice(0, 1).text().catch(unreadable);
        const response = await request("PUT", `papers?${new URLSearchParams({ name: file.name })}`, file);
        paths.push((await response.json()).path);
      } catch (error) {
        refused.push(alert(`${file.name}: ${error.message}`));
      }
    }
    fill(report, refused);
    if (paths.length) await read(paths, false, refused);
  });
}

function unreadable() {
  throw new Error("The browser cannot read it. If it is a folder, drop the files inside it.");
}

function picked() {
  add([...picker.files]);
  picker.value = "";
}

async function read(paths, force = false, refused = []) {
  await remember("reading", { paths, force }).catch(() => {}); // a reload or a restart goes on with it
  rescan.disabled = true;
  fill(report, refused);
  const { result, error } = await reading.start("Reading", "ingest", { paths, force });
  rescan.disabled = false;
  if (!error || error.ended) remember("reading", {}).catch(() => {});
  if (result) fill(report, summary(result), refused, result.map(remark));
  loading.cancel(); // a listing that began before these files came is out of date
  load();
}

function summary(files) {
  const groups = Object.entries(Object.groupBy(files, (file) => file.status));
  const counts = groups.map(([status, some]) => `${some.length} ${status}`).join(", ");
  return h("p.muted", { role: "status" }, `${counts || "No files found"}.`);
}

function remark({ file, path, status, message }) {
  if (status === "failed") return alert(`${file}: ${message}`);
  const anyway = status === "left out" && button("Add anyway", () => readLater([path], true));
  return message && h("p.caution", `${file}: ${message.replace(/ Add it anyway.*/, "")} `, anyway);
}

function submitted() {
  record("library", (state = { ...state, query: query.value.trim() }), true);
  search();
}

async function search() {
  searching.cancel();
  fill(passages);
  if (!state.query) return;
  const { result } = await searching.start("Searching", "search", { query: state.query });
  const close = button("Clear", () => ((query.value = ""), submitted()));
  const title = result?.length ? counted(result.length, "passage") : "No passage bears on that";
  fill(passages, result && h("section.card", h("div.bar", h("h2.grow", title), close), passageList(result)));
}

export function passageList(found) {
  const item = ({ file, page, excerpt, text }) => {
    const shown = (excerpt || text).replace(/^# /gm, "");
    const address = sourceHref({ file, page, quote: shown });
    return h("li", h("a", { href: address }, `${file}, p. ${page}`), h("blockquote", shown));
  };
  return h("ol.passages", found.map(item));
}

async function load() {
  const { result } = await loading.start("Opening the library", "shelf", {});
  if (!result) return;
  shelf = result;
  picker.accept = shelf.suffixes.join(",");
  rescan.hidden = !shelf.folder;
  draw();
}

function filter(name, label) {
  const oninput = ({ target }) => {
    record("library", (state = { ...state, [name]: target.value }));
    rowsShown = ROWS_AT_ONCE;
    draw();
  };
  return h("input", { type: "text", placeholder: label, "aria-label": label, oninput });
}

const body = h("div");
const card = h("section.card", tools, body);

function draw() {
  if (!shelf.documents.length) return fill(grid, welcome());
  const has = (text, wanted = "") =>
    wanted.split(",").some((part) => text.toLowerCase().includes(part.trim().toLowerCase()));
  const wanted = shelf.parameters.filter(({ label }) => has(label, state.parameters?.replace(/[, ]+$/, "")));
  const states = (each) => !state.parameters || wanted.some(({ name }) => each.cells[name]);
  const documents = shelf.documents.filter(
    (each) => has(`${each.name} ${each.title}`, state.documents) && states(each),
  );
  const columns = wanted.filter(({ name }) => documents.some((each) => each.cells[name]));
  const rank = ({ cells }) =>
    cells[state.sort] ? cells[state.sort].value * (state.falling ? -1 : 1) : Number.MAX_VALUE;
  documents.sort((a, b) => rank(a) - rank(b));
  const head = h("tr", h("th", { scope: "col" }, "document"), columns.map(heading));
  const rows = documents.slice(0, rowsShown).map((each) => row(each, columns));
  const more = () => ((rowsShown += 2 * ROWS_AT_ONCE), draw());
  const scrolled = { left: body.firstChild?.scrollLeft, top: body.firstChild?.scrollTop };
  const total = counted(shelf.documents.length, "document");
  fill(tally, documents.length < shelf.documents.length ? `${documents.length} of ${total}` : total);
  fill(
    body,
    rows.length
      ? h("div.scroll.tall", h("table.across", h("thead", head), h("tbody", rows)))
      : empty("No document matches"),
    h(
      "div.bar",
      h("span.muted.grow", "A value opens its page. ? marks one of several conflicting values."),
      documents.length > rowsShown &&
        button(`Show more (${documents.length - rowsShown} left)`, more, { "data-key": "more" }),
    ),
  );
  if (!grid.contains(card)) fill(grid, card);
  body.firstChild.scrollTo(scrolled);
}

function heading({ name, label }) {
  const order = state.sort === name ? (state.falling ? "descending" : "ascending") : null;
  const sort = () => {
    record("library", (state = { ...state, sort: name, falling: order === "ascending" }));
    draw();
  };
  return h(
    "th",
    { scope: "col", "aria-sort": order },
    h("button.plain", { onclick: sort, "data-key": name }, label),
  );
}

function row({ name, title, pages, cells }, columns) {
  const cell = (value) => {
    const link = value && {
      href: sourceHref(value.source, value.name),
      title: `p. ${value.source.page}: ${value.source.quote}`,
    };
    return h(
      "td",
      link && h(value.unsettled ? "a.unsettled" : "a", link, value.text + (value.unsettled ? " ?" : "")),
    );
  };
  const remove = () =>
    dialog(`Remove ${name}?`, h("p", "The library forgets it. Its file stays where it is."), "Remove", () =>
      run("remove", { document: name }).then(load),
    );
  const about = h("small", { title }, [counted(pages, "page"), title].filter(Boolean).join(" · "));
  const cross = h("button.plain", { onclick: remove, "aria-label": `Remove ${name}`, title: "Remove" }, "×");
  const first = h("div", h("a", { href: href("review", { document: name }) }, name), cross, about);
  return h(
    "tr",
    h("th", { scope: "row" }, first),
    columns.map((column) => cell(cells[column.name])),
  );
}

function welcome() {
  return empty(
    "Drop papers here",
    h(
      "p",
      "PDF, Word, LaTeX, HTML, Markdown or text. They are copied into this project's papers folder, and read on this computer.",
    ),
    h("button.primary", { onclick: () => picker.click() }, "Choose files"),
    h("p", "No papers yet? ", h("a", { href: "#design" }, "Start from the reference design.")),
  );
}
