import { byId } from "./elements.js";
import { setUpExamples, setUpKeyboard, setUpMicrophone } from "./inputs.js";
import { setUpRoom } from "./room.js";
import { inTurn, renew, session } from "./speaker.js";

// Out of the address bar, which others see on a shared screen.
const address = new URL(location);
if (address.searchParams.has("token")) {
  sessionStorage.setItem("token", address.searchParams.get("token"));
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

byId("token-form").onsubmit = (event) => {
  event.preventDefault();
  sessionStorage.setItem("token", byId("token").value.trim());
  renew();
};

const lag = byId("lag");
lag.oninput = () => {
  byId("lag-value").value = `${lag.value} words`;
  lag.setAttribute("aria-valuetext", `${lag.value} words behind`);
};
lag.onchange = () => inTurn((open) => open.adjust(lag.valueAsNumber));
lag.oninput();

setUpKeyboard();
setUpExamples();
setUpMicrophone();
setUpRoom();
session();
