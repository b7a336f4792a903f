// Talking to the server.
import { alert, button, fill, h } from "./dom.js";

export async function request(method, path, body) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(`/api/${path}`, { method, body: sent }).catch(() => {
    throw new Error("The workbench is not running. Start it with 'hapagent web', and open its address.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const memory = (key) => `memory?${new URLSearchParams({ key })}`;
export const recall = async (key) => (await request("GET", memory(key))).json();
export const remember = (key, value) => request("PUT", memory(key), value);

async function* events(action, inputs) {
  const response = await request("POST", "jobs", { action, ...inputs });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read; !(read = await reader.read().catch(() => ({ done: true }))).done;) {
    const lines = read.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** Run an action in a worker, and give its result. An error has `ended` if the job itself is over. */
export async function run(action, inputs = {}, onEvent = () => {}) {
  for await (const event of events(action, inputs)) {
    if ("result" in event) return event.result;
    if (event.error || event.stopped)
      throw Object.assign(new Error(event.error ?? "Stopped."), { ended: true, stopped: event.stopped });
    onEvent(event);
  }
  throw new Error("The workbench stopped. Start it with 'hapagent web', and open its address.");
}

/** Runs one job at a time, and shows in `element` that it is busy, with a Stop button, or why it failed. */
export class Runner {
  element = h("div.status");
  #current;

  /** retry: what a button does after a failure */
  constructor(retry) {
    this.retry = retry;
  }

  /** A new job stops the last. The promise is {result} or {error}, and never settles for a replaced job. */
  start(doing, action, inputs, onEvent = () => {}) {
    const key = JSON.stringify([action, inputs]);
    if (this.#current?.key !== key) this.cancel(); // the same job is followed, not run again
    const job = (this.#current = { key, started: Date.now() });
    const [label, seconds, bar] = [h("span", doing), h("span.muted"), h("progress", { "aria-label": doing })];
    fill(
      this.element,
      h(
        "div.busy",
        bar,
        label,
        seconds,
        button("Stop", () => stop(job)),
      ),
    );
    const timer = setInterval(
      () => fill(seconds, `${Math.round((Date.now() - job.started) / 1000)} s`),
      1000,
    );
    const heard = (event) => {
      if (event.job) job.number = event.job;
      if (event.job && job.unwanted) stop(job);
      if (job !== this.#current) return;
      if (event.stage) fill(label, `${event.stage}: ${event.done} of ${event.total} done`);
      if (event.done) Object.assign(bar, { max: event.total, value: event.done });
      onEvent(event);
    };
    return new Promise((resolve) => {
      const end = (outcome) => {
        clearInterval(timer);
        if (job !== this.#current) return;
        const { error } = outcome;
        this.#current = undefined;
        fill(this.element, error && (error.stopped ? h("p.muted", "Stopped.") : alert(error.message)));
        if (error && this.retry) this.element.append(button("Try again", () => this.retry()));
        resolve(outcome);
      };
      run(action, inputs, heard).then(
        (result) => end({ result }),
        (error) => end({ error }),
      );
    });
  }

  reply(yes) {
    return request("POST", `jobs/${this.#current.number}`, { yes });
  }

  /** Take the last failure off the screen. */
  dismiss() {
    if (!this.#current) fill(this.element);
  }

  cancel() {
    if (this.#current) stop(this.#current);
    this.#current = undefined;
    fill(this.element);
  }
}

function stop(job) {
  job.unwanted = true;
  if (job.number) request("DELETE", `jobs/${job.number}`).catch(() => {});
}
