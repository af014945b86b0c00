// Builds elements. A string always becomes text, never markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * A function is a listener, as in {onclick}. An attribute that is false or undefined is left out.
 * @template {Element} E
 * @param {E} element @param {Attributes} attributes @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export const h = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) => build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.filter((child) => typeof child === "string" || child instanceof Node));
}

/** @param {string} label @param {() => unknown} onclick @param {Attributes} attributes */
export const button = (label, onclick, attributes = {}) => h("button", { type: "button", onclick, ...attributes }, label);

/** @param {string} title @param {Child[]} children */
export const card = (title, ...children) => h("section", { class: "card" }, h("h2", {}, title), ...children);

/** A form that stays on the page. @param {(event: SubmitEvent) => unknown} submit @param {Attributes} attributes @param {Child[]} children */
export const form = (submit, attributes, ...children) =>
  h("form", { ...attributes, onsubmit: (event) => { event.preventDefault(); submit(event); } }, ...children);

/** Names with their values, less those that have none. @param {[string, Child][]} pairs */
export const facts = (pairs) => h("dl", { class: "facts" }, ...pairs.flatMap(([name, value]) => (value ? [h("dt", {}, name), h("dd", {}, value)] : [])));

/**
 * Keeps a parent's children in step with a list. The child of an item that has
 * not changed is left alone, and so keeps its focus and whatever was typed in it.
 * @template T
 * @param {Element} parent @param {(item: T) => Element} render @param {(item: T) => unknown} version
 */
export function mirror(parent, render, version = (item) => item) {
  /** @type {Map<string, Element>} */
  let shown = new Map();
  return (/** @type {T[]} */ items) => {
    const next = new Map(items.map((item) => {
      const key = JSON.stringify(version(item));
      return [key, shown.get(key) ?? render(item)];
    }));
    for (const [key, child] of shown) if (!next.has(key)) child.remove();
    [...next.values()].forEach((child, i) => parent.children[i] === child || parent.insertBefore(child, parent.children[i] ?? null));
    shown = next;
  };
}

/** A line that says how something went, aloud too. */
export function notice() {
  const element = h("p", { class: "notice", role: "status" });
  /** @param {string} text @param {"" | "good" | "bad"} tone */
  const say = (text, tone = "") => {
    if (element.textContent !== text) element.textContent = text;
    element.dataset.tone = tone;
  };
  return { element, say, fail: (/** @type {unknown} */ error) => say(error instanceof Error ? error.message : String(error), "bad") };
}
