//! `cargo xtask`: every command sets up what it needs.

mod assets;
mod crates;
mod fuzz;
mod imports;
mod licences;
mod package;
mod schema;
mod site;
mod tools;
mod wasm;

use anyhow::{Result, anyhow, bail};
use xshell::{Shell, cmd};

use assets::Assets;
use wasm::WasmTools;

const USAGE: &str = "usage: cargo xtask COMMAND

  serve [PORT]   build the page and serve it on localhost (8080)
  dist           write the page as one file, dist/index.html, and the npm package, dist/npm
  crates         write the command line's Cargo packages, dist/crates
  try-install    install the command line elsewhere, from those packages and by git, and convert a file
  test           run every test: native, in WebAssembly, in Chromium and in Firefox
  test-webkit    run the main path of the page that `dist` wrote in WebKit, on Linux
  lint           run the formatters, linters and type checkers, and check licences
  imports        check that no crate has a circle of imports
  schema         write the JSON Schema and the TypeScript types, after a change to the Rust types
  guess fit|score|user|show [FOLDER…]
                 fit the guess to files whose right tables are known, or measure it; see docs/guess.md
  fuzz SECONDS [PARSER…]
                 fuzz each parser for so long; needs a C++ compiler
  bench [ARG…]   compare speeds with Polars and DuckDB; --large adds files of 2 and 5 GB in Chromium;
                 names of jobs, as in docs/performance.md, run those alone";

fn main() -> Result<()> {
    let shell = Shell::new()?;
    shell.change_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        ["serve"] => serve(&shell, "8080"),
        ["serve", port] => serve(&shell, port),
        ["dist"] => dist(&shell, &WasmTools::set_up(&shell)?),
        ["crates"] => crates::build(&shell),
        ["try-install"] => crates::try_installing(&shell),
        ["test"] => test(&shell),
        ["test-webkit"] => test_webkit(&shell),
        ["lint"] => lint(&shell),
        ["imports"] => imports::check(&shell),
        ["schema"] => schema::write(&shell),
        ["guess", options @ ..] => {
            Ok(cmd!(shell, "cargo run --locked --profile fit --package fanfold-fit -- {options...}").quiet().run()?)
        }
        ["fuzz", seconds, targets @ ..] => fuzz::run(&shell, seconds, targets),
        ["bench", options @ ..] => bench(&shell, options),
        _ => bail!(USAGE),
    }
}

fn dist(shell: &Shell, wasm: &WasmTools) -> Result<()> {
    let assets = Assets::build(shell, wasm)?;
    site::build(shell, &assets)?;
    package::build(shell, &assets)?;
    licences::write_notices(shell)
}

fn serve(shell: &Shell, port: &str) -> Result<()> {
    let page = site::build(shell, &Assets::build(shell, &WasmTools::set_up(shell)?)?)?;
    let server = tiny_http::Server::http(format!("127.0.0.1:{port}"))
        .map_err(|error| anyhow!("cannot listen on port {port}: {error}"))?;
    println!("Fanfold is at http://localhost:{port}/");
    let html: tiny_http::Header =
        "Content-Type: text/html; charset=utf-8".parse().map_err(|()| anyhow!("bad header"))?;
    for request in server.incoming_requests() {
        // A browser that hangs up is no reason to stop.
        let _ = request.respond(tiny_http::Response::from_string(&page).with_header(html.clone()));
    }
    Ok(())
}

fn test(shell: &Shell) -> Result<()> {
    let wasm = WasmTools::set_up(shell)?;
    tools::set_up_npm(shell)?;
    for tool in [tools::CHROMIUM, tools::FIREFOX, tools::COBOL, tools::LIBREOFFICE] {
        tool.set_up(shell)?;
    }
    let python = tools::set_up_python(shell, &["duckdb", "openpyxl", "pyarrow"])?;
    cmd!(shell, "cargo test --locked").run()?;
    wasm.run(cmd!(shell, "cargo test --locked --target wasm32-unknown-unknown --package fanfold-engine --test cases"))?;
    dist(shell, &wasm)?;
    cmd!(shell, "{python} tests/differential.py target/debug/fanfold").run()?;
    cmd!(shell, "{python} tests/parquet_referee.py target/debug/fanfold").run()?;
    cmd!(shell, "{python} tests/formula_referee.py target/debug/fanfold").run()?;
    let mut suites = shell.read_dir("tests/browser")?;
    suites.retain(|path| path.to_string_lossy().ends_with(".test.js"));
    Ok(cmd!(shell, "node --test --test-concurrency=1 --test-reporter=spec {suites...}").env("PYTHON", python).run()?)
}

fn test_webkit(shell: &Shell) -> Result<()> {
    tools::set_up_npm(shell)?;
    tools::WEBKIT.set_up(shell)?;
    let xvfb = tools::XVFB.set_up(shell)?;
    Ok(cmd!(shell, "{xvfb} --auto-servernum node --test --test-reporter=spec tests/browser/webkit.js").run()?)
}

fn lint(shell: &Shell) -> Result<()> {
    let wasm = WasmTools::set_up(shell)?;
    let npm = tools::set_up_npm(shell)?;
    let python = tools::set_up_python(shell, &["ruff", "mypy", "polars", "duckdb", "pdfplumber"])?;
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "cargo clippy --locked --all-targets -- -D warnings").run()?;
    cmd!(shell, "cargo clippy --locked --package fanfold-fuzz --package fanfold-xlsx-peer -- -D warnings").run()?;
    let packages = ["fanfold-web", "fanfold-wasm", "fanfold-documents-wasm", "fanfold-unpack", "fanfold-engine"]
        .map(|package| format!("--package={package}"));
    wasm.run(cmd!(
        shell,
        "cargo clippy --locked --target wasm32-unknown-unknown --all-targets {packages...} -- -D warnings"
    ))?;
    imports::check(shell)?;
    schema::check(shell)?;
    licences::check(shell)?;
    crates::build(shell)?;
    cmd!(shell, "{npm} run --silent lint").run()?;
    cmd!(shell, "{python} -m ruff check bench tests examples/spark").run()?;
    cmd!(shell, "{python} -m ruff format --check bench tests examples/spark").run()?;
    Ok(cmd!(shell, "{python} -m mypy --strict bench").run()?)
}

fn bench(shell: &Shell, options: &[&str]) -> Result<()> {
    let wasm = WasmTools::set_up(shell)?;
    tools::set_up_npm(shell)?;
    tools::CHROMIUM.set_up(shell)?;
    tools::POPPLER.set_up(shell)?;
    let python = tools::set_up_python(shell, &["polars", "duckdb", "pdfplumber"])?;
    cmd!(shell, "cargo build --locked --release --package fanfold-cli").run()?;
    cmd!(shell, "cargo build --locked --release --package fanfold-xlsx-peer").run()?;
    dist(shell, &wasm)?;
    Ok(cmd!(shell, "node bench/run.js --python {python} {options...}").run()?)
}
