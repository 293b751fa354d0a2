//! Assembles the whole app as one file, under a policy that lets it run and do nothing else.

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};
use xshell::Shell;

use crate::assets::{Assets, linked};

/// The page is saved and mailed as a file, so it is its bytes on disk that count.
const MOST_BYTES: usize = 5_000_000;

/// Writes `dist/index.html`, and gives its text.
pub fn build(shell: &Shell, assets: &Assets) -> Result<String> {
    let script = linked(shell, "js/site/main.js", &assets.bindings)?;
    let policy = format!(
        "default-src 'none'; script-src 'sha256-{}' 'wasm-unsafe-eval'; worker-src blob:; img-src data:; form-action 'none'; base-uri 'none'",
        BASE64_STANDARD.encode(Sha256::digest(&script))
    );
    // A browser leaves these blocks alone, and the script unpacks them.
    let block = |(id, packed): &(&str, String)| {
        format!("<script data-own type=\"application/octet-stream\" id=\"{id}\">{packed}</script>\n")
    };
    let blocks: String = assets.engine.iter().chain(&assets.interface).chain(&assets.documents).map(block).collect();

    let page = shell
        .read_file("index.html")?
        .replace(
            "<!-- policy -->",
            &format!("<meta data-own http-equiv=\"Content-Security-Policy\" content=\"{policy}\" />"),
        )
        .replace("<!-- assets -->", &format!("{blocks}<script data-own type=\"module\">{script}</script>"));
    shell.write_file("dist/index.html", &page)?;
    println!("dist/index.html: {} kB, of {} kB allowed", page.len() / 1000, MOST_BYTES / 1000);
    ensure!(page.len() <= MOST_BYTES, "the page is over its budget");
    Ok(page)
}
