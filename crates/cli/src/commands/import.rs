//! `fanfold import`: a layout as a mapping, or a mapping as a layout.

use std::path::PathBuf;

use clap::ValueEnum;

use crate::mappings;
use crate::outputs::print;
use crate::report::Halt;
use crate::sources;

/// Print the mapping for a layout: a table of fields, a COBOL copybook, a SAS, SPSS or Stata setup, or a csvkit or DataStage schema
#[derive(clap::Args)]
pub struct Args {
    /// The layout, or a mapping to export; `-` is standard input
    layout: PathBuf,
    /// The file that the layout describes, for what it leaves unsaid: the encoding, the record length, a heading
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// Which reading to take, where the layout has several
    #[arg(long, value_name = "N")]
    reading: Option<usize>,
    /// What to print
    #[arg(long, value_name = "FORM", default_value = "mapping")]
    to: Form,
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    Mapping,
    /// A CSV with a row for each field
    Schema,
    /// The same, lined up for print
    Table,
}

pub fn run(args: &Args) -> Result<(), Halt> {
    let mut data = args.data.as_ref().map(|path| sources::named(std::slice::from_ref(path))).transpose()?;
    let data = data.as_mut().map(|sources| &mut sources[0]);
    let mapping = mappings::read(&args.layout, data, args.reading)?;
    let text = match args.to {
        Form::Mapping => mapping.to_json(),
        Form::Schema => fanfold_engine::schema_csv(&mapping),
        Form::Table => fanfold_engine::printable(&mapping),
    };
    print(text.as_bytes())
}
