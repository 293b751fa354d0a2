// What the interface asks of its own site alone: keeping mappings, links, the theme, and the offline copy.

import { Host } from "../page/host.js";
import { prepareWorker } from "../page/workers.js";
import { linkTo, textsIn } from "./link.js";

const STORAGE_PREFIX = "fanfold.";

export class SiteHost extends Host {
  /**
   * @param {import("../types.js").EngineAssets} assets
   * @param {string} ownSource The page as it was built.
   */
  constructor(assets, ownSource) {
    super(assets);
    this.ownSource = ownSource;
    prepareWorker(assets);
  }

  /**
   * Says whether the browser took it. No value takes the key away.
   * @param {string} key
   * @param {string | undefined} value
   */
  store(key, value) {
    try {
      if (value === undefined) localStorage.removeItem(STORAGE_PREFIX + key);
      else localStorage.setItem(STORAGE_PREFIX + key, value);
      return true;
    } catch {
      return false;
    }
  }

  /** Each key of Fanfold's, with its value. */
  stored() {
    try {
      const own = Object.entries(localStorage).filter(([key]) => key.startsWith(STORAGE_PREFIX));
      return own.map(([key, value]) => [key.slice(STORAGE_PREFIX.length), value]);
    } catch {
      return [];
    }
  }

  /** @param {string} scheme */
  showTheme(scheme) {
    document.documentElement.style.colorScheme = scheme;
  }

  /** @param {import("../types.js").Json} mapping */
  textsIn(mapping) {
    return textsIn(mapping);
  }

  /**
   * @param {import("../types.js").Json} mapping
   * @param {(link: string, isCopied: boolean) => void} done
   */
  async copyLink(mapping, done) {
    const link = await linkTo(mapping);
    // There is no clipboard on a page from plain HTTP.
    const copying = Promise.resolve().then(() => navigator.clipboard.writeText(link));
    done(
      link,
      await copying.then(
        () => true,
        () => false,
      ),
    );
  }

  saveOfflineCopy() {
    this.saveText(this.ownSource, "fanfold.html");
  }
}
