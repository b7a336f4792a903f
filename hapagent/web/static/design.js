// Design: inputs on one side, and on the other what follows from them.
import { recall, remember, run, Runner } from "./api.js";
import { Asking } from "./asking.js";
import { alert, button, checkList, dialog, field, fill, h, notice, select, table } from "./dom.js";
import { Inputs, optionFields } from "./inputs.js";
import { record } from "./place.js";

const NO_SEARCH = { find: "", where: [], minimise: "", maximise: "" };
let state = {}; // a case (want, design, table, given, rank), with `behind`, `versus`, `question` and `asking`
let choices, answer, asked;
let last = { rows: new Map(), varied: {}, options: {} }; // of the last answer, to edit while one is refused
let added = [];
let turns = 0;

const [opening, solving, exporting] = [new Runner(() => show(state)), new Runner(solve), new Runner()];
const inputs = new Inputs(give, solveFor);
const asking = new Asking(
  (question) => (move({ asking: question }), ask()),
  (reply) => afresh(reply.case),
);
const [menus, search, adder, options] = ["div.menus", "div", "div", "div"].map((tag) => h(tag));
const [refusal, headline, comparison, grids, figures, notes] = [
  "div",
  "h1.headline",
  "div",
  "div.grids",
  "div.figures",
  "div.stack",
].map((tag) => h(tag));
const optionBox = h("details", h("summary", "Options"), options);
const actions = h("div.bar.actions");
const results = h(
  "div.results.stack",
  headline,
  comparison,
  h("div.body", h("div.stack", grids, notes), figures),
);
headline.ariaLive = "polite";

export const element = h(
  "div.design",
  asking.element,
  opening.element,
  h(
    "div.panes",
    h("section.card.form", { "aria-label": "Inputs" }, menus, search, inputs.element, adder, optionBox),
    h(
      "section.card.answer",
      { "aria-label": "Answer" },
      actions,
      solving.element,
      exporting.element,
      refusal,
      results,
    ),
  ),
);

const label = (name) => choices.quantities[name]?.label ?? name;
const labelled = (names) => names.map((name) => [name, label(name)]);
const caseOf = ({ want, design, table, given, rank }) => ({ want, design, table, given, rank });

export async function show(given) {
  state = { given: {}, ...given };
  const [{ result }, kept] = await Promise.all([
    opening.start("Opening", "choices", {}),
    recall("asked").catch(() => ({})),
  ]);
  if (!result) return;
  [choices, asked] = [result, kept];
  state.want ??= choices.studies[0].name;
  asking.list(asked.question === state.question ? (asked.replies ?? []) : []);
  afresh();
  if (state.asking) ask();
}

function move(changes, step = true) {
  record("design", (state = { ...state, ...changes }), step);
}

/** Another study or design: nothing on the screen holds any more. */
function afresh(changes) {
  if (changes) move(changes);
  asking.input.value = state.asking ?? state.question ?? "";
  if (!state.question && !state.asking) asking.clear();
  wipe();
  solve();
}

function wipe() {
  [last, added, answer] = [{ rows: new Map(), varied: {}, options: {} }, [], undefined];
  inputs.clear();
  optionBox.hidden = true;
  for (const part of [refusal, headline, comparison, grids, figures, notes, search, adder]) fill(part);
  drawMenus();
  drawActions();
}

function give(changes) {
  asking.dismiss();
  const given = Object.entries({ ...state.given, ...changes }).filter(([, value]) => value !== null);
  move({ given: Object.fromEntries(given) }, false);
  solve();
}

function solve() {
  const versus = state.versus && { want: state.want, given: state.given, ...state.versus.case };
  const { heard, ended } = awaitAnswer();
  solving.start("Computing", "solve", { case: caseOf(state), versus }, heard).then(ended);
}

/** What takes a job's events, and its end. Until then the old answer is dimmed. Only the latest job draws. */
function awaitAnswer() {
  const turn = ++turns;
  let drawn = 0;
  results.ariaBusy = figures.ariaBusy = true;
  element.classList.remove("plotting");
  const heard = (event) => {
    if (turn !== turns) return;
    if (event.blank) last.form = event.blank;
    if (event.form) drawAnswer(event);
    if (event.comparison) drawComparison(event.comparison);
    if (!event.figure) return;
    const { title, picture } = event.figure;
    const figure = h("figure", h("figcaption", title), h("img", { src: picture, alt: `Plot: ${title}` }));
    const old = figures.children[drawn++];
    old ? old.replaceWith(figure) : figures.append(figure);
  };
  const ended = () => {
    if (turn !== turns) return;
    if (results.ariaBusy === "true") {
      answer = undefined;
      if (last.form) drawInputs();
      return drawActions();
    }
    [...figures.children].slice(drawn).forEach((figure) => figure.remove());
    figures.ariaBusy = false;
  };
  return { heard, ended };
}

function drawAnswer(event) {
  answer = event.answer;
  if (answer)
    last = {
      rows: new Map(event.rows.map((row) => [row.name, row])),
      varied: answer.varied,
      options: answer.options,
      results: answer.results,
    };
  else if (!last.rows.size) last.rows = new Map(event.rows.map((row) => [row.name, row]));
  last.form = event.form;
  drawInputs();
  drawActions();
  fill(
    refusal,
    !answer && alert(inWords(event.refused)),
    !answer && headline.firstChild && h("p.muted", "Below is the last answer, from before this change."),
  );
  if (!answer) return;
  results.ariaBusy = false;
  element.classList.add("plotting");
  const fold = (title, ...content) =>
    h(
      "details",
      { open: notes.querySelector(`[data-key="${title}"]`)?.parentElement.open },
      h("summary", { "data-key": title }, title),
      content,
    );
  fill(headline, answer.headline);
  fill(comparison);
  fill(
    grids,
    answer.grids.map(({ header, rows }) => table(header, rows)),
  );
  fill(
    notes,
    answer.cautions.map((text) => h("p.caution", inWords(text))),
    checkList(answer.checks.map((check) => ({ ...check, message: inWords(check.message) }))),
    answer.results.length > 0 &&
      fold(
        "All results",
        table(
          ["result", "value"],
          answer.results.map(({ label, text }) => [label, text]),
        ),
      ),
    answer.equations.length > 0 && fold("Equations", h("pre", answer.equations.join("\n"))),
    fold("The command that repeats this", h("pre.command", answer.command), button("Copy", copyCommand)),
  );
}

/** A message names inputs by their flags. Here they go by their labels. */
function inWords(text) {
  return text.replace(/--([a-z][a-z\d-]*)/g, (flag, spelled) => {
    const name = spelled.replaceAll("-", "_");
    const known = choices.quantities[name] || last.form.options.some((option) => option.name === name);
    return known ? `“${name.replaceAll("_", " ")}”` : flag;
  });
}

function drawInputs() {
  const { rows, varied, form } = last;
  const own = [...Object.keys(state.given), ...added].filter((name) => choices.quantities[name]);
  const names = [
    ...new Set([
      ...form.operating.filter((name) => rows.has(name) || name === "airspeed"),
      ...Object.keys(varied),
      ...own,
      ...rows.keys(),
      ...(last.results ? [] : form.inputs),
    ]),
  ];
  inputs.update({ names, rows, given: state.given, varied, quantities: choices.quantities });
  if (!adder.firstChild) drawAdder(form);
  const values = { ...last.options, ...state.given };
  const shown = JSON.stringify(form.options.map(({ name }) => [name, values[name]]));
  if (options.dataset.shown !== shown) fill(options, optionFields(form.options, values, give));
  options.dataset.shown = shown;
  optionBox.hidden = !form.options.length;
  fill(search, values.find && searchNote(values));
}

function drawAdder(form) {
  const others = Object.keys(choices.quantities).filter((name) => !form.inputs.includes(name));
  const more = [
    ["", "Set another quantity…"],
    { group: "Inputs of this answer", options: labelled(form.inputs) },
    { group: "All others", options: labelled(others) },
  ];
  const menu = select(more, "", { required: true, "aria-label": "Another quantity", className: "grow" });
  const add = () => {
    if (!menu.value) return menu.reportValidity();
    added.push(menu.value);
    drawInputs();
    inputs.focus(menu.value);
    menu.value = "";
  };
  fill(adder, h("div.bar", menu, button("Add", add)));
}

function searchNote({ find, where, minimise, maximise }) {
  const goals = [minimise && `the least ${minimise}`, maximise && `the greatest ${maximise}`, where];
  const text = `Solving for the ${find.replaceAll(",", " and ")}: ${goals.flat().filter(Boolean).join(", ")}`;
  const clear = button("Clear", () => give(NO_SEARCH));
  return h("p.hint.bar", h("span.grow", text.replaceAll("_", " ")), clear);
}

function solveFor(name) {
  const known = (last.results ?? []).filter(
    (each) => each.name && each.name !== name && !last.rows.has(each.name),
  );
  const results = known.map((each) => [each.name, `${each.label} (now ${each.text})`]);
  const all = labelled(Object.keys(choices.quantities));
  const result = select(
    [
      { group: "Results", options: results },
      { group: "All quantities", options: all },
    ],
    results[0]?.[0],
  );
  const value = h("input", { type: "text", required: true, placeholder: "with its unit" });
  const goals = [
    ["=", "equals"],
    ["<=", "is at most"],
    [">=", "is at least"],
    ["minimise", "is least"],
    ["maximise", "is greatest"],
  ];
  const goal = select(goals, "=", { onchange: () => (value.disabled = goal.value in NO_SEARCH) });
  dialog(
    `Solve for the ${label(name)}`,
    [field("so that", result), field("Condition", goal), field("Value", value)],
    "Solve",
    () => {
      const aim = value.disabled
        ? { [goal.value]: result.value }
        : { where: [result.value + goal.value + value.value] };
      give({
        ...NO_SEARCH,
        find: name,
        ...aim,
        [name]: state.given[name]?.includes(":") ? state.given[name] : null,
      });
    },
  );
}

function startOptions() {
  return [
    { group: "Saved designs", options: choices.designs.map((name) => [name, name]) },
    { group: "Documents, as read", options: choices.documents.map((name) => [name, name]) },
  ];
}

function drawMenus() {
  const studies = choices.studies.map(({ name }) => [name, name]);
  const quantities = labelled(Object.keys(choices.quantities));
  const listed = [...studies, ...quantities].some(([name]) => name === state.want);
  const wants = [
    ...(listed ? [] : [[state.want, state.want.replace(/[-_]/g, " ").replaceAll(",", ", ")]]),
    { group: "Studies", options: studies },
    { group: "One quantity", options: quantities },
  ];
  const onWant = ({ target }) => {
    const kept = Object.entries(state.given).filter(([name]) => choices.quantities[name]);
    // A question's table holds only what that answer used, so another starts from the design behind it.
    const design = (state.table && state.behind) || state.design;
    const given = Object.fromEntries(kept);
    afresh({ want: target.value, design, table: undefined, given, rank: false, question: undefined });
  };
  const table = state.table ? [["?", "What you asked"]] : [];
  const usual = choices.default ? [["", `The default, ${choices.default}`]] : [];
  const reference = choices.default || state.design === "reference" ? "reference" : "";
  const starts = [...table, ...usual, [reference, "The reference design"], ...startOptions()];
  const onStart = ({ target }) =>
    afresh({ design: target.value || undefined, table: undefined, question: undefined });
  fill(
    menus,
    field("Compute", select(wants, state.want, { onchange: onWant, "data-key": "want" })),
    field(
      "Start from",
      select(starts, state.table ? "?" : (state.design ?? ""), { onchange: onStart, "data-key": "start" }),
    ),
    h(
      "small",
      choices.studies.find(({ name }) => name === state.want)?.summary ??
        choices.quantities[state.want]?.description,
    ),
  );
}

function drawActions() {
  const action = (text, onclick, more) =>
    button(text, onclick, { disabled: !answer, "data-key": text, ...more });
  const rank = () => (move({ rank: !state.rank }), solve());
  const edited = Object.keys(state.given).length > 0;
  fill(
    actions,
    action("Compare", compare),
    action("Rank inputs", rank, { "aria-pressed": Boolean(state.rank), disabled: !answer && !state.rank }),
    edited && action("Reset edits", () => afresh({ given: {} }), { disabled: false }),
    h("div.bar.last", action("Export", exportFile), action("Save version", save, { className: "primary" })),
  );
}

function compare() {
  const menu = select(
    [
      ["?", "This design as it is now, while I edit"],
      ["reference", "The reference design"],
      ...startOptions(),
    ],
    "?",
  );
  const about = h("p.muted", "Another design gets your edits too, so that both are asked the same.");
  dialog("Compare", [field("with", menu), about], "Compare", () => {
    const { design, table, given } = state;
    const pinned = { label: "before", case: { design, table, given } };
    move({ versus: menu.value === "?" ? pinned : { label: menu.value, case: { design: menu.value } } });
    solve();
  });
}

function drawComparison({ refused, headline, rows }) {
  const close = button("Close", () => (move({ versus: undefined }), fill(comparison)));
  const body = refused
    ? alert(refused)
    : [
        h("p.muted", headline),
        rows.length > 0 && table(["", state.versus.label, "this design", "difference"], rows),
      ];
  fill(
    comparison,
    h("section.versus.stack", h("div.bar", h("h2.grow", `Compared with ${state.versus.label}`), close), body),
  );
}

function save() {
  const start = state.design ?? choices.default;
  const name = h("input", {
    type: "text",
    required: true,
    value: choices.designs.includes(start) ? start.split("@")[0] : "",
  });
  const about = h(
    "p.muted",
    "A design holds the vehicle and its radio. The operating point stays with each question.",
  );
  dialog("Save a version of a design", [field("Name", name), about], "Save", async () => {
    const { design, holds } = await run("save", { case: caseOf(state), name: name.value.trim() });
    choices = await run("choices");
    notice(`Saved as ${design}.`);
    const given = Object.entries(state.given).filter(
      ([each]) => !holds.includes(each) || each in last.varied,
    );
    afresh({ design, table: undefined, question: undefined, given: Object.fromEntries(given) });
  });
}

function exportFile() {
  const formats = [
    ["html", "Report, with sources and plots (HTML)"],
    ["csv", "Results (CSV)"],
    ["json", "Results and inputs (JSON)"],
    ["command", "The command that repeats this, to the clipboard"],
  ];
  const menu = select(formats, "html");
  dialog("Export", field("What", menu), "Export", () =>
    menu.value === "command" ? copyCommand() : void download(menu.value),
  );
}

async function download(format) {
  const same = (reply) =>
    reply.case &&
    JSON.stringify(caseOf(reply.case)) ===
      JSON.stringify(caseOf({ ...state, design: undefined, rank: Boolean(state.rank) }));
  const question = asked.replies?.some(same) ? asked.question : undefined;
  const name = `${state.want}.${format}`;
  const { result } = await exporting.start("Exporting", "export", { case: caseOf(state), format, question });
  if (!result) return;
  const href = URL.createObjectURL(new Blob([result], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function copyCommand() {
  await navigator.clipboard.writeText(answer.command);
  notice("The command is on the clipboard.");
}

async function ask() {
  const question = state.asking;
  const follows = Boolean(state.table && asked.replies?.some((reply) => reply.case?.table === state.table));
  let drawing;
  const { error } = await asking.ask({ question, case: caseOf(state), follows }, (event) => {
    if (!event.replies) return drawing?.heard(event);
    const computed = event.replies.find((reply) => reply.case);
    remember("asked", (asked = { question, replies: event.replies })).catch(() => {});
    move({ asking: undefined, question, ...(computed && { ...computed.case, versus: undefined }) }, false);
    asking.list(event.replies);
    if (!computed) return;
    solving.cancel();
    wipe();
    drawing = awaitAnswer();
  });
  if (error?.ended) move({ asking: undefined }, false);
  if (error && !drawing && answer)
    fill(refusal, h("p.muted", "This is the earlier answer, and none to that question."));
  drawing?.ended();
}
