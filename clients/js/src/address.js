/** @import { Token } from "../index.js" */
import { SimtransError, noConnection } from "./errors.js";

const ROUTES = /(\/v1\/(translate|captions|transcript)|\/captions|\/overlay)?\/*$/;

/**
 * From any of a server's addresses and links to one of its routes. The query is kept.
 * @param {string | URL} link @param {"http" | "ws"} scheme @param {string} route
 */
export function routeOf(link, scheme, route) {
  const href = String(link).trim().replace(/^(http|ws)(s?:\/\/)/, `${scheme}$2`);
  if (!href.startsWith(scheme) || !href.includes("://")) {
    const forms = "http://, https://, ws:// or wss://";
    throw new SimtransError(`a server's address starts with ${forms}`, "invalid_argument");
  }
  const url = new URL(href);
  url.pathname = url.pathname.replace(ROUTES, route);
  url.hash = "";
  return url;
}

/** @param {Token | undefined} token */
export async function valueOf(token) {
  try {
    return typeof token === "function" ? await token() : token;
  } catch (error) {
    // Whatever has cut the connection may keep a fresh token away too, so it is tried again.
    throw noConnection(error);
  }
}
