// Elements are built only here, and a string only ever becomes a text node.

/** h("a.quiet", {href, onclick, "aria-label": ...}, "text", child, [children]). Empty children are skipped. */
export function h(tag, ...content) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes.filter(Boolean));
  if (name === "button") element.type = "button";
  const properties = content[0]?.constructor === Object ? content.shift() : {};
  fill(element, content);
  for (const [key, value] of Object.entries(properties)) {
    if (value === undefined || value === null) continue;
    if (key.includes("-") || key === "list" || key === "role") element.setAttribute(key, value);
    else element[key] = value;
  }
  return element;
}

/** Replace an element's content. The keyboard's focus stays on the element with the same `data-key`. */
export function fill(element, ...content) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...content.flat(Infinity).filter(Boolean));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export const button = (label, onclick, more = {}) => h("button", { onclick, ...more }, label);
export const submit = (label) => h("button.primary", { type: "submit" }, label);
export const field = (label, control) => h("label.field", h("span", label), control);
export const alert = (text) => h("p.alert", { role: "alert" }, text);
export const empty = (title, ...more) => h("div.empty", h("h2", title), more);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function form(classes, onsubmit, ...content) {
  return h(`form.${classes}`, { onsubmit: (event) => (event.preventDefault(), onsubmit()) }, content);
}

/** options: pairs of value and label, or {group, options} */
export function select(options, value, more = {}) {
  const item = (each) =>
    each.group
      ? each.options.length > 0 && h("optgroup", { label: each.group }, each.options.map(item))
      : h("option", { value: each[0] }, each[1]);
  return h("select", { value, ...more }, options.map(item));
}

export function table(header, rows) {
  const head = h(
    "tr",
    header.map((text) => h("th", { scope: "col" }, text)),
  );
  const body = rows.map((cells) =>
    h(
      "tr",
      cells.map((text) => h("td", text)),
    ),
  );
  return h("div.scroll", h("table.numbers", h("thead", head), h("tbody", body)));
}

/** Failures and warnings in full; passed checks are counted. */
export function checkList(checks) {
  const having = (status) => checks.filter((check) => check.status === status);
  return [
    having("fail").map((check) => alert(check.message)),
    having("warn").map((check) => h("p.caution", check.message)),
    h("p.passed", `${counted(having("pass").length, "check")} passed`),
  ];
}

/** A modal form. It stays open, with the message, if `onsubmit` throws. */
export function dialog(title, content, action, onsubmit) {
  const trouble = h("div");
  const done = async () => {
    try {
      await onsubmit();
      element.close();
    } catch (error) {
      fill(trouble, alert(error.message));
    }
  };
  const buttons = h(
    "div.buttons",
    button("Cancel", () => element.close()),
    submit(action),
  );
  const body = form("stack", done, h("h2", title), content, trouble, buttons);
  const element = h("dialog", { "aria-label": title, onclose: () => element.remove() }, body);
  document.body.append(element);
  element.showModal();
}

let noticeTimer;
export function notice(text) {
  const element = document.getElementById("notice");
  fill(element, text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => fill(element), 6000);
}

export function debounced(action, milliseconds) {
  let timer;
  const later = () => (later.cancel(), (timer = setTimeout(action, milliseconds)));
  later.cancel = () => clearTimeout(timer);
  return later;
}
