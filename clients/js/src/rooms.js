/** @import { Caption } from "../index.js" */
import { routeOf, valueOf } from "./address.js";
import { SimtransError, noConnection } from "./errors.js";
import { Link } from "./link.js";
import { Queue } from "./queue.js";

const REMEMBERED_LINES = 1000;

/** @type {typeof import("../index.js").createRoom} */
export async function createRoom(url, { token } = {}) {
  const secret = await valueOf(token);
  const headers = secret ? { Authorization: `Bearer ${secret}` } : undefined;
  const answer = await fetch(routeOf(url, "http", "/v1/rooms"), { method: "POST", headers })
    .then((response) => response.json())
    .catch((error) => Promise.reject(noConnection(error)));
  if (answer.error) throw new SimtransError(answer.error, answer.code);
  return answer;
}

/** @type {typeof import("../index.js").follow} */
export function follow(url, { recent = 0, ...options } = {}) {
  return new Promise((resolve, reject) => {
    /** @type {Queue<Caption>} */
    const captions = new Queue();
    /** @type {Map<string, { text: string, final: boolean }>} */
    const seen = new Map();
    let after = "";

    const link = new Link(
      {
        async address() {
          const address = routeOf(url, "ws", "/v1/captions");
          address.searchParams.set("recent", String(recent));
          address.searchParams.set("after", after);
          return address;
        },
        received({ joined, line, cursor }) {
          after = cursor;
          if (line) take(line);
          if (!joined) return;
          link.progressed();
          link.connected();
          resolve({ close, [Symbol.asyncIterator]: () => captions[Symbol.asyncIterator]() });
        },
        failed(error) {
          reject(error);
          captions.end(error);
        },
      },
      options,
    );

    /** @param {Omit<Caption, "line"> & { id: string }} line */
    function take({ id, ...line }) {
      const before = seen.get(id) ?? { text: "", final: false };
      if (before.final || line.text.length < before.text.length) return;
      seen.set(id, line);
      if (seen.size > REMEMBERED_LINES) seen.delete(seen.keys().next().value ?? "");
      captions.put({ ...line, line: id, text: line.text.slice(before.text.length) });
    }

    function close() {
      link.close();
      captions.end();
    }

    link.open();
  });
}
