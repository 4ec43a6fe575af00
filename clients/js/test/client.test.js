// Needs a server whose translator shouts, at SERVER. tests/server/test_javascript.py starts one.
import assert from "node:assert/strict";
import { test } from "node:test";
import { SimtransError, connect, createRoom, follow, speechReader } from "simtrans-client";

const { SERVER } = process.env;

async function textOf(updates) {
  let text = "";
  for await (const update of updates) text += update.text;
  return text;
}

test("every kind of message is sent, and updates carry what was asked for", async () => {
  const glossary = { Bahn: "Rail" };
  const session = await connect(SERVER, { policy: "wait-k", lag: 9, tentative: true, glossary });
  session.words("Die Bahn kommt", { start_time: 1, end_time: 2 });
  const { value: first } = await session[Symbol.asyncIterator]().next();
  assert.deepEqual(first, { ack: 1, text: "", tentative: "DIE Rail KOMMT", start_time: 1, end_time: 2 });
  session.adjust(1);
  session.hypothesis("heute", { final: true });
  session.flush();
  assert.equal(session.end(), 5);
  assert.equal(await textOf(session), "DIE Rail KOMMT HEUTE");
  assert.throws(() => session.words("mehr"), /follow end/);
});

test("faults come with their codes", async () => {
  await assert.rejects(connect(SERVER, { source: "xx" }), { code: "unsupported_language" });
  await assert.rejects(connect("127.0.0.1:8080"), /starts with http/);
  await assert.rejects(follow(`${SERVER}/captions?room=a.b`), { code: "unauthenticated" });
  const session = await connect(SERVER);
  session.words("Kaputt.");
  await assert.rejects(textOf(session), (error) => error instanceof SimtransError);
});

test("a viewer gets each piece of a speaker's line once", async () => {
  const links = await createRoom(SERVER);
  const viewer = await follow(links.captions);
  const session = await connect(links.speaker, { speaker: "Gast", policy: "monotone" });
  for (const word of ["Guten", "Morgen", "zusammen."]) session.words(word);
  session.end();
  let text = "";
  for await (const caption of viewer) {
    text += caption.text;
    assert.equal(caption.speaker, "Gast");
    if (caption.final) viewer.close();
  }
  assert.equal(text, "GUTEN MORGEN ZUSAMMEN.");
});

const result = (transcript, isFinal, confidence = 0.9) => ({ isFinal, 0: { transcript, confidence } });
const growing = (...results) => results.map((_, index) => results.slice(0, index + 1));
const SPEECH = {
  "revised interims": [
    [[result("ein Rat", false)], [result("ein", false), result(" Rathaus", false)], [result("Ein Rathaus", true)]],
    "Ein Rathaus",
  ],
  "cumulative finals": [
    growing(result("guten", true), result("guten Morgen", true), result("guten Morgen zusammen", true)),
    "guten Morgen zusammen",
  ],
  "one final that grows": [
    ["guten", "guten Morgen", "Guten Morgen.", "guten Morgen zusammen"].map((text) => [result(text, true)]),
    "guten Morgen zusammen",
  ],
  "replayed finals": [growing(result("guten", true, 0), result("guten", true)), "guten"],
  "an answer given twice": [growing(result("Ja.", true), result("Ja.", true)), "Ja. Ja."],
  "an utterance that begins like the last": [
    growing(result("ja", true), result(" ja genau", true)),
    "ja ja genau",
  ],
};
for (const [name, [events, expected]] of Object.entries(SPEECH)) {
  test(`the speech reader takes each word once: ${name}`, () => {
    const finals = [];
    const read = speechReader({ hypothesis: (text, options) => options?.final && finals.push(text) });
    for (const results of events) read({ results });
    assert.equal(finals.filter(Boolean).join(" "), expected);
  });
}
