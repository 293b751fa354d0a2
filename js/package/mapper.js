// Defines <fanfold-mapper>.

import { compiled, unpackedText } from "../engine/unpack.js";
import { mount } from "../page/mount.js";
import { engineAssets } from "./assets.js";
import { EmbeddedHost } from "./embedded.js";
import { FanfoldError } from "./error.js";

const MODES = /** @type {const} */ (["edit", "preview", "import"]);
const PROPERTIES = /** @type {const} */ (["mode", "columns", "mapping", "file", "sources", "receive"]);

/** @typedef {"file" | "mapping" | "columns" | "sources"} Shown */

/** @type {Promise<import("../types.js").Assets> | undefined} */
let loading;

function allAssets() {
  return (loading ??= Promise.all([engineAssets(), import("../built/interface.js")]).then(async ([engine, packed]) => ({
    ...engine,
    interfaceModule: await compiled(packed.interfaceModule),
    styles: await unpackedText(packed.styles),
  })));
}

/**
 * @param {unknown} blob
 * @param {string} name What to call it if it has no name.
 * @param {string} property
 */
function asFile(blob, name, property) {
  if (!(blob instanceof Blob)) throw `${property} must be a File or a Blob`;
  return blob instanceof File ? blob : new File([blob], name);
}

/** @param {import("./element.js").Sources} sources */
function eachBlobOf(sources) {
  return Object.entries(sources).flatMap(([source, blobs]) => [blobs].flat().map((blob) => ({ source, blob })));
}

// A server that renders the portal's pages may import this too.
const Base = globalThis.HTMLElement ?? /** @type {typeof HTMLElement} */ (/** @type {unknown} */ (Object));

export class FanfoldMapper extends Base {
  static observedAttributes = ["mode"];

  /** @type {Blob | null} */
  #file = null;
  /** @type {import("./index.js").Mapping | null} */
  #mapping = null;
  /** @type {import("./element.js").Column[]} */
  #columns = [];
  /** @type {import("./element.js").Sources} */
  #sources = {};
  /** @type {import("./element.js").Receive | null} */
  #receive = null;
  /** @type {Set<Shown>} Set by the portal and not yet shown. */
  #changed = new Set();
  /** @type {(Awaited<ReturnType<typeof mount>> & { mode: string }) | undefined} */
  #mounted;
  /** Whether a file that opens now is the portal's own. */
  #isShowing = false;
  #updates = Promise.resolve();
  #shadow = this.attachShadow({ mode: "open" });

  constructor() {
    super();
    // A property that was set before this script ran hides the class's own.
    for (const name of PROPERTIES.filter((name) => Object.hasOwn(this, name))) {
      const value = this[name];
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
  }

  get mode() {
    return MODES.find((mode) => mode === this.getAttribute("mode")) ?? "edit";
  }

  set mode(mode) {
    this.setAttribute("mode", mode);
  }

  get file() {
    return this.#file;
  }

  set file(file) {
    if ((file ?? null) !== this.#file) this.#change("file");
    this.#file = file ?? null;
  }

  get mapping() {
    return this.#mapping;
  }

  set mapping(mapping) {
    if (JSON.stringify(mapping ?? null) !== JSON.stringify(this.#mapping)) this.#change("mapping");
    this.#mapping = mapping ?? null;
  }

  get columns() {
    return this.#columns;
  }

  set columns(columns) {
    if (JSON.stringify(columns ?? []) !== JSON.stringify(this.#columns)) this.#change("columns");
    this.#columns = columns ?? [];
  }

  get sources() {
    return this.#sources;
  }

  set sources(sources) {
    const [before, now] = [this.#sources, sources ?? {}].map((each) => eachBlobOf(each).flatMap(Object.values));
    if (now.length !== before.length || now.some((value, place) => value !== before[place])) this.#change("sources");
    this.#sources = { ...sources };
  }

  get receive() {
    return this.#receive;
  }

  set receive(receive) {
    this.#receive = receive ?? null;
  }

  connectedCallback() {
    this.#updateSoon();
  }

  disconnectedCallback() {
    this.#updateSoon();
  }

  attributeChangedCallback() {
    this.#updateSoon();
  }

  /** @param {Shown} property */
  #change(property) {
    this.#changed.add(property);
    this.#updateSoon();
  }

  /** Properties that are set together act together, and a move within the page keeps the user's work. */
  #updateSoon() {
    this.#updates = this.#updates.then(() => this.#update()).catch((error) => this.#fail("host", error));
  }

  async #update() {
    if (this.#mounted && (!this.isConnected || this.#mounted.mode !== this.mode)) {
      this.#mounted.unmount();
      this.#mounted = undefined;
    }
    if (!this.isConnected) return;
    if (!this.#mounted) {
      const [assets, { mode }] = [await allAssets(), this];
      const host = new EmbeddedHost(assets, {
        columns: () => this.#columns,
        receive: () => this.#receive,
        opened: (file) => void (this.#isShowing || (this.#file = file)),
        tell: (name, detail) => this.#tell(name, detail),
      });
      this.#mounted = { ...(await mount(this.#shadow, assets, host, mode)), mode };
      this.#changed = new Set(["file", "mapping", "columns", "sources"]);
    }
    this.#show(this.#mounted.app);
  }

  /** @param {import("../types.js").App} app */
  #show(app) {
    const [changed, file] = [this.#changed, this.#file];
    [this.#changed, this.#isShowing] = [new Set(), true];
    try {
      if (changed.has("columns")) app.setColumns(JSON.stringify(this.#columns));
      if (changed.has("sources")) {
        const all = eachBlobOf(this.#sources);
        app.setSources(
          all.map(({ source }) => source),
          all.map(({ source, blob }) => asFile(blob, source, `sources.${source}`)),
        );
      }
      if (changed.has("mapping")) app.setMapping(JSON.stringify(this.#mapping));
      if (changed.has("file") || (changed.has("mapping") && !this.#mapping)) {
        const asItIs = this.#mapping !== null && (changed.has("mapping") || this.mode === "preview");
        app.setFile(file ? asFile(file, "input", "file") : undefined, asItIs);
      }
    } catch (error) {
      // What was on show is no longer what the portal means.
      app.setFile(undefined, false);
      app.warn(String(error));
      this.#fail("mapping", error);
    } finally {
      this.#isShowing = false;
    }
  }

  /**
   * @param {"host" | "mapping"} kind
   * @param {unknown} error
   */
  #fail(kind, error) {
    const message = error instanceof Error ? error.message : String(error);
    if (!this.#mounted) this.#shadow.textContent = `Fanfold cannot start here: ${message}`;
    this.#tell("error", new FanfoldError({ kind, message }));
  }

  /**
   * @param {string} name
   * @param {unknown} detail
   */
  #tell(name, detail) {
    if (name === "change" && !this.#changed.has("mapping"))
      this.#mapping = /** @type {import("./index.js").Mapping} */ (detail);
    this.dispatchEvent(new CustomEvent(`fanfold-${name}`, { detail, bubbles: true, composed: true }));
  }
}

if (globalThis.customElements && !customElements.get("fanfold-mapper"))
  customElements.define("fanfold-mapper", FanfoldMapper);
