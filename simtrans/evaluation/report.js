// The inspector. Users' text only ever enters the page as text nodes.
const ACTIONS = ["commit", "predict next word", "predict verb", "wait"];
const RANKS = {
  bleu: (output) => output.bleu ?? Infinity,
  lag: (output) => -(output.lag ?? -Infinity),
  stall: (output) => -(output.stall ?? -Infinity),
  line: () => 0,
};

const byId = (id) => document.getElementById(id);
const wordsOf = (text) => text.split(/\s+/).filter(Boolean);

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function unpack(id) {
  const bytes = Uint8Array.from(atob(byId(id).textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const texts = await unpack("texts");
let outputs;

async function showSetting() {
  const chosen = byId("setting").selectedIndex;
  const unpacked = await unpack(`outputs-${chosen}`);
  // Another setting may have been chosen meanwhile.
  if (chosen !== byId("setting").selectedIndex) return;
  outputs = unpacked;
  showList(byId("sentences").value);
}

function showList(keptLine = "") {
  const rank = RANKS[byId("order").value];
  const wanted = byId("search").value.toLowerCase();
  const lines = [...outputs.keys()]
    .filter((line) => texts[line][0])
    .filter((line) => `${texts[line]} ${outputs[line].words}`.toLowerCase().includes(wanted))
    .sort((a, b) => rank(outputs[a]) - rank(outputs[b]) || a - b);
  const list = byId("sentences");
  list.replaceChildren();
  for (const line of lines) list.append(new Option(summary(line), line));
  list.value = keptLine;
  const isKept = list.selectedIndex >= 0;
  if (!isKept) list.selectedIndex = 0;
  byId("count").textContent = `${lines.length} of ${texts.length} sentences`;
  byId("sentence").hidden = !lines.length;
  if (lines.length) showStep(isKept ? byId("step").valueAsNumber : 1);
}

function summary(line) {
  const cell = (value) => (value?.toFixed(1) ?? "–").padStart(5, "\u00a0");
  const { bleu, lag, stall } = outputs[line];
  const number = String(line + 1).padStart(5, "\u00a0");
  return `${number} │ BLEU ${cell(bleu)} │ LAAL ${cell(lag)} │ stall ${cell(stall)} │ ${texts[line][0].slice(0, 120)}`;
}

function showStep(wanted) {
  const line = byId("sentences").value;
  const [text, references] = texts[line];
  const source = wordsOf(text);
  const { words, delays, decisions } = outputs[line];
  const read = Math.min(Math.max(wanted, 0), source.length);
  Object.assign(byId("step"), { max: source.length, value: read });
  byId("position").textContent = `word ${read} of ${source.length}`;

  const word = (text, time) => element("span", time > read ? "later" : time === read ? "now" : "", text);
  const spaced = (nodes) => nodes.flatMap((node) => [node, " "]);
  const clickable = (text, at) => Object.assign(word(text, at + 1), { onclick: () => showStep(at + 1) });
  // In a talk, a word may be written before or after its own sentence.
  const written = wordsOf(words).map((text, at) => word(text, Math.min(Math.max(delays[at], 0), source.length)));
  byId("source").replaceChildren(...spaced(source.map(clickable)));
  byId("output").replaceChildren(...spaced(written));
  byId("references").replaceChildren(...references.map((text) => element("div", "", text)));

  const now = decisions.filter(([at]) => at === read);
  byId("decisions").replaceChildren(...(now.length ? [heading(now[0], source[read - 1]), ...now.map(row)] : []));
  byId("remark").textContent = remark(read, source.length, now.length, delays.includes(read));
}

function heading([, nextWord, verb], last) {
  const hypothesis = (title, text) => element("th", "", element("small", "", title), text);
  return element(
    "tr",
    "",
    hypothesis("bare prefix", `… ${last}`),
    hypothesis("with the guessed next word", `… ${last} ${nextWord}`),
    hypothesis("with the guessed verb", `… ${last} ${verb}`),
    hypothesis("on one token", "Agreement"),
    hypothesis("taken", "Action"),
  );
}

function spell(token) {
  return token === "" ? "(end)" : token.replace(/^ /, "␣");
}

function row([, , , tokens, percents, action, written]) {
  const offers = tokens.map((token, at) => {
    const odds = element("span", "note", percents[at] === null ? "" : ` ${percents[at]}%`);
    return element("td", at === action && token === written ? "chosen" : "", spell(token), odds);
  });
  while (offers.length < 3) offers.push(element("td", "note", "not asked"));
  const votes = Math.max(...tokens.map((token) => tokens.filter((other) => other === token).length));
  const agreement = votes > 1 ? `${votes} of ${tokens.length}` : tokens.length ? "none" : "";
  const taken = ACTIONS[action] + (!tokens.length || tokens.includes(written) ? "" : `, after looking ahead: ${spell(written)}`);
  return element("tr", "", ...offers, element("td", "", agreement), element("td", "", taken));
}

function remark(read, length, decisions, wrote) {
  if (decisions) return "Each row is one decision, and shows the token that each hypothesis would write next. ␣ opens a word. Only whole words are output.";
  if (read === 0) return "Nothing has been read yet.";
  if (read === length) return "The sentence is over, and the rest is written.";
  return `Action: ${wrote ? "commit" : "wait"}.`;
}

const move = (by) => showStep(byId("step").valueAsNumber + by);
await showSetting();
byId("setting").onchange = showSetting;
byId("order").onchange = byId("search").oninput = () => showList();
byId("sentences").onchange = () => showStep(1);
byId("step").oninput = () => move(0);
byId("back").onclick = () => move(-1);
byId("forward").onclick = () => move(1);
byId("sentences").onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by) return;
  event.preventDefault();
  move(by);
};
