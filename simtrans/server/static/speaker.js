// The page's session. It is opened when it is needed, so a failed or idle one is replaced.
import { connect } from "./client/index.js";
import { byId, showStatus } from "./elements.js";
import { finish, show, showLanguages } from "./stage.js";

let opening;
let translator = "";
let onAnswer = () => {};
let typed = Promise.resolve();

export const token = () => sessionStorage.getItem("token") ?? "";

export function report(error) {
  byId("problem").textContent = error.message[0].toUpperCase() + error.message.slice(1) + ".";
  const inRoom = new URLSearchParams(location.search).has("room");
  if (error.code === "unauthenticated" && !inRoom) byId("token-form").hidden = false;
}

/** Gives the session, or nothing if the reason is on the page. */
export function session() {
  return (opening ??= open());
}

/** Ends the session, so that the next has the present name, token and room. */
export function renew() {
  typed = typed.then(async () => {
    const current = await opening;
    current?.end();
    await current?.shown;
    await session();
  });
}

/** Sends in order. Unless it is `live`, the next waits for the answer, to get its own decision. */
export function inTurn(send, { live = false } = {}) {
  return (typed = typed.then(async () => {
    const current = await session();
    if (!current) return false;
    const number = send(current);
    if (live) return true;
    const answered = new Promise((resolve) => {
      onAnswer = (ack) => ack >= number && resolve(true);
    });
    return Promise.race([answered, current.shown]);
  }));
}

async function open() {
  try {
    const opened = await connect(location.href, {
      token,
      tentative: true,
      explain: true,
      lag: byId("lag").valueAsNumber,
      speaker: byId("name").value,
      onStatus: (state) => showStatus(state, state === "connected" ? translator : "Reconnecting"),
    });
    translator = opened.translator;
    showStatus("connected", translator);
    showLanguages(opened);
    byId("problem").textContent = "";
    byId("token-form").hidden = true;
    return { ...opened, shown: showUpdates(opened) };
  } catch (error) {
    fail(error);
    opening = undefined;
  }
}

async function showUpdates(updates) {
  try {
    for await (const update of updates) {
      show(update);
      onAnswer(update.ack);
    }
  } catch (error) {
    if (error.code === "idle") showStatus("idle", "Idle");
    else fail(error);
  }
  finish();
  opening = undefined;
  return false;
}

function fail(error) {
  showStatus("failed", "Not connected");
  report(error);
}
