// The three ways to say something: the keyboard, the microphone and the examples.
import { speechReader } from "./client/index.js";
import { byId } from "./elements.js";
import { inTurn, report } from "./speaker.js";

const EXAMPLES = [
  "Ich bin gestern mit dem Zug nach Ulm gefahren.",
  "Wir haben in den letzten Jahren viele Fortschritte im Kampf gegen die Armut gemacht.",
  "Die Regierung hat am Montag einen neuen Plan für die Schulen vorgestellt.",
  "Ich möchte Ihnen allen für Ihre Arbeit an diesem Bericht danken.",
];
const MS_PER_WORD = 400;
const SPEECH_FAULTS = {
  "not-allowed": "the browser may not use the microphone",
  "audio-capture": "no microphone was found",
  network: "the browser could not reach its speech service",
};

export function setUpKeyboard() {
  const field = byId("words");

  function sendUpTo(end) {
    const words = field.value.slice(0, end).match(/\S+/g) ?? [];
    if (!words.length) return;
    field.value = field.value.slice(end);
    const answers = Promise.all(words.map((word) => inTurn((open) => open.words(word))));
    answers.then((taken) => {
      const lost = words.filter((_, index) => !taken[index]);
      if (lost.length) field.value = [...lost, field.value].join(" ");
    });
  }

  field.oninput = ({ inputType, isComposing }) => {
    if (inputType === "insertFromPaste") sendUpTo(field.value.length);
    else if (!isComposing) sendUpTo(field.value.lastIndexOf(" ") + 1);
  };
  byId("typing").onsubmit = (event) => {
    event.preventDefault();
    sendUpTo(field.value.length);
    inTurn((open) => open.flush());
  };
}

export function setUpExamples() {
  const label = byId("play").lastElementChild;
  let played = 0;
  let playing = false;
  byId("play").onclick = async () => {
    if (playing) return;
    playing = true;
    label.textContent = "Playing";
    inTurn((open) => open.flush());
    for (const word of EXAMPLES[played++ % EXAMPLES.length].split(" ")) {
      const spoken = new Promise((resolve) => setTimeout(resolve, MS_PER_WORD));
      if (!(await inTurn((open) => open.words(word)))) break;
      await spoken;
    }
    playing = false;
    label.textContent = "Play another";
  };
}

export function setUpMicrophone() {
  const button = byId("speak");
  const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;
  if (!Recognition) {
    button.disabled = true;
    byId("audio-note").textContent = "This browser cannot recognise speech.";
    return;
  }
  const recognition = new Recognition();
  Object.assign(recognition, { continuous: true, interimResults: true });
  const isOn = () => button.getAttribute("aria-pressed") === "true";
  const turn = (on) => button.setAttribute("aria-pressed", on);
  const hypothesis = (text, options) =>
    inTurn((open) => open.hypothesis(text, options), { live: true });
  let running = false;
  let unfinished = "";

  function start() {
    running = true;
    const { language, region } = new Intl.Locale(byId("words").lang).maximize();
    recognition.lang = `${language}-${region}`;
    recognition.onresult = speechReader({
      hypothesis(text, options) {
        unfinished = options?.final ? "" : text;
        hypothesis(text, options);
      },
    });
    recognition.start();
  }

  button.onclick = () => {
    turn(!isOn());
    if (!isOn()) recognition.stop();
    else if (!running) start();
  };
  recognition.onerror = ({ error }) => {
    if (error === "no-speech") return;
    turn(false);
    report(new Error(SPEECH_FAULTS[error] ?? `speech recognition failed: ${error}`));
  };
  // Browsers stop by themselves after a silence, even in the middle of an utterance.
  recognition.onend = () => {
    running = false;
    if (unfinished) hypothesis(unfinished, { final: true });
    unfinished = "";
    if (isOn()) start();
    else inTurn((open) => open.flush());
  };
}
