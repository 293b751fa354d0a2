//! Assembles the whole app as one file, under a policy that lets it run and do nothing else.

use std::io::Write;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};
use xshell::{Shell, cmd};

use crate::tools::WasmTools;

const WORKER_SCRIPTS: [&str; 3] = ["js/worker/source.js", "js/worker/sinks.js", "js/worker/main.js"];
const PAGE_SCRIPTS: [&str; 4] = ["js/page/temporary.js", "js/page/host.js", "js/page/mount.js", "js/page/site.js"];
const STYLES: [&str; 4] =
    ["web/styles/base.css", "web/styles/layout.css", "web/styles/viewer.css", "web/styles/results.css"];

/// Writes `dist/index.html`, and gives its text.
pub fn build(shell: &Shell, tools: &WasmTools) -> Result<String> {
    tools.run(cmd!(shell, "trunk build"))?;
    let joined = |paths: &[&str]| {
        paths.iter().map(|path| shell.read_file(path)).collect::<Result<Vec<_>, _>>().map(|texts| texts.join("\n"))
    };
    let bindings = |name: &str| {
        shell
            .read_file(format!("target/trunk/{name}.js"))
            .map(|script| format!("() => {{\n{script}\nreturn wasm_bindgen;\n}}"))
    };

    let worker = format!(
        "\"use strict\";\nconst engineBindings = ({})();\n{}",
        bindings("fanfold-wasm")?,
        joined(&WORKER_SCRIPTS)?
    );
    // A browser hashes a script with its line ends made LF.
    let script = format!("const interfaceBindings = {};\n{}", bindings("fanfold-web")?, joined(&PAGE_SCRIPTS)?)
        .replace("\r\n", "\n");
    let assets = [
        asset("interface-module", &shell.read_binary_file("target/trunk/fanfold-web_bg.wasm")?)?,
        asset("engine-module", &shell.read_binary_file("target/trunk/fanfold-wasm_bg.wasm")?)?,
        asset("worker-source", worker.as_bytes())?,
        asset("styles", joined(&STYLES)?.as_bytes())?,
        format!("<script type=\"module\">{script}</script>"),
    ];
    let policy = format!(
        "default-src 'none'; script-src 'sha256-{}' 'wasm-unsafe-eval'; worker-src blob:; img-src data:; form-action 'none'; base-uri 'none'",
        BASE64_STANDARD.encode(Sha256::digest(&script))
    );

    let template = shell.read_file("index.html")?;
    let page = template
        .lines()
        .filter(|line| !line.contains("data-trunk"))
        .map(|line| format!("{line}\n"))
        .collect::<String>();
    let page = page
        .replace("<!-- policy -->", &format!("<meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\" />"))
        .replace("<!-- assets -->", &assets.join("\n"));
    shell.write_file("dist/index.html", &page)?;
    println!("dist/index.html: {} kB", page.len() / 1000);
    Ok(page)
}

/// A block that the browser leaves alone, and `js/page/site.js` unpacks.
fn asset(id: &str, bytes: &[u8]) -> Result<String> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(bytes)?;
    Ok(format!("<script type=\"application/gzip\" id=\"{id}\">{}</script>", BASE64_STANDARD.encode(packer.finish()?)))
}
