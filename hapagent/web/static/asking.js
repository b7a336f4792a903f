// The question box, with an LLM's steps and its requests for approval.
import { Runner } from "./api.js";
import { alert, button, fill, form, h, submit } from "./dom.js";
import { passageList } from "./library.js";
import { sourceHref } from "./place.js";

export class Asking {
  input = h("input", {
    type: "search",
    required: true,
    "aria-label": "Question",
    placeholder: "Ask in words: propulsion power at 25 m/s and 18 km",
  });
  #runner = new Runner();
  #steps = h("ol.steps");
  #approval = h("div");
  #replies = h("div.stack");

  /** onAsk(question) is called when one is submitted, and onOpen(reply) for a computed reply to show. */
  constructor(onAsk, onOpen) {
    this.onOpen = onOpen;
    const box = form("ask", () => onAsk(this.input.value.trim()), this.input, submit("Ask"));
    this.element = h("div.asking", box, this.#steps, this.#approval, this.#runner.element, this.#replies);
  }

  async ask(inputs, onEvent) {
    this.clear();
    const heard = (event) => (this.#heard(event), onEvent(event));
    const outcome = await this.#runner.start("Working on it", "ask", inputs, heard);
    fill(this.#approval);
    return outcome;
  }

  dismiss() {
    this.#runner.dismiss();
  }

  clear() {
    this.dismiss();
    for (const part of [this.#steps, this.#approval, this.#replies]) fill(part);
  }

  /** One reply that the rules computed is the design on the screen, so it needs no place here. */
  list(replies) {
    const item = (reply) => {
      if (reply.refused) return alert(reply.refused);
      if (reply.case && !reply.steps && replies.length === 1) return null;
      const text = reply.case
        ? h("button.link", { onclick: () => this.onOpen(reply) }, reply.text)
        : reply.text;
      const close = button("Close", () => card.remove());
      const card = h(
        "section.card.reply",
        h("div.stack.grow", text && h("p.lines", text), account(reply)),
        close,
      );
      return card;
    };
    fill(this.#replies, replies.map(item));
    this.#steps.querySelectorAll(".waiting").forEach((step) => step.remove());
  }

  #heard({ step, remark, question, replied }) {
    if (step || remark) this.#steps.append(h(step ? "li.waiting" : "li.caution", step ?? remark));
    if (replied !== undefined) {
      this.#steps.append(
        h("li", `${replied ? "Approved" : "Declined"}: ${this.#approval.querySelector("p").textContent}`),
      );
      fill(this.#approval);
    }
    if (!question) return;
    const reply = (text, yes) => button(text, () => this.#runner.reply(yes));
    fill(
      this.#approval,
      h(
        "div.approval",
        { role: "alert" },
        h("p.grow", question),
        reply("Approve", true),
        reply("Decline", false),
      ),
    );
  }
}

function account({ verbatim, stated = [], sections = [], quotes = [], steps, passages = [] }) {
  const cite = (source, name) =>
    h("a", { href: sourceHref(source, name) }, `${source.file}, p. ${source.page}`);
  const lead = "An LLM chose the steps and the words; code filled in the numbers and the quotes.";
  return [
    verbatim && h("pre", verbatim),
    stated.map((row) =>
      h("p", `${row.name.replaceAll("_", " ")} ${row.text} (`, cite(row.source, row.name), ")."),
    ),
    sections.map(({ title, text }) => [h("h2", title), h("p.lines", text)]),
    quotes.map((quote, index) => h("blockquote", `[${index + 1}] `, cite(quote), ` “${quote.quote}”`)),
    steps && [
      h("p.muted", lead),
      h(
        "ol.steps",
        steps.map((step) => h("li", step)),
      ),
    ],
    passages.length > 0 && [
      h("p.muted", "Nothing was computed. These passages bear most on the question."),
      passageList(passages),
    ],
  ];
}
