/** @import { Reconnecting } from "../index.js" */
import { SimtransError, noConnection } from "./errors.js";

const RETRY_SECONDS = 60;
const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 2000;
const OPENING_MS = 10_000;
const PASSING_FAULTS = ["unavailable", "full"];
const MESSAGE_TOO_BIG = 1009;

/**
 * @typedef {object} Party
 * @property {() => Promise<URL>} address
 * @property {() => void} [opened]
 * @property {(message: any) => void} received
 * @property {(error: unknown) => void} failed
 */

/** A websocket of JSON messages that comes back when it is lost. */
export class Link {
  #party;
  #options;
  /** @type {WebSocket | undefined} */
  #socket;
  #wasConnected = false;
  #closed = false;
  #deadline = Infinity;
  #pause = FIRST_PAUSE_MS;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {Party} party @param {Reconnecting} options */
  constructor(party, options) {
    this.#party = party;
    this.#options = options;
  }

  /** The server has taken the connection. From now on, a loss is worth another try. */
  connected() {
    this.#wasConnected = true;
    this.#options.onStatus?.("connected");
  }

  /** Starts the time for retries anew. */
  progressed() {
    this.#deadline = Infinity;
    this.#pause = FIRST_PAUSE_MS;
  }

  /** @param {string} frame */
  send(frame) {
    if (this.#socket?.readyState === 1) this.#socket.send(frame);
  }

  close() {
    this.#closed = true;
    this.#drop();
  }

  async open() {
    try {
      const url = await this.#party.address();
      if (!this.#closed) this.#listen(new WebSocket(url.href));
    } catch (error) {
      this.#lose(error);
    }
  }

  /** @param {WebSocket} socket */
  #listen(socket) {
    this.#socket = socket;
    this.#timer = setTimeout(() => this.#lose(noConnection()), OPENING_MS);
    socket.onopen = () => {
      clearTimeout(this.#timer);
      this.#party.opened?.();
    };
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.error) this.#lose(new SimtransError(message.error.message, message.error.code));
      else this.#party.received(message);
    };
    socket.onerror = () => this.#lose(noConnection());
    socket.onclose = ({ code, reason }) => {
      const tooLarge = new SimtransError(`a message is too large: ${reason}`, "too_large");
      this.#lose(code === MESSAGE_TOO_BIG ? tooLarge : noConnection());
    };
  }

  /** @param {unknown} error */
  #lose(error) {
    this.#drop();
    if (this.#closed) return;
    const patience = 1000 * (this.#options.retrySeconds ?? RETRY_SECONDS);
    this.#deadline = Math.min(this.#deadline, performance.now() + patience);
    const mayPass = error instanceof SimtransError && PASSING_FAULTS.includes(error.code);
    if (!this.#wasConnected || !mayPass || performance.now() >= this.#deadline) {
      this.#closed = true;
      return this.#party.failed(error);
    }
    // At random, so that a replica's clients do not all come back at once.
    this.#timer = setTimeout(() => this.open(), Math.random() * this.#pause);
    this.#pause = Math.min(2 * this.#pause, LONGEST_PAUSE_MS);
    this.#options.onStatus?.("reconnecting");
  }

  #drop() {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    this.#socket = undefined;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = socket.onerror = () => {};
    socket.close();
  }
}
