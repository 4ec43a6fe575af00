// Shows the updates of a session: the English, when it came, and the decisions behind it.
import { byId, captionLine, element } from "./elements.js";

const KEPT_LINES = 200;
const TAGS = {
  wait: ["wait", "wait"],
  commit: ["commit", "commit"],
  next_word: ["predict", "predict word"],
  verb: ["predict", "predict verb"],
  end: ["end", "finish"],
};

let sentence;

/** The page is written for German to English. */
export function showLanguages({ source, target }) {
  if (source === "de" && target === "en") return;
  const names = new Intl.DisplayNames("en", { type: "language" });
  const [from, to] = [names.of(source), names.of(target)];
  byId("tagline").textContent = `${from} in, ${to} out, before the sentence is over.`;
  Object.assign(byId("words"), { lang: source, placeholder: `Type ${from} here`, ariaLabel: from });
  byId("play").hidden = source !== "de";
  byId("live").lang = byId("late").lang = target;
  byId("live").dataset.empty = byId("steps").dataset.empty = "";
}

export function show({ text, tentative, segment_end: ends, explanation }) {
  const read = explanation?.read ?? [];
  if (!sentence && !read.length && !text) return;
  sentence ??= begin();
  sentence.words += read.length;
  sentence.live.update(text, ends ? "" : tentative);
  if (text) sentence.first ??= { words: sentence.words, time: performance.now() };
  byId("steps").append(...read.map(column));
  const steps = [...(explanation?.steps ?? []), ...(ends ? [{ action: "end" }] : [])];
  showDecisions(byId("steps").lastChild, text, steps);
  if (read.length || ends) showGuess(ends ? {} : explanation);
  showTiming(ends);
  if (ends) finish();
  for (const log of [byId("live"), byId("late")]) log.scrollTop = log.scrollHeight;
}

export function finish() {
  if (!sentence) return;
  sentence.live.update("", "");
  sentence.late.className = "";
  sentence.late.textContent = sentence.live.committed.textContent;
  sentence = undefined;
}

function begin() {
  const live = captionLine();
  const late = element("p", { className: "silent" });
  byId("steps").replaceChildren();
  for (const [log, line] of [[byId("live"), live.node], [byId("late"), late]]) {
    log.append(line);
    if (log.children.length > KEPT_LINES) log.firstChild.remove();
  }
  return { live, late, words: 0 };
}

function column(word) {
  const german = element("span", { className: "german", lang: byId("words").lang }, word);
  const below = ["english", "tags"].map((className) => element("span", { className }));
  return element("li", {}, german, ...below);
}

function showDecisions(item, text, steps) {
  if (!item) return;
  const [, english, tags] = item.children;
  english.append(text);
  if (text) item.classList.add("committed");
  for (const { action } of steps) {
    const [kind, label] = TAGS[action];
    // Writing always stops at a wait, so that one is news only if nothing was written.
    if (tags.lastChild?.textContent === label || (kind === "wait" && text)) continue;
    if (kind === "predict" && text) item.classList.add("predicted");
    if (text || kind === "wait" || kind === "end") {
      tags.append(element("span", { className: `tag ${kind}` }, label));
    }
  }
}

function showGuess({ verb, verb_pending: pending }) {
  byId("guess").hidden = !verb;
  byId("verb").textContent = verb ?? "";
  byId("pending").textContent = `${Math.round(100 * pending)}% sure that one is still to come`;
}

function showTiming(ends) {
  const { first, words } = sentence;
  byId("live-note").textContent = first ? `Began at word ${first.words}.` : "Listening.";
  let note = `Still silent at word ${words}.`;
  if (ends && first && first.words < words) {
    const seconds = (performance.now() - first.time) / 1000;
    note = `Would have begun at word ${words}, ${seconds.toFixed(1)} seconds later.`;
  } else if (ends) note = `Would have begun at word ${words} too.`;
  byId("late-note").textContent = note;
}
