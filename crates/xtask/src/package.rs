//! Assembles the npm package in `dist/npm`. Its WebAssembly is inside its modules, so that no bundler,
//! server or policy has to know of it.

use anyhow::Result;
use xshell::Shell;

use crate::assets::Assets;

const FOLDER: &str = "dist/npm";

pub fn build(shell: &Shell, assets: &Assets) -> Result<()> {
    shell.remove_path(FOLDER)?;
    let write = |path: &str, text: &str| shell.write_file(format!("{FOLDER}/{path}"), text);
    for folder in ["engine", "package", "page"] {
        for path in shell.read_dir(format!("js/{folder}"))? {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if name.ends_with(".js") || name.ends_with(".d.ts") {
                write(&format!("{folder}/{name}"), &shell.read_file(&path)?)?;
            }
        }
    }
    for (path, module) in &assets.bindings {
        write(&path.strip_prefix("js")?.to_string_lossy(), module)?;
    }
    for (name, packed) in
        [("engine", &assets.engine[..]), ("interface", &assets.interface), ("documents", &assets.documents)]
    {
        write(
            &format!("built/{name}.js"),
            &packed.iter().map(|(name, text)| format!("export const {name} = \"{text}\";\n")).collect::<String>(),
        )?;
    }
    // Short names, for a script tag.
    write("index.js", "export * from \"./package/browser.js\";\n")?;
    write("element.js", "export * from \"./package/mapper.js\";\n")?;
    write("package.json", &shell.read_file("js/package/manifest.json")?.replace("0.0.0", env!("CARGO_PKG_VERSION")))?;
    for (from, to) in [
        ("docs/embedding.md", "README.md"),
        ("docs/mapping.schema.json", "mapping.schema.json"),
        ("LICENSE-MIT", "LICENSE-MIT"),
        ("LICENSE-APACHE", "LICENSE-APACHE"),
    ] {
        write(to, &shell.read_file(from)?)?;
    }
    println!("{FOLDER}: the npm package");
    Ok(())
}
