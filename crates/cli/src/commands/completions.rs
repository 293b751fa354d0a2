//! `fanfold completions`: a shell's script for the Tab key.

use clap_complete::Shell;

use crate::outputs::print;
use crate::report::Halt;

/// Print a script that makes a shell complete commands, options and file names
#[derive(clap::Args)]
pub struct Args {
    /// The shell that will load it
    shell: Shell,
}

pub fn run(args: &Args, mut fanfold: clap::Command) -> Result<(), Halt> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut fanfold, env!("CARGO_BIN_NAME"), &mut script);
    print(&script)
}
