import { byId } from "./elements.js";
import { showRoom } from "./lines.js";

const ZOOM_STEP = 1.2;
const page = document.querySelector("main");
let zoom = 1;

function resize(factor) {
  zoom = Math.min(Math.max(zoom * factor, 0.5), 3);
  page.style.setProperty("--zoom", zoom);
  page.scrollTop = page.scrollHeight;
}

byId("smaller").onclick = () => resize(1 / ZOOM_STEP);
byId("larger").onclick = () => resize(ZOOM_STEP);
byId("transcript").href = `v1/transcript${location.search}`;

showRoom({ recent: 20, kept: 500, withTentative: true }, (draw) => {
  // Whoever has scrolled up to read again is left there.
  const isAtEnd = page.scrollHeight - page.scrollTop - page.clientHeight < 80;
  draw();
  if (isAtEnd) page.scrollTop = page.scrollHeight;
});
