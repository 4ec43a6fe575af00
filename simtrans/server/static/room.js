// Starts a room, and shows its links.
import { createRoom } from "./client/index.js";
import { byId, element } from "./elements.js";
import { renew, report, token } from "./speaker.js";

const ROUTES = { speaker: ".", captions: "captions", overlay: "overlay", transcript: "v1/transcript" };
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

export function setUpRoom() {
  byId("name").value = sessionStorage.getItem("name") ?? "";
  byId("name").onchange = () => {
    sessionStorage.setItem("name", byId("name").value);
    if (speakerKey()) renew();
  };
  byId("room-form").onsubmit = (event) => {
    event.preventDefault();
    if (!speakerKey()) start().catch(report);
  };
  if (speakerKey()) showLinks();
}

const speakerKey = () => new URLSearchParams(location.search).get("room");

async function start() {
  const { speaker } = await createRoom(location.href, { token });
  history.replaceState(null, "", new URL(speaker).search);
  showLinks();
  renew();
}

function showLinks() {
  const viewerKey = speakerKey().split(".").slice(0, 2).join(".");
  for (const anchor of document.querySelectorAll("[data-link]")) {
    const kind = anchor.dataset.link;
    const room = kind === "speaker" ? speakerKey() : viewerKey;
    anchor.href = `${ROUTES[kind]}?${new URLSearchParams({ room })}`;
    // Browsers offer the clipboard only over HTTPS and on localhost.
    if (navigator.clipboard) anchor.parentNode.append(copyButton(anchor));
  }
  byId("links").hidden = false;
  byId("start-room").hidden = true;
  byId("room-note").textContent =
    "You are live: viewers read whatever you say here." +
    (LOOPBACK.test(location.hostname) ? " These links work on this computer only." : "");
}

function copyButton(anchor) {
  const button = element("button", { type: "button" }, "Copy");
  button.setAttribute("aria-label", `Copy the link: ${anchor.textContent}`);
  button.onclick = async () => {
    await navigator.clipboard.writeText(anchor.href);
    button.textContent = "Copied";
  };
  button.onblur = () => (button.textContent = "Copy");
  return button;
}
