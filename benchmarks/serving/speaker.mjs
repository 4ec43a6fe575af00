// Speaks the lines of standard input with the JavaScript client, and prints the translation.
import { createInterface } from "node:readline";
import { connect } from "../../clients/js/src/index.js";

const [url, token] = process.argv.slice(2);
const session = await connect(url, { token, speaker: "JavaScript" });
console.log("connected");
createInterface(process.stdin)
  .on("line", (line) => session.words(line))
  .on("close", () => session.end());
let text = "";
for await (const update of session) text += update.text;
console.log(text);
