/** @import { Session, Update } from "../index.js" */
import { routeOf, valueOf } from "./address.js";
import { SimtransError } from "./errors.js";
import { Link } from "./link.js";
import { Queue } from "./queue.js";

/** @type {typeof import("../index.js").connect} */
export function connect(url, { token, retrySeconds, onStatus, ...settings } = {}) {
  return new Promise((resolve, reject) => {
    /** @type {Queue<Update>} */
    const updates = new Queue();
    /** @type {Map<number, string>} */
    const unanswered = new Map();
    let sent = 0;
    let resume = "";
    let isReady = false;
    let ended = false;

    const link = new Link(
      {
        async address() {
          isReady = false;
          const address = routeOf(url, "ws", "/v1/translate");
          const secret = await valueOf(token);
          if (secret) address.searchParams.set("token", secret);
          return address;
        },
        opened() {
          const resumable = retrySeconds !== 0;
          link.send(JSON.stringify({ start: { ...settings, resumable, resume } }));
        },
        received({ ready, update, done }) {
          if (ready) begin(ready);
          if (update) take(update);
          if (done) close();
        },
        failed(error) {
          reject(error);
          updates.end(error);
        },
      },
      { retrySeconds, onStatus },
    );

    /** @param {Session & { received?: number, checkpoint?: string }} ready */
    function begin({ translator, source, target, received = 0, checkpoint = resume }) {
      resume = checkpoint;
      isReady = true;
      for (const [number, frame] of unanswered) if (number > received) link.send(frame);
      // With work open, only an update counts: the same fault may come every time.
      if (!unanswered.size) link.progressed();
      link.connected();
      resolve({
        translator,
        source,
        target,
        words: (text, times) => send({ words: { text, ...times } }),
        hypothesis: (text, options) => send({ hypothesis: { text, ...options } }),
        flush: () => send({ flush: {} }),
        adjust: (lag) => send({ adjust: { lag } }),
        end: () => send({ end: {} }),
        close,
        [Symbol.asyncIterator]: () => updates[Symbol.asyncIterator](),
      });
    }

    /** @param {Update & { checkpoint?: string }} update */
    function take({ checkpoint = "", ...update }) {
      resume = checkpoint;
      for (let number = update.ack; unanswered.delete(number); ) number--;
      link.progressed();
      updates.put(update);
    }

    /** @param {object} message */
    function send(message) {
      if (ended) throw new SimtransError("no message may follow end", "invalid_argument");
      ended = "end" in message;
      const frame = JSON.stringify(message);
      unanswered.set(++sent, frame);
      if (isReady) link.send(frame);
      return sent;
    }

    function close() {
      link.close();
      updates.end();
    }

    link.open();
  });
}
