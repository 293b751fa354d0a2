//! `fanfold`: the command line. It reads and writes for the engine, and decides nothing about data.
//!
//! Each command is a file in `commands`: its options, then `run`. It opens `sources`, finds a mapping in `mappings`,
//! and pumps a job into `outputs`. Every failure comes back as a `Halt`, which `report` words and turns into the exit
//! status.
//!
//! The doc comments on the options and their structs are the help text, so to edit one changes what users see.

mod commands;
mod delivery;
mod documents;
mod hints;
mod mappings;
mod outputs;
mod patterns;
mod pumping;
mod readers;
mod report;
mod scratch;
mod sources;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Turns fixed-width files and print reports into tables, and back.
#[derive(Parser)]
#[command(
    name = "fanfold",
    version,
    after_help = "Exit status: 0 done; 1 the data or a piped program is at fault; 2 the call, the mapping or the machine is."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Convert(Box<commands::convert::Args>),
    Guess(commands::guess::Args),
    Import(commands::import::Args),
    View(commands::view::Args),
    Pipe(commands::pipe::Args),
    Run(commands::run::Args),
    Completions(commands::completions::Args),
}

fn main() -> ExitCode {
    documents::use_readers();
    let outcome = match Arguments::parse().command {
        Command::Convert(args) => commands::convert::run(&args),
        Command::Guess(args) => commands::guess::run(&args),
        Command::Import(args) => commands::import::run(&args),
        Command::View(args) => commands::view::run(&args),
        Command::Pipe(args) => commands::pipe::run(&args),
        Command::Run(args) => commands::run::run(&args),
        Command::Completions(args) => commands::completions::run(&args, Arguments::command()),
    };
    outcome.map_or_else(report::Halt::report, |()| ExitCode::SUCCESS)
}
