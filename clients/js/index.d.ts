/** Opens a session at a server's address, or by a room's speaker link. */
export function connect(url: string | URL, options?: SessionOptions): Promise<Session>;

/** Makes a room. On a server with a token, this needs that token itself. */
export function createRoom(url: string | URL, options?: { token?: Token }): Promise<RoomLinks>;

/** Joins a room by any of its links. */
export function follow(link: string | URL, options?: FollowOptions): Promise<Viewer>;

/** Gives a handler for the `result` events of one run of a `SpeechRecognition`. */
export function speechReader(
  session: Pick<Session, "hypothesis">,
): (event: { results: ArrayLike<SpeechResult> }) => void;

export class SimtransError extends Error {
  constructor(message: string, code: string);
  /** The protocol's error code. */
  code: string;
}

/** A function is asked at every connection, so it can fetch a fresh short-lived token. */
export type Token = string | (() => string | Promise<string>);

export interface Reconnecting {
  /** How long a lost connection is tried again. The default is 60. */
  retrySeconds?: number;
  onStatus?: (status: "connected" | "reconnecting") => void;
}

export interface SessionOptions extends Reconnecting {
  source?: string;
  target?: string;
  policy?: "learned" | "batch" | "monotone" | "wait-k" | "local-agreement" | "hold-n";
  lag?: number;
  tentative?: boolean;
  explain?: boolean;
  glossary?: Record<string, string>;
  /** The name that a room's viewers see. */
  speaker?: string;
  token?: Token;
}

/** When the text was spoken, in seconds on the caller's clock. */
export interface Times {
  start_time?: number;
  end_time?: number;
}

/**
 * The methods send without waiting, and return the message's number, which `Update.ack` reaches.
 * Iteration ends once everything is written, or throws a `SimtransError`.
 */
export interface Session extends AsyncIterable<Update> {
  readonly translator: string;
  readonly source: string;
  readonly target: string;
  words(text: string, times?: Times): number;
  hypothesis(text: string, options?: Times & { final?: boolean; id?: string }): number;
  flush(): number;
  adjust(lag: number): number;
  end(): number;
  /** Drops the session with its untranslated words. */
  close(): void;
}

export interface Update extends Times {
  ack: number;
  /** Committed text, with its own spaces. */
  text: string;
  segment_end?: boolean;
  tentative?: string;
  explanation?: Explanation;
}

export interface Explanation {
  read: string[];
  next_word: string;
  verb: string;
  verb_pending: number;
  steps: { action: "wait" | "commit" | "next_word" | "verb"; token: string }[];
}

export interface RoomLinks {
  speaker: string;
  captions: string;
  overlay: string;
  transcript: string;
}

export interface FollowOptions extends Reconnecting {
  /** How many earlier lines to get. The default is 0. */
  recent?: number;
}

export interface Viewer extends AsyncIterable<Caption> {
  close(): void;
}

export interface Caption {
  /** Names one speaker's segment. The lines of several speakers interleave. */
  line: string;
  speaker: string;
  /** The line's newly committed text, with its own spaces. */
  text: string;
  /** Replaces the line's tentative text. */
  tentative: string;
  final: boolean;
  /** When the line began, in seconds since 1970. */
  time: number;
}

export interface SpeechResult {
  isFinal: boolean;
  0: { transcript: string; confidence?: number };
}
