/** @param {string} word */
const fold = (word) => word.toLowerCase().replace(/\p{P}/gu, "");

/** @type {typeof import("../index.js").speechReader} */
export function speechReader(session) {
  let finals = 0;
  let lastTranscript = "";
  /** @type {string[]} */
  let lastFinal = [];
  // Chrome on Android calls every result final, and starts each with the words of the one before.
  let isCumulative = false;

  /** @param {string} transcript */
  function read(transcript) {
    const words = transcript.match(/\S+/g) ?? [];
    // Other browsers open a further utterance with a space.
    const mayRepeat = lastFinal.length > 0 && !/^\s/.test(transcript);
    // The last word may have been revised.
    const shared = isCumulative && lastFinal.length > 2 ? lastFinal.slice(0, -1) : lastFinal;
    const repeats =
      mayRepeat &&
      (isCumulative || words.length > lastFinal.length) &&
      shared.every((word, index) => fold(word) === fold(words[index] ?? ""));
    return { words, repeats, fresh: words.slice(repeats ? lastFinal.length : 0).join(" ") };
  }

  return ({ results }) => {
    // A browser may put a longer final in the place of the last.
    const last = results[finals - 1];
    const revised = last?.isFinal && fold(last[0].transcript) !== fold(lastTranscript) ? --finals : -1;
    for (; results[finals]?.isFinal; finals++) {
      const { transcript, confidence } = results[finals][0];
      const { words, repeats, fresh } = read(finals === revised ? transcript.trim() : transcript);
      lastTranscript = transcript;
      session.hypothesis(fresh, { final: true });
      isCumulative ||= repeats || (confidence === 0 && !/\p{P}$/u.test(transcript));
      if (words.length > (repeats ? lastFinal.length : 0)) lastFinal = words;
    }
    const open = Array.from(results, (result) => result[0].transcript).slice(finals);
    if (open.length) session.hypothesis(read(open.join(" ")).fresh);
  };
}
