export const byId = (id) => document.getElementById(id);

/** Strings among the children become text, never markup. */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function showStatus(state, text) {
  byId("status").dataset.state = state;
  byId("status").textContent = text;
}

/** A line of committed and tentative text. A screen reader hears only what stays. */
export function captionLine(...before) {
  const committed = element("span", { className: "committed" });
  const tentative = element("span", { className: "tentative" });
  tentative.setAttribute("aria-hidden", "true");
  return {
    node: element("p", {}, ...before, committed, tentative),
    committed,
    update(text, guess) {
      if (text) committed.append(text);
      tentative.textContent = guess ?? "";
    },
  };
}
