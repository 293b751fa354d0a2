//! The engine's diagnostics, in the page's words.

use fanfold_protocol::{Code, Diagnostic, Repair};

/// The repairs that a control makes.
pub fn on_the_page(repair: Repair, _: &Diagnostic) -> Option<String> {
    let words = match repair {
        Repair::SetTabSize => "Set “Tab stops” to the distance between them, often 8.",
        Repair::CheckRecordLength => "The file is cut off, or the record length is wrong.",
        Repair::CheckRecordPrefix => "The file is cut off, or “Records end at” is wrong.",
        Repair::CheckTransfer => {
            "Check “Records end at”, and that the file was transferred in binary with its descriptors."
        }
        Repair::UseLineEnds => "Let records end at line ends.",
        Repair::UseLineEndsOrStorage => {
            "If the file has line ends, let records end there; if it has packed or binary numbers, set their storage."
        }
        Repair::EndLines => {
            "If the file has no line ends, set a record length or a max line length; or check the encoding."
        }
        Repair::FrameRecords => "Let records end at a fixed length, or have a length prefix.",
        Repair::ShortenRecords => "Check “Lines it takes” and the record length.",
        Repair::CheckCarriageControl => "Check “Printer control”.",
        Repair::CoverColumn => "Make a column of it, or leave it out.",
        Repair::CoverText => "Widen a column, make one of it, or leave it out.",
        Repair::AddRecordType => "Click the line, and say what it is.",
        Repair::CheckLines => "The file or the page is cut off, or “Lines it takes” is too high.",
        Repair::SkipOrKey => "Correct it, or leave the column out.",
        Repair::AllowNoTotal => {
            "The file may be cut off; if that total is optional, say so under “Rules for this line type”."
        }
        Repair::CheckMarks => "Check “Looks like”.",
        Repair::SetFormat => "If it is written otherwise, say how under “Written as”.",
        Repair::CheckFormatOrNulls => "Check the format, or list it under “Means empty”.",
        Repair::CheckFirstYear => "Check “Written as” and “Years start at”.",
        Repair::GiveNullValue => "Give it a number under “Empty is written as”.",
        Repair::EndColumns => "Under “Columns side by side”, say which line ends them on each page.",
        Repair::CheckSection => "Check that this is the right file, and the line that the section starts at.",
        Repair::PartBlocks => "Give it a condition for the line that starts each block.",
        Repair::RepeatLabel => "Add a second column for it, or a condition for the line that starts each block.",
        Repair::CheckHeadings => "Check that this is the right file, and the line chosen under “Pages drift”.",
        Repair::CheckMatches => "Check that this is the right file, or click a row and say what it is.",
        Repair::KeepZeros => "If it is a code, make the column text; if not, tick “Zeros in front may be dropped”.",
        Repair::AllowStars => "Print it again in a wider column, or tick “Stars mean empty”.",
        Repair::GiveBothEnds => "Choose both “Year from” and “Year until”.",
        Repair::ChooseTable => "Choose one of them, or a format that holds several.",
        Repair::GiveSource => "Open its file under Steps.",
        Repair::FollowHeadings => "Each column must be moved under its own heading.",
        Repair::CorrectColumns => {
            "Columns have moved too. Move or rename yours to match, or click Mapping and “Guess afresh”."
        }
        Repair::CheckFile => "Check that this is the right file.",
        Repair::GivePassword => "Type it here. It is not stored.",
        Repair::ChoosePages => "To leave it out, set “Pages” above the text.",
        Repair::ChooseSheet => "Choose one under “Sheet”, above the text.",
        Repair::SkipLines => "The file may lack its heading.",
        Repair::IgnoreTotal | Repair::AllowEmpty => "Click the line, and say what it is.",
        Repair::SetDelimiter => "Check “Separator in the file”.",
        Repair::IgnoreZeros => "Or match the code with the number, by ignoring leading zeros.",
        Repair::ListColumns => "To use a pivot’s own columns in a later step, click “Fix its columns” there.",
        Repair::GiveLayout => "Drop its copybook too.",
        _ => return None,
    };
    Some(words.into())
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().map_or(String::new(), |first| first.to_uppercase().chain(characters).collect())
}

/// What is wrong and how to mend it, where the page shows the place by other means.
pub fn advice(diagnostic: &Diagnostic) -> String {
    of_total(diagnostic).unwrap_or_else(|| capitalised(&diagnostic.advice(on_the_page)))
}

/// With no formula, which only those who open it need to see.
fn of_total(diagnostic: &Diagnostic) -> Option<String> {
    let value = |name: &str| diagnostic.values.get(name).filter(|_| diagnostic.code == Code::TotalDiffers);
    let (printed, read, first, last) = (value("printed")?, value("read")?, value("first_line")?, value("last_line")?);
    let gap = difference(printed, read).map_or(String::new(), |gap| format!(" That is a difference of {gap}."));
    Some(format!("The printed figure is {printed}, but lines {first} to {last} give {read}.{gap}"))
}

/// Exact, and with no sign.
fn difference(one: &str, other: &str) -> Option<String> {
    let decimals = |number: &str| number.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let scale = decimals(one).max(decimals(other));
    let units = |number: &str| (number.replace('.', "") + &"0".repeat(scale - decimals(number))).parse::<i128>().ok();
    let mut digits = format!("{:01$}", units(one)?.abs_diff(units(other)?), scale + 1);
    if scale > 0 {
        digits.insert(digits.len() - scale, '.');
    }
    Some(digits)
}

/// That, after its place.
pub fn sentence(diagnostic: &Diagnostic) -> String {
    capitalised(&diagnostic.worded(on_the_page))
}

/// Less the name of its file.
pub fn in_open_file(mut diagnostic: Diagnostic) -> Diagnostic {
    diagnostic.place.file = None;
    diagnostic
}
