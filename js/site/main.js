// Starts the one-file site, whose assets are inert blocks in the page itself.

import { compiled, compiledAfter, unpackedText } from "../engine/unpack.js";
import { mount } from "../page/mount.js";
import { SiteHost } from "./host.js";
import { takeLinked } from "./link.js";

/** The page from the parts that the build marked, so with nothing that a server, an extension or a user has added. */
function ownSource() {
  const parts = (/** @type {string} */ within) =>
    Array.from(document.querySelectorAll(`${within} > [data-own]`), (part) => part.outerHTML).join("\n");
  return `<!doctype html>\n<html lang="en">\n<head>\n${parts("head")}\n</head>\n<body>\n${parts("body")}\n</body>\n</html>\n`;
}

/** @param {import("../types.js").App} app */
function followLink(app) {
  takeLinked().then(
    (mapping) => mapping === undefined || app.openLink(mapping),
    () =>
      app.warn(
        "The link is cut short, damaged or too large, so its mapping was not loaded. Ask for it again, or for the mapping as a file.",
      ),
  );
}

/** @param {HTMLElement} root */
async function startSite(root) {
  const block = (/** @type {string} */ id) => document.getElementById(id)?.textContent ?? "";
  try {
    const source = ownSource();
    const [interfaceModule, engineModule, workerSource, styles] = await Promise.all([
      compiled(block("interfaceModule")),
      compiled(block("engineModule")),
      unpackedText(block("workerSource")),
      unpackedText(block("styles")),
    ]);
    /** @type {Promise<WebAssembly.Module> | undefined} */
    let documents;
    const documentsModule = () => (documents ??= compiledAfter(block("documentsModule"), block("engineModule")));
    const assets = { interfaceModule, engineModule, documentsModule, workerSource, styles };
    const { app } = await mount(root.attachShadow({ mode: "open" }), assets, new SiteHost(assets, source), "site");
    document.body.style.margin = "0";
    root.style.height = "100dvh";
    // So that a paste or a shortcut needs no click first.
    /** @type {HTMLElement | null | undefined} */ (root.shadowRoot?.querySelector(".app"))?.focus();
    followLink(app);
    addEventListener("hashchange", () => followLink(app));
  } catch (error) {
    root.textContent = `Fanfold cannot start in this browser. It needs Chrome or Edge 123, Firefox 124, Safari 17.5, or later. (${error})`;
  }
}

startSite(/** @type {HTMLElement} */ (document.getElementById("fanfold")));
