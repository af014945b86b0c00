// The phone's own buttons, and typing.

import { button, form, h } from "./dom.js";
import { sentence } from "./words.js";

/** @import {Action, Phone} from "./types.js" */
/** @typedef {(action: Action) => Promise<boolean>} Perform */

const BUTTONS = ["back", "home", "recents", "wake"];

/** @param {Phone} phone @param {Perform} perform */
export const phoneButtons = ({ capabilities }, perform) =>
  BUTTONS.filter((type) => capabilities.actions?.includes(type)).map((type) => button(sentence(type), () => perform({ type })));

/** @param {string} label @param {HTMLInputElement} box */
const option = (label, box) => h("label", { class: "option" }, box, label);

/** @param {Perform} perform */
export function typing(perform) {
  const text = h("input", { id: "text", required: true, autocomplete: "off", autocapitalize: "off", spellcheck: "false", placeholder: "Tap a field, then type here", "aria-label": "Text to type" });
  const clear = h("input", { type: "checkbox" });
  const submit = h("input", { type: "checkbox" });
  const secret = h("input", { type: "checkbox", id: "private" });
  secret.onchange = () => (text.type = secret.checked ? "password" : "text");
  async function send() {
    const sent = text.value;
    if ((await perform({ type: "type", text: sent, clear: clear.checked, submit: submit.checked })) && text.value === sent) text.value = "";
  }
  return {
    isPrivate: () => secret.checked,
    element: form(send, { class: "typing" },
      h("div", { class: "row" }, text, h("button", { class: "primary" }, "Type")),
      h("div", { class: "row wrap" }, option("Clear first", clear), option("Then Enter", submit), option("Keep my taps private", secret))),
  };
}
