//! The files that are generated from the Rust types: the mapping's JSON Schema, and the package's TypeScript types.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

fn generated(shell: &Shell) -> Result<[(&'static str, String); 2]> {
    let npm = crate::tools::set_up_npm(shell)?;
    let schema = |of: &str| cmd!(shell, "cargo run --quiet --locked --example schema {of}").read();
    let banner = "--bannerComment=// Generated from the Rust types by `cargo xtask schema`.";
    let types =
        cmd!(shell, "{npm} exec --no -- json2ts {banner} --additionalProperties=false").stdin(schema("api")?).read()?;
    Ok([("docs/mapping.schema.json", schema("mapping")? + "\n"), ("js/package/generated.d.ts", types + "\n")])
}

pub fn write(shell: &Shell) -> Result<()> {
    for (path, text) in generated(shell)? {
        shell.write_file(path, text)?;
    }
    Ok(())
}

pub fn check(shell: &Shell) -> Result<()> {
    for (path, text) in generated(shell)? {
        ensure!(shell.read_file(path)? == text, "{path} is out of date: run `cargo xtask schema`");
    }
    Ok(())
}
