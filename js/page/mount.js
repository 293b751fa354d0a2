/**
 * Starts Fanfold in a shadow root on `root`. Each call has its own module instance, and leaves
 * nothing on the window.
 * @param {HTMLElement} root
 * @param {import("../types").Assets} assets
 */
async function mount(root, assets) {
  const bindings = interfaceBindings();
  await bindings({ module_or_path: assets.interfaceModule });
  // The policy forbids style elements, but not sheets made by script.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(assets.styles);
  const shadow = root.attachShadow({ mode: "open" });
  shadow.adoptedStyleSheets = [sheet];
  bindings.mount(shadow.appendChild(document.createElement("div")), new Host(assets));
}
