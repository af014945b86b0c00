// Asks for an API key.

import { signIn } from "./api.js";
import { fill, form, h, notice } from "./dom.js";

/** @param {() => void} done @param {unknown} problem Why an earlier attempt failed, or null. */
export function signInPage(done, problem) {
  const key = h("input", { id: "key", type: "password", required: true, autocomplete: "current-password", spellcheck: "false" });
  const said = notice();
  if (problem) said.fail(problem);
  fill(document.body, h("main", { class: "signin" },
    form(() => signIn(key.value.trim()).then(done, said.fail), { class: "card" },
      h("img", { src: "console/icon.svg", alt: "", width: 44, height: 44 }),
      h("h1", {}, "Sign in to robothand"),
      h("p", { class: "muted" }, "Run ", h("code", {}, "robothand console"), " for a link that signs you in, or paste a person’s API key."),
      h("label", { for: "key" }, "API key"), key,
      h("button", { class: "primary" }, "Sign in"),
      said.element)));
  document.title = "Sign in · robothand";
  key.focus();
}
