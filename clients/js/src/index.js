export { SimtransError } from "./errors.js";
export { createRoom, follow } from "./rooms.js";
export { connect } from "./session.js";
export { speechReader } from "./speech.js";
