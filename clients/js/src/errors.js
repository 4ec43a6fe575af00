export class SimtransError extends Error {
  name = "SimtransError";

  /** @param {string} message @param {string} code */
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

/** @param {unknown} [reason] */
export function noConnection(reason) {
  const detail = reason instanceof Error ? `: ${reason.message}` : "";
  return new SimtransError(`no connection to the server${detail}`, "unavailable");
}
