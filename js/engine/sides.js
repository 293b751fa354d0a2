// A job's files are one list. This parts it into the main input and the other side of each join.

/**
 * @template T
 * @param {T[]} files
 * @param {import("../types.js").JobOptions} options
 */
export function sidesOf(files, { sources = {} }) {
  const places = Object.values(sources).flat();
  const filesOf = (/** @type {[string, number[]]} */ [source, own]) => [source, own.map((place) => files[place])];
  return {
    main: files.filter((_, place) => !places.includes(place)),
    joined: /** @type {Record<string, T[]>} */ (Object.fromEntries(Object.entries(sources).map(filesOf))),
  };
}
