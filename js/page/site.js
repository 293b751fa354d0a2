// Starts the one-file site, whose assets are inert blocks in the page itself.

/** @param {string} id */
function unpacked(id) {
  const text = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

/** @param {HTMLElement} root */
async function startSite(root) {
  const compiled = async (/** @type {string} */ id) => WebAssembly.compile(await unpacked(id).arrayBuffer());
  try {
    const [interfaceModule, engineModule, workerSource, styles] = await Promise.all([
      compiled("interface-module"),
      compiled("engine-module"),
      unpacked("worker-source").text(),
      unpacked("styles").text(),
    ]);
    await mount(root, { interfaceModule, engineModule, workerSource, styles });
    document.body.style.margin = "0";
    root.style.height = "100dvh";
    // So that a paste or a shortcut needs no click first.
    /** @type {HTMLElement | null | undefined} */ (root.shadowRoot?.querySelector(".app"))?.focus();
  } catch (error) {
    root.textContent = `Fanfold cannot start in this browser. It needs WebAssembly with SIMD, as in current Chrome, Edge and Firefox. (${error})`;
  }
}

startSite(/** @type {HTMLElement} */ (document.getElementById("fanfold")));
