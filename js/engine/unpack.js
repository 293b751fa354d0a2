// The way back from how the build packs its assets: LZMA, written two characters to 13 bits.

import { unpackBindings } from "../built/unpack-bindings.js";
import { unpackerModule } from "../built/unpacker.js";

const FIRST_DIGIT = "#".charCodeAt(0);
const BASE = 91;
/** The digits that would end a script element or escape in a string have these stand-ins. */
const STAND_INS = { "!": "<", "~": "\\" };

/** @param {string} text Its first digit counts the bytes of padding. */
function bytesOfText(text) {
  const digits = Uint8Array.from({ length: 128 }, (_, code) => code - FIRST_DIGIT);
  for (const [standIn, digit] of Object.entries(STAND_INS)) digits[standIn.charCodeAt(0)] = digits[digit.charCodeAt(0)];
  const codes = new TextEncoder().encode(text);
  const bytes = new Uint8Array(Math.floor((((codes.length - 1) / 2) * 13) / 8));
  for (let at = 1, written = 0, held = 0, bits = 0; at < codes.length; at += 2) {
    held = (held << 13) | (digits[codes[at]] * BASE + digits[codes[at + 1]]);
    for (bits += 13; bits >= 8; bits -= 8) bytes[written++] = held >>> (bits - 8);
  }
  return bytes.subarray(0, bytes.length - digits[codes[0]]);
}

/** @type {Promise<WebAssembly.Module> | undefined} */
let unpacker;

async function compileUnpacker() {
  const inflated = new Blob([bytesOfText(unpackerModule)]).stream().pipeThrough(new DecompressionStream("deflate"));
  return WebAssembly.compile(await new Response(inflated).arrayBuffer());
}

/**
 * @param {string} text
 * @param {Uint8Array} [known] The bytes that it was packed after.
 */
async function unpacked(text, known) {
  // An instance for each asset, so that its memory is freed.
  const bindings = unpackBindings();
  await bindings({ module_or_path: await (unpacker ??= compileUnpacker()) });
  const bytes = bindings.unpack(bytesOfText(text), known);
  if (!bytes) throw new Error("this copy of Fanfold is damaged");
  return bytes;
}

/** @param {string} text */
export async function unpackedText(text) {
  return new TextDecoder().decode(await unpacked(text));
}

/** @param {string} text */
export async function compiled(text) {
  return WebAssembly.compile(await unpacked(text));
}

/**
 * The readers of documents share their encodings and much else with the engine, so they are packed after it.
 *
 * @param {string} text
 * @param {string} engineText
 */
export async function compiledAfter(text, engineText) {
  return WebAssembly.compile(await unpacked(text, await unpacked(engineText)));
}
