// Review: a document beside its values, and the decisions that make a design of them.
import { recall, remember, run, Runner } from "./api.js";
import {
  alert,
  button,
  checkList,
  counted,
  dialog,
  empty,
  field,
  fill,
  form,
  h,
  notice,
  select,
  submit,
} from "./dom.js";
import { href, record } from "./place.js";
import { sheet } from "./sheet.js";

let state = {};
let choices, review, page, draft; // draft: {decisions, name, saved}, kept in the store
let picking = false;
let wanted; // the decisions that are being checked

const [opening, checking, paging] = [new Runner(() => show(state)), new Runner(), new Runner(openPage)];
const [top, pager, paper, list, footer] = ["div.bar", "div.bar", "div.desk", "ul.entries", "div.stack"].map(
  (tag) => h(tag),
);
const [notes, hint, content] = [h("div"), h("div"), h("div.fill")];
const designName = h("input.grow", {
  type: "text",
  required: true,
  "aria-label": "Name of the design",
  placeholder: "Name of the design",
});
const panes = h(
  "div.panes",
  h("section.card.document", { "aria-label": "Document" }, pager, hint, paging.element, paper),
  h(
    "section.card.values",
    { "aria-label": "Values" },
    h(
      "div.bar",
      h("h2.grow", { title: "Keys: ↑ and ↓ move, A accepts, R rejects, P picks on the page" }, "Values"),
      button("Accept the rest", acceptRest),
      button("Add a value", addValue),
    ),
    h("div.listed", notes, list),
    h("div.foot.stack", checking.element, footer, form("bar", save, designName, submit("Save version"))),
  ),
);
export const element = h("div.review", { onkeydown }, top, opening.element, content);

const label = (name) => choices.quantities[name]?.label ?? name;
const entryOf = (name) => review.entries.find((entry) => entry.name === name);
const placeOf = (entry) => [entry?.row, entry?.read, ...(entry?.offers ?? [])].find((each) => each?.page);
const draftKey = () => `review ${review.sha256}`;

export async function show(given) {
  [state, review, page, picking] = [given, undefined, undefined, false];
  for (const runner of [checking, paging]) runner.cancel();
  for (const part of [content, paper, pager, hint]) fill(part);
  const listed = await opening.start("Opening", "choices", {});
  if (!(choices = listed.result)) return;
  const open = ({ target }) => (location.hash = href("review", { document: target.value }));
  const options = [["", "Choose a document"], ...choices.documents.map((name) => [name, name])];
  fill(
    top,
    choices.documents.length > 0 &&
      select(options, state.document ?? "", { onchange: open, "aria-label": "Document" }),
  );
  if (!state.document) return fill(content, nothingOpen());
  const { result } = await opening.start("Checking its values", "review", {
    document: state.document,
    decisions: {},
  });
  if (!result) return;
  const kept = await recall(`review ${result.sha256}`);
  if (state !== given) return;
  [review, draft] = [result, { ...kept, decisions: {} }];
  designName.value =
    draft.name ??
    review.name
      .replace(/\.\w+$/, "")
      .replace(/[^\p{L}\d]+/gu, "-")
      .replace(/^\P{L}+|-$/gu, "")
      .slice(0, 40);
  top.append(h("h1", { title: review.title }, review.title));
  fill(
    notes,
    review.notes.length > 0 &&
      h(
        "details",
        h("summary", counted(review.notes.length, "note"), " on this document"),
        review.notes.map((note) => h("p.caution", note)),
      ),
  );
  fill(content, panes);
  fill(list);
  if (Object.keys(kept.decisions ?? {}).length) await decide(kept.decisions, { restored: true });
  if (!state.page) state.name ??= review.entries[0]?.name;
  state.page ??= placeOf(entryOf(state.name))?.page ?? 1;
  drawValues();
  openPage();
  list.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
}

function nothingOpen() {
  const way = choices.documents.length
    ? "Choose a document above, or any value in the "
    : "First add a paper to the ";
  return empty(
    "Check a paper's values where they stand",
    h("p", way, h("a", { href: "#library" }, "library"), "."),
  );
}

/** changes: for a parameter, its new decision, or null to undo it. Nothing changes if one cannot be read. */
async function decide(changes, { restored = false } = {}) {
  const all = Object.entries({
    ...(wanted?.review === review ? wanted.decisions : draft.decisions),
    ...changes,
  });
  const decisions = Object.fromEntries(all.filter(([, decision]) => decision));
  wanted = { review, decisions }; // a second click may come before the first is checked
  const { result, error } = await checking.start("Checking", "review", { document: review.name, decisions });
  wanted = undefined;
  if (error) return error;
  [review, picking] = [result, false];
  if (restored) return void (draft.decisions = decisions);
  keep({ decisions, saved: undefined });
  drawValues();
  drawPage();
}

function keep(changes) {
  draft = { ...draft, ...changes };
  remember(draftKey(), draft).catch((error) => notice(error.message));
}

async function save() {
  if (wanted && (await decide({}))) return;
  const name = designName.value.trim();
  const { result } = await checking.start("Saving", "review", {
    document: review.name,
    decisions: draft.decisions,
    save: name,
  });
  if (result) keep({ name, saved: result.saved });
  drawValues();
}

function acceptRest() {
  const open = review.entries.filter(({ name, read }) => read && !draft.decisions[name]);
  decide(Object.fromEntries(open.map(({ name }) => [name, "accept"])));
}

function choose(name, place = placeOf(entryOf(name))) {
  picking = false;
  turn({ name, page: place?.page ?? state.page });
  drawValues();
  const item = list.querySelector(".chosen .head");
  item?.focus({ preventScroll: true });
  item?.parentElement.scrollIntoView({ block: "nearest" });
}

function turn(changes) {
  record("review", (state = { ...state, quote: undefined, ...changes }));
  if (page?.number === state.page && !page.marks.some((mark) => mark.quote))
    (paging.cancel(), drawPage(true));
  else openPage();
}

async function openPage() {
  drawPager();
  paper.ariaBusy = true;
  const { result } = await paging.start("Drawing the page", "page", {
    document: review.name,
    number: state.page,
    quote: state.quote,
  });
  paper.ariaBusy = false;
  page = result;
  paper.scrollTop = 0;
  drawPage(true);
}

function drawPager() {
  const go = (number) => turn({ page: Math.min(Math.max(number, 1), review.pages) });
  const number = {
    type: "number",
    min: 1,
    max: review.pages,
    value: state.page,
    "aria-label": "Page",
    "data-key": "page",
  };
  const toggle = (text, pressed, onclick) =>
    button(text, onclick, { "aria-pressed": Boolean(pressed), "data-key": text });
  fill(
    pager,
    review.pages > 1 && [
      button("‹", () => go(state.page - 1), { "aria-label": "Previous page", "data-key": "previous" }),
      h("input", { ...number, onchange: ({ target }) => go(Math.round(target.value)) }),
      h("span.muted", `of ${review.pages}`),
      button("›", () => go(state.page + 1), { "aria-label": "Next page", "data-key": "next" }),
    ],
    h("span.grow"),
    page?.picture && toggle("Text", state.text, () => turn({ text: !state.text })),
    toggle("Pick a number", picking, () => pick(picking ? false : "any")),
  );
}

/** what: a parameter's name, "any", or false to stop picking */
function pick(what) {
  picking = what;
  drawPage();
}

function drawPage(reveal = false) {
  drawPager();
  paper.ariaBusy = page?.number !== state.page;
  if (!page) return fill(paper);
  const kind = choices.quantities[picking]?.kind;
  const pickable = (mark) => picking && (kind ? mark.kinds.includes(kind) : mark.kinds.length > 0);
  const options = {
    entries: review.entries,
    chosen: state.name,
    label,
    pickable,
    onEntry: (name) => choose(name, page && { page: page.number }),
    onNumber,
  };
  fill(paper, sheet(page, state.text, options));
  const target =
    paper.querySelector(".mark.chosen.value") ??
    paper.querySelector(".mark.chosen") ??
    paper.querySelector(".quote");
  const lost =
    !picking && !target && !state.text && page.picture && placeOf(entryOf(state.name))?.page === page.number;
  const some = paper.querySelector(".number");
  const asked = kind ? `the ${label(picking)}` : "a number";
  fill(
    hint,
    picking &&
      h(
        "p.hint",
        some
          ? `Click ${asked} on the page. Esc cancels.`
          : `No number on this page can be ${asked}. Try another page, or type the value.`,
      ),
    lost &&
      h(
        "p.hint",
        "Its place in the picture is not certain. ",
        button("Show it in the text", () => turn({ text: true })),
      ),
  );
  if (reveal && target)
    paper.scrollTop +=
      target.getBoundingClientRect().top - paper.getBoundingClientRect().top - paper.clientHeight / 3;
}

function onNumber(mark, said) {
  const decision = `page ${page.number} at ${mark.start}`;
  if (picking !== "any") return decide({ [picking]: decision }).then(() => choose(state.name));
  const fitting = Object.keys(choices.quantities).filter((name) =>
    mark.kinds.includes(choices.quantities[name].kind),
  );
  const menu = parameterMenu(fitting);
  dialog(`Use ${said}`, field("as the", menu), "Use it", () => added(menu.value, decision));
}

function addValue() {
  const [menu, value] = [
    parameterMenu(Object.keys(choices.quantities)),
    h("input", { type: "text", required: true, placeholder: "with its unit" }),
  ];
  dialog("Add a value of your own", [field("Parameter", menu), field("Value", value)], "Add", () =>
    added(menu.value, value.value),
  );
}

const parameterMenu = (names) =>
  select([["", "Choose a parameter"], ...names.map((name) => [name, label(name)])], "", { required: true });

async function added(name, decision) {
  const error = await decide({ [name]: decision });
  if (error) throw (checking.cancel(), error);
  choose(name);
}

function drawValues() {
  fill(list, review.entries.map(entryItem));
  if (!review.entries.length)
    fill(list, h("li", empty("No value was read", h("p", "Pick numbers on the page, or add your own."))));
  const { design, left_out: left } = draft.saved ?? {};
  const saved = design && [
    h(
      "p.saved",
      { role: "status" },
      `Saved as ${design}. `,
      h("a", { href: href("design", { design }) }, "Open it in Design"),
    ),
    left.length > 0 && h("small", `Left out, since each question gives its own: ${left.join(", ")}.`),
  ];
  fill(footer, h("div.checks", checkList(review.checks)), saved);
}

function statusOf({ name, read, row }) {
  const decision = draft.decisions[name];
  if (!decision) return read ? "to review" : row ? "chosen" : "offered";
  return !row
    ? "rejected"
    : row.origin === "user"
      ? "corrected"
      : { a: "accepted", o: "chosen", p: "picked" }[decision[0]];
}

function entryItem(entry) {
  const { name, read, row, offers } = entry;
  const [status, chosen, shown] = [statusOf(entry), name === state.name, row ?? read ?? offers[0]];
  const failed = review.checks.some(
    (check) => check.status === "fail" && check.name.startsWith(`${label(name)} `),
  );
  const head = h(
    "button.head",
    { onclick: () => choose(name), "aria-expanded": chosen, "data-key": name },
    h("span", label(name)),
    h(row ? "strong" : status === "rejected" ? "s" : "span.muted", shown.text + (row || read ? "" : " ?")),
    h(
      `span.tag.${failed ? "failed" : status.replace(" ", "-")}`,
      failed ? (row ? "fails" : "conflict") : status,
    ),
  );
  return h(chosen ? "li.chosen" : "li", head, chosen && details(entry));
}

function details({ name, read, row, offers }) {
  const act = (text, made, more) =>
    button(text, () => decide({ [name]: made }), { "data-key": name, ...more });
  const quoted = (each) =>
    h(
      "blockquote",
      h("button.link", { onclick: () => choose(name, each) }, `p. ${each.page ?? each.source.page}`),
      ` ${each.source.quote}`,
      each.note && h("small", ` (${each.note})`),
    );
  const typed = h("input.grow", {
    type: "text",
    required: true,
    placeholder: "Your value, with its unit",
    "aria-label": `Correct the ${label(name)}`,
    "data-key": `${name} typed`,
  });
  const decision = draft.decisions[name];
  const cited = row?.source ? row : read;
  return h(
    "div.stack",
    cited && quoted(cited),
    offers.map((offer, index) =>
      h("div.offered-value", act(`Use ${offer.text}`, `offer ${index + 1}`), quoted(offer)),
    ),
    h(
      "div.bar",
      read && decision !== "accept" && act("Accept", "accept", { className: "primary", title: "Key: A" }),
      (read || offers.length > 0) &&
        decision !== "reject" &&
        act(read ? "Reject" : "Reject all", "reject", { title: "Key: R" }),
      button("Pick on page", () => pick(name), { title: "Key: P" }),
      decision && act("Undo", null),
    ),
    form(
      "bar",
      () => decide({ [name]: typed.value.trim() }),
      typed,
      h("button", { type: "submit" }, "Correct"),
    ),
  );
}

function onkeydown(event) {
  if (event.key === "Escape" && picking) return pick(false);
  if (!event.target.matches(".entries button") || event.ctrlKey || event.metaKey || event.altKey) return;
  const index = review.entries.findIndex((entry) => entry.name === state.name);
  const step = (by) => review.entries[index + by] && choose(review.entries[index + by].name);
  const { name, read, offers } = review.entries[index] ?? {};
  const keys = {
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    a: () => read && (decide({ [name]: "accept" }), step(1)),
    r: () => (read || offers?.length) && (decide({ [name]: "reject" }), step(1)),
    p: () => name && (pick(name), paper.querySelector(".number")?.focus()),
  };
  if (keys[event.key]) (event.preventDefault(), keys[event.key]());
}
