// Keeps a room's lines on the page, for the caption view and the overlay.
import { follow } from "./client/index.js";
import { byId, captionLine, element, showStatus } from "./elements.js";

const RETRY_MS = 3000;
const LASTING_FAULTS = ["unauthenticated", "invalid_argument"];

/** `change` is given a function that draws a caption, and may look at the page around it. */
export async function showRoom({ recent, kept, withTentative }, change) {
  const lines = new Map();

  function draw({ line: id, speaker, text, tentative, final }) {
    if (!lines.has(id)) {
      const isTurn = speaker && speaker !== [...lines.values()].at(-1)?.speaker;
      const name = isTurn ? [element("b", { className: "speaker" }, speaker), " "] : [];
      lines.set(id, { ...captionLine(...name), speaker });
      byId("lines").append(lines.get(id).node);
    }
    const line = lines.get(id);
    line.update(text, withTentative ? tentative : "");
    line.node.hidden = !line.committed.textContent && (final || !withTentative);
    for (const [oldest, { node }] of lines) {
      if (lines.size <= kept) break;
      node.remove();
      lines.delete(oldest);
    }
  }

  const onStatus = (state) => showStatus(state, state === "connected" ? "Live" : "Reconnecting");
  // Nobody may be there to reload the page, so it never gives up.
  for (;;) {
    try {
      const viewer = await follow(location.href, { recent, retrySeconds: Infinity, onStatus });
      for await (const caption of viewer) change(() => draw(caption), caption);
    } catch (error) {
      showStatus("failed", error.message);
      if (LASTING_FAULTS.includes(error.code)) return;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}
