// Lets Fanfold run in a page that requires Trusted Types. Nothing from a file or a mapping passes through here.

const asItIs = (/** @type {string} */ text) => text;
const RULES = { createHTML: asItIs, createScriptURL: asItIs };

/** @type {typeof RULES | undefined} */
let policy;

function ownPolicy() {
  try {
    return (policy ??= Reflect.get(globalThis, "trustedTypes")?.createPolicy("fanfold", RULES) ?? RULES);
  } catch {
    // The page allows no policy of this name. It may have a default one.
    return (policy = RULES);
  }
}

/**
 * Leptos compiles each part of a view that never changes into a text of markup.
 * @param {string} markup
 */
export function ownMarkup(markup) {
  return ownPolicy().createHTML(markup);
}

/** @param {string} url */
export function ownScriptUrl(url) {
  return ownPolicy().createScriptURL(url);
}
