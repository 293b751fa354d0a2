//! `fanfold view`: lines under a ruler, for a terminal.

use std::path::PathBuf;

use fanfold_engine::{Line, LineReader, Next, Standing, line_view};
use fanfold_mapping::Input;
use fanfold_protocol::{Diagnostic, LineView, Look};

use crate::documents::DocumentOptions;
use crate::mappings::{self, GuessOptions};
use crate::outputs::print;
use crate::report::{Halt, say};
use crate::sources::{self, Source};

/// The lines wait in memory for the widest of them, and may take about so many bytes there.
const HELD_BYTES: usize = 100_000_000;
const BYTES_AROUND_RUN: usize = 80;

/// Show the lines as the engine sees them, under a ruler
///
/// In the margin, `-` marks a removed line, `h` the header, `+` the rest of a wrapped line and `!` a
/// line that cannot be decoded or placed.
#[derive(clap::Args)]
pub struct Args {
    /// The file, which may be gzip, a PDF or a workbook [default: standard input]
    file: Option<PathBuf>,
    /// The mapping or layout whose `input` settings apply [default: a guess]
    #[arg(short, long)]
    mapping: Option<PathBuf>,
    /// The number of the first line to show
    #[arg(long, default_value_t = 1, value_name = "LINE")]
    from: u64,
    /// How many lines to show
    #[arg(short = 'n', long, default_value_t = 40, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    lines: u32,
    #[command(flatten)]
    document: DocumentOptions,
}

pub fn run(args: &Args) -> Result<(), Halt> {
    let source = &mut sources::named(args.file.as_slice())?[0];
    let mapping = mappings::for_sources(
        args.mapping.as_deref(),
        std::slice::from_mut(source),
        &GuessOptions { document: args.document.clone(), ..GuessOptions::default() },
    )?;
    let lines = read(source, &mapping.settled_input(), args).map_err(|error| error.in_file(&source.name))?;

    // A wide character that counts as one position needs every position to be two cells.
    let is_crowded = lines.iter().flat_map(|(_, line)| &line.runs).any(|run| run.look == Look::Wide && run.width == 1);
    let pitch = if is_crowded { 2 } else { 1 };
    let margin = lines.last().map_or(1, |(_, line)| line.number.to_string().len());
    let width = lines.iter().map(|(_, line)| line.width).max().unwrap_or(0).next_multiple_of(10).max(10);

    print(format!("{:margin$}   {}\n", "", ruler(width, pitch)).as_bytes())?;
    lines.iter().try_for_each(|(mark, line)| {
        print(format!("{:>margin$} {mark} {}\n", line.number, drawn(line, pitch).trim_end()).as_bytes())
    })
}

fn read(source: &mut Source, input: &Input, args: &Args) -> Result<Vec<(char, LineView)>, Diagnostic> {
    let mut reader = LineReader::new(input)?;
    let (mut lines, mut line, mut held) = (Vec::new(), Line::default(), 0);
    let mut collect = |reader: &mut LineReader| {
        while lines.len() < args.lines as usize && reader.next(&mut line)? == Next::Line {
            if held > HELD_BYTES {
                say(format_args!(
                    "note: the lines are too long to show more at once. Go on with --from {}.",
                    line.number
                ));
                return Ok(false);
            }
            if line.number.max(1) >= args.from {
                let view = line_view(&line, 0..u32::MAX);
                held += view.runs.iter().map(|run| BYTES_AROUND_RUN + run.text.len()).sum::<usize>();
                lines.push((mark(&line), view));
            }
        }
        Ok(lines.len() < args.lines as usize)
    };
    let mut wants_more: Result<bool, Diagnostic> = Ok(true);
    let ended = source.unpack(
        input.document(),
        |_| {},
        |bytes| {
            reader.feed(bytes);
            wants_more = collect(&mut reader);
            wants_more == Ok(true)
        },
    )?;
    if wants_more? && ended {
        reader.finish();
        collect(&mut reader)?;
    }
    Ok(lines)
}

fn mark(line: &Line) -> char {
    match line.standing {
        Standing::Removed => '-',
        Standing::Header => 'h',
        Standing::Body if line.flaw.is_some() => '!',
        Standing::Body if line.wrapped_at > 0 => '+',
        Standing::Body => '|',
    }
}

/// Each number ends at the position that it names.
fn ruler(width: u32, pitch: usize) -> String {
    let ticks: String = "····+·····".chars().map(|tick| format!("{tick:pitch$}")).collect();
    let decade = |end: u32| {
        let number = end.to_string();
        ticks.chars().take(10 * pitch - number.len()).collect::<String>() + &number
    };
    (1..=width / 10).map(|tens| decade(tens * 10)).collect()
}

fn drawn(line: &LineView, pitch: usize) -> String {
    let (mut text, mut cells) = (String::new(), 0);
    for run in &line.runs {
        text += &" ".repeat((run.position as usize * pitch).saturating_sub(cells));
        cells = cells.max(run.position as usize * pitch);
        if run.look == Look::Ascii {
            text.extend(run.text.chars().map(|character| format!("{character:pitch$}")));
            cells += run.width as usize * pitch;
        } else {
            text += &run.text;
            cells += if run.look == Look::Wide { 2 } else { 1 };
        }
    }
    text
}
