// What a view shows is in the address, as #view?name=JSON. So a reload, a bookmark and Back all work.

export function href(view, state = {}) {
  const set = Object.entries(state).filter(([, value]) => value && JSON.stringify(value) !== "{}");
  return `#${view}?${new URLSearchParams(set.map(([name, value]) => [name, JSON.stringify(value)]))}`;
}

export function here() {
  const [view, query] = location.hash.slice(1).split("?");
  try {
    const entries = [...new URLSearchParams(query)].map(([name, text]) => [name, JSON.parse(text)]);
    return { view, state: Object.fromEntries(entries) };
  } catch {
    return { view, state: {} };
  }
}

/** Record a change that the view has made itself. step: Back undoes it. */
export function record(view, state, step = false) {
  if (here().view !== view) return;
  history[step ? "pushState" : "replaceState"](null, "", href(view, state));
  dispatchEvent(new Event("moved"));
}

/** The address of a quote on its page. */
export function sourceHref({ file, page, quote }, name) {
  return href("review", { document: file, page, name, quote: quote?.slice(0, 300) });
}
