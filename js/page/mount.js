// Puts the interface on a page, for the site and the element alike.

import { interfaceBindings } from "../built/interface-bindings.js";
import { ownMarkup } from "./trust.js";

/**
 * Starts Fanfold in a shadow root. Each call has its own module instance, and leaves nothing on the window.
 * @param {ShadowRoot} shadow
 * @param {import("../types.js").Assets} assets
 * @param {import("./host.js").Host} host
 * @param {"site" | "edit" | "preview" | "import"} mode
 */
export async function mount(shadow, assets, host, mode) {
  const bindings = interfaceBindings(ownMarkup);
  await bindings({ module_or_path: assets.interfaceModule });
  // A policy may forbid style elements, but not sheets made by script.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(assets.styles);
  shadow.adoptedStyleSheets = [sheet];
  const frame = shadow.appendChild(document.createElement("div"));
  const app = bindings.mount(frame, host, mode);
  return {
    app,
    unmount() {
      host.isClosed = true;
      app.free();
      frame.remove();
    },
  };
}
