// A design's inputs. Rows are updated in place, so that typing is never disturbed by an answer.
import { button, debounced, dialog, field, fill, h, select } from "./dom.js";
import { sourceHref } from "./place.js";

const ORIGINS = { user: "you", reference: "reference", assumed: "assumed", derived: "derived" };

export class Inputs {
  element = h("ul.inputs");
  #rows = new Map();

  /** give(changes): sets values by name, and takes one back for null. solveFor(name): asks for its condition. */
  constructor(give, solveFor) {
    Object.assign(this, { give, solveFor });
  }

  clear() {
    this.#rows.clear();
    fill(this.element);
  }

  /** rows: the table's, by name. names: every input to show. varied: the text of each sweep. */
  update({ names, rows, given, varied, quantities }) {
    for (const [name, { item }] of this.#rows) {
      if (!names.includes(name) && !item.contains(document.activeElement))
        (item.remove(), this.#rows.delete(name));
    }
    for (const name of names) {
      if (!this.#rows.has(name)) this.#rows.set(name, this.#newRow(name, quantities[name]));
      const { item, input, origin, reset } = this.#rows.get(name);
      const row = rows.get(name);
      const text = given[name] ?? varied[name] ?? row?.text ?? "";
      input.placeholder = row?.text ?? "not set";
      if (input !== document.activeElement || input.value === input.dataset.shown) input.value = text;
      input.dataset.shown = text;
      item.className = name in given ? "edited" : "";
      reset.hidden = !(name in given);
      fill(origin, name in varied ? h("span.tag.user", "varied") : row && originOf(row));
    }
  }

  focus(name) {
    this.#rows.get(name)?.input.select();
  }

  #newRow(name, { label, description }) {
    const commit = () => {
      later.cancel();
      if (input.value === input.dataset.shown) return;
      input.dataset.shown = input.value;
      this.give({ [name]: input.value.trim() || null });
    };
    const later = debounced(() => input.value.trim() && commit(), 450);
    const onkeydown = (event) => {
      const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (by) (event.preventDefault(), (input.value = stepped(input.value, event.shiftKey ? 10 * by : by)));
      if (by || event.key === "Enter") commit();
    };
    const input = h("input", {
      type: "text",
      id: `input-${name}`,
      autocomplete: "off",
      spellcheck: false,
      oninput: later,
      onblur: commit,
      onkeydown,
    });
    const tool = (text, onclick) => h("button.link", { onclick, "aria-label": `${text} ${label}` }, text);
    const reset = tool("Reset", () => this.give({ [name]: null }));
    const origin = h("span.origin");
    const tools = h(
      "span.tools",
      reset,
      tool("Sweep", () => this.#sweep(name, label)),
      tool("Solve for", () => this.solveFor(name)),
    );
    const item = h("li", h("label", { htmlFor: input.id, title: description }, label), input, origin, tools);
    this.element.append(item);
    return { item, input, origin, reset };
  }

  #sweep(name, label) {
    const { value, placeholder } = this.#rows.get(name).input;
    const parts = value.includes(":") ? value.split(":") : [value || placeholder.replace("not set", "")];
    const [from, to, step] = [0, 1, 2].map((n) =>
      h("input", { type: "text", value: parts[n] ?? "", required: n < 2 }),
    );
    step.placeholder = "about ten steps";
    const range = () =>
      [from, to, step]
        .map((each) => each.value.trim())
        .filter(Boolean)
        .join(":");
    dialog(`Sweep the ${label}`, [field("From", from), field("To", to), field("Step", step)], "Sweep", () =>
      this.give({ [name]: range() }),
    );
  }
}

/** The text with the last digit of its one plain number moved. What the text means is the server's to say. */
function stepped(text, by) {
  const [, number, decimals = "", unit] = /^(-?\d+(?:,\d{3})*(?:\.(\d+))?)([^\d]*)$/.exec(text.trim()) ?? [];
  if (!number || /^0,/.test(number)) return text;
  return (Number(number.replaceAll(",", "")) + by * 10 ** -decimals.length).toFixed(decimals.length) + unit;
}

function originOf({ name, origin, note, source }) {
  if (!source) return [h(`span.tag.${origin}`, ORIGINS[origin] ?? origin), h("span", { title: note }, note)];
  const link = { href: sourceHref(source, name), title: `${source.file}: “${source.quote}”` };
  return [
    h("a.tag.document", link, `p. ${source.page ?? 1}`),
    h("a", { ...link, tabIndex: -1 }, source.file),
  ];
}

/** A control for each option of the study. */
export function optionFields(options, values, give) {
  return options.map(({ name, help, type, choices, default: usual }) => {
    const value = values[name] ?? usual ?? "";
    const more = {
      title: help,
      "data-key": name,
      onchange: ({ target }) =>
        give({ [name]: type === "switch" ? target.checked : target.value.trim() || null }),
    };
    const listed = [...new Set([String(value), ...choices])].map((choice) => [choice, choice]);
    const control =
      type === "switch"
        ? h("input", { type: "checkbox", checked: Boolean(value), ...more })
        : choices.length
          ? select(listed, String(value), more)
          : h("input", {
              type: "text",
              value,
              placeholder: type === "file" ? "a file of the project" : "",
              ...more,
            });
    return h("div.option", field(name.replaceAll("_", " "), control), h("small", help));
  });
}
