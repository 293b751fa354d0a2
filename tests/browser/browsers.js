// Starts the system's browsers and a server for the built page. The benchmark uses this too.

import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PAGE_FILE = join(ROOT, "dist/index.html");

/**
 * @param {string} setting
 * @param {string[]} names
 */
export function findBrowser(setting, names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found =
    process.env[setting] ?? names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`${names[0]} is not on PATH; install it, or name it in ${setting}`);
  return found;
}

/**
 * Chromium with a profile on disk, as a user has: without one, large files cannot be stored.
 * @param {string} profile
 */
export function launchChromium(profile) {
  return chromium.launchPersistentContext(profile, {
    executablePath: findBrowser("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--disable-quic",
      "--no-first-run",
    ],
    ignoreDefaultArgs: ["--hide-scrollbars"],
    viewport: { width: 1440, height: 860 },
  });
}

/** Serves the page at any path, and lists what was asked for. */
export async function servePage() {
  const html = readFileSync(PAGE_FILE);
  /** @type {(string | undefined)[]} */
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(200, { "content-type": "text/html" }).end(html);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${port}/`, requests, close };
}
