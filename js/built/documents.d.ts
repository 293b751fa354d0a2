/** Packed for `js/engine/unpack.js`. */
export const documentsModule: string;
