// A document's page, as a picture or as text, with its values highlighted.
import { h } from "./dom.js";

/**
 * entries: those of the review. chosen: the selected parameter's name. pickable(mark): whether it is on offer.
 * onEntry(name) and onNumber(mark) are called when one is clicked.
 */
export function sheet(page, asText, { entries, chosen, label, pickable, onEntry, onNumber }) {
  const placed = entries.flatMap(({ name, row, read, offers }) =>
    [[row, "value"], [read, "unused"], ...offers.map((offer) => [offer, "offer"])]
      .filter(([each]) => each?.page === page.number)
      .map(([each, role]) => ({ name, role, span: each.span })),
  );
  placed.sort((a, b) => (b.name === chosen) - (a.name === chosen));

  /** The element for a mark, or nothing if it is a number of no interest. */
  const marker = (mark, text) => {
    const said = characters.slice(mark.start, mark.end).join("");
    const own = placed.find(({ span }) => span[0] < mark.end && mark.start < span[1]);
    if (mark.quote) return h("mark.quote", text);
    if (pickable(mark))
      return h(
        "button.mark.number",
        { onclick: () => onNumber(mark, said), "aria-label": `Pick ${said}` },
        text,
      );
    const named = own && {
      onclick: () => onEntry(own.name),
      title: label(own.name),
      "aria-label": `${label(own.name)}: ${said}`,
    };
    return (
      own &&
      h(`button.mark.${own.role}.${own.name === chosen ? "chosen" : ""}`, { ...named, tabIndex: -1 }, text)
    );
  };
  const characters = [...page.text]; // Python counts code points
  return asText || !page.picture ? written(page, characters, marker) : pictured(page, marker);
}

function pictured(page, marker) {
  const boxes = page.marks.flatMap((mark) =>
    mark.boxes.map(([left, top, right, bottom]) => {
      const element = marker(mark);
      const sides = { left, top, width: right - left, height: bottom - top };
      for (const [side, share] of Object.entries(sides)) element?.style.setProperty(side, `${100 * share}%`);
      return element;
    }),
  );
  const [width, height] = page.size;
  return h(
    "div.paper.pictured",
    h("img", { src: page.picture, alt: `Page ${page.number}`, width, height }),
    boxes,
  );
}

function written(page, characters, marker) {
  const between = (start, end, marks) => {
    const pieces = [];
    for (const mark of marks) {
      if (mark.start < start || mark.end > end) continue;
      const inner = mark.quote
        ? between(
            mark.start,
            mark.end,
            marks.filter((each) => !each.quote),
          )
        : null;
      const element = marker(mark, inner ?? characters.slice(mark.start, mark.end).join(""));
      if (!element) continue;
      pieces.push(characters.slice(start, mark.start).join(""), element);
      start = mark.end;
    }
    return [...pieces, characters.slice(start, end).join("")];
  };
  const marks = page.marks.toSorted((a, b) => a.start - b.start || b.end - a.end);
  return h("div.paper.written", between(0, characters.length, marks));
}
