import { byId } from "./elements.js";
import { showRoom } from "./lines.js";

const CLEAR_AFTER_MS = 6000;
let clearing;

await showRoom({ recent: 0, kept: 20, withTentative: false }, (draw, { text }) => {
  draw();
  if (!text) return;
  clearTimeout(clearing);
  clearing = setTimeout(clear, CLEAR_AFTER_MS);
});
document.body.className = "refused";

function clear() {
  for (const line of byId("lines").children) line.hidden = true;
}
