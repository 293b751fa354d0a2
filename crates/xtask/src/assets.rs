//! What the site and the npm package are both made of: the WebAssembly modules, the worker and the styles.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use xshell::Shell;

use crate::wasm::WasmTools;

const STYLES: [&str; 14] = [
    "theme", "base", "frame", "menus", "notices", "panels", "welcome", "dialogs", "help", "viewer", "results", "steps",
    "output", "narrow",
];

pub struct Assets {
    /// The modules of `js/built` that hold wasm-bindgen's scripts and the unpacker, by path.
    pub bindings: BTreeMap<PathBuf, String>,
    /// Each packed, with its name in `js/types.d.ts`.
    pub engine: [(&'static str, String); 2],
    pub interface: [(&'static str, String); 2],
    pub documents: [(&'static str, String); 1],
}

impl Assets {
    pub fn build(shell: &Shell, tools: &WasmTools) -> Result<Self> {
        let engine = tools.build(shell, "fanfold-wasm", "engine")?;
        let interface = tools.build(shell, "fanfold-web", "interface")?;
        let documents = tools.build(shell, "fanfold-documents-wasm", "documents")?;
        let unpack = tools.build(shell, "fanfold-unpack", "engine")?;
        let mut bindings = BTreeMap::new();
        let modules = [("engine", &engine), ("interface", &interface), ("documents", &documents), ("unpack", &unpack)];
        for (name, module) in modules {
            let script = &module.script;
            // The interface's caller vouches for its fixed markup; see `js/page/trust.js`.
            let parameter = if script.contains(".innerHTML = ") { "trusted" } else { "" };
            let script = compact(script).replace(
                ".innerHTML = getStringFromWasm0(arg1, arg2)",
                ".innerHTML = trusted(getStringFromWasm0(arg1, arg2))",
            );
            let module =
                format!("export function {name}Bindings({parameter}) {{\n{script}\nreturn wasm_bindgen;\n}}\n");
            bindings.insert(format!("js/built/{name}-bindings.js").into(), module);
        }
        // A browser can unpack this one by itself.
        let mut deflater = ZlibEncoder::new(Vec::new(), Compression::best());
        deflater.write_all(&unpack.bytes)?;
        let unpacker = as_text(deflater.finish()?);
        bindings.insert("js/built/unpacker.js".into(), format!("export const unpackerModule = \"{unpacker}\";\n"));
        let worker = format!("\"use strict\";\n{}", linked(shell, "js/worker/main.js", &bindings)?);
        let styles = STYLES
            .iter()
            .map(|name| shell.read_file(format!("web/styles/{name}.css")))
            .collect::<Result<String, _>>()?;
        Ok(Self {
            engine: [("engineModule", packed(&engine.bytes)?), ("workerSource", packed(worker.as_bytes())?)],
            interface: [("interfaceModule", packed(&interface.bytes)?), ("styles", packed(styles.as_bytes())?)],
            documents: [("documentsModule", packed_after(&engine.bytes, &documents.bytes)?)],
            bindings,
        })
    }
}

/// Less the indents of wasm-bindgen's script.
fn compact(script: &str) -> String {
    script.lines().map(str::trim_start).collect::<Vec<_>>().join("\n")
}

/// Whether the line is all comment. A cast such as `/** @type {T} */ (value)` is not.
fn is_comment(line: &str) -> bool {
    let is_in_block = line.starts_with("/**") || line.starts_with("* ") || ["*", "*/"].contains(&line);
    line.starts_with("//") || (is_in_block && line.find("*/").is_none_or(|end| end + 2 == line.len()))
}

/// A module and all that it imports, as one script without comments. They share its scope, so no two may have a name in common.
pub fn linked(shell: &Shell, entry: &str, built: &BTreeMap<PathBuf, String>) -> Result<String> {
    fn add(
        shell: &Shell,
        path: &Path,
        built: &BTreeMap<PathBuf, String>,
        done: &mut Vec<(PathBuf, String)>,
    ) -> Result<()> {
        if done.iter().any(|(other, _)| other == path) {
            return Ok(());
        }
        let mut own = String::new();
        for line in built.get(path).cloned().map_or_else(|| shell.read_file(path), Ok)?.lines() {
            if line.starts_with("import ") {
                let relative = line
                    .split('"')
                    .nth(1)
                    .with_context(|| format!("{}: an import must stand on one line", path.display()))?;
                let mut imported = path.with_file_name("");
                for part in Path::new(relative).components().filter(|part| *part != Component::CurDir) {
                    imported = if part == Component::ParentDir {
                        imported.parent().unwrap_or(&imported).into()
                    } else {
                        imported.join(part)
                    };
                }
                add(shell, &imported, built, done)?;
            } else if !is_comment(line.trim()) {
                own.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]);
            }
        }
        done.push((path.into(), own));
        Ok(())
    }
    let mut done = Vec::new();
    add(shell, Path::new(entry), built, &mut done)?;
    Ok(done.into_iter().map(|(_, text)| text).collect())
}

fn packed(bytes: &[u8]) -> Result<String> {
    packed_after(&[], bytes)
}

/// What the bytes have in common with the `known` ones takes no room, and those are needed to unpack them.
fn packed_after(known: &[u8], bytes: &[u8]) -> Result<String> {
    let mut options = LzmaOptions::with_preset(9);
    // WebAssembly and text have no alignment to model.
    (options.pb, options.lc, options.nice_len) = (0, 4, 273);
    options.dict_size = u32::try_from((known.len() + bytes.len()).next_power_of_two().max(1 << 12))?;
    options.preset_dict = (!known.is_empty()).then(|| known.into());
    // The writer makes no header where it has a preset dictionary.
    let size = bytes.len() as u64;
    let header = [&[options.get_props()][..], &options.dict_size.to_le_bytes(), &size.to_le_bytes()].concat();
    let mut packer = LzmaWriter::new(header, &options, false, false, Some(size))?;
    packer.write_all(bytes)?;
    Ok(as_text(packer.finish()?))
}

/// A text that `js/engine/unpack.js` reads and that is safe in a script element and in a string.
/// It has two digits for 13 bits, so it is a thirteenth shorter than base64.
fn as_text(bytes: Vec<u8>) -> String {
    let pairs = (bytes.len() * 8).div_ceil(13);
    let byte = |at: usize| bytes.get(at).copied().unwrap_or(0);
    let digits = (0..pairs).map(|pair| pair * 13).flat_map(|bit| {
        let word = u32::from_be_bytes([0, 1, 2, 3].map(|nth| byte(bit / 8 + nth)));
        let bits = (word << (bit % 8)) >> (32 - 13);
        [(bits / 91) as u8, (bits % 91) as u8]
    });
    let character = |digit: u8| match char::from(b'#' + digit) {
        '<' => '!',
        '\\' => '~',
        other => other,
    };
    std::iter::once((pairs * 13 / 8 - bytes.len()) as u8).chain(digits).map(character).collect()
}
