//! The ways to mend what a diagnostic reports.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Repair {
    SetEncoding,
    SetTabSize,
    MoveBoundary,
    CheckRecordLength,
    CheckRecordPrefix,
    CheckTransfer,
    UseLineEnds,
    UseLineEndsOrStorage,
    EndLines,
    FrameRecords,
    ShortenRecords,
    CheckCarriageControl,
    CoverColumn,
    CoverText,
    AddRecordType,
    CheckLines,
    SkipOrKey,
    AllowNoTotal,
    CheckMarks,
    SetFormat,
    CheckFormatOrNulls,
    CheckFirstYear,
    GiveNullValue,
    LengthenOrCut,
    SortInstead,
    EndColumns,
    CheckSection,
    PartBlocks,
    RepeatLabel,
    CheckHeadings,
    CheckMatches,
    FollowHeadings,
    CorrectColumns,
    CheckFile,
    SkipLines,
    IgnoreTotal,
    SetDelimiter,
    AllowEmpty,
    AllowStars,
    KeepZeros,
    GiveBothEnds,
    GuardDivisor,
    ChooseTable,
    NameFolder,
    GivePassword,
    ChoosePages,
    ChooseSheet,
    GiveSource,
    ConvertWhole,
    GiveOneFile,
    GiveLayout,
    IgnoreZeros,
    ListColumns,
}

impl Repair {
    /// For someone who writes the mapping. A host with options or controls has its own words.
    pub fn in_keys(self) -> &'static str {
        match self {
            Self::SetEncoding => "Set the encoding that the file was saved in.",
            Self::SetTabSize => "Set tab_size to the distance between tab stops, often 8.",
            Self::MoveBoundary => "Move it, or change what positions count.",
            Self::CheckRecordLength => "The file is cut off, or record_length is wrong.",
            Self::CheckRecordPrefix => "The file is cut off, or record_prefix or length_field is wrong.",
            Self::CheckTransfer => {
                "Check record_prefix, and that the file was transferred in binary with its descriptors."
            }
            Self::UseLineEnds => "Take record_length away.",
            Self::UseLineEndsOrStorage => {
                "If the file has line ends, take record_length away; if it has packed or binary numbers, set their storage."
            }
            Self::EndLines => {
                "If the file has no line ends, set record_length or max_line_length; or check the encoding."
            }
            Self::FrameRecords => "Set record_length or record_prefix in input.",
            Self::ShortenRecords => "Check lines and record_length.",
            Self::CheckCarriageControl => "Check carriage_control.",
            Self::CoverColumn => "Cover it with a new or a skip field.",
            Self::CoverText => "Widen a field, or cover it with a new or a skip field.",
            Self::AddRecordType => "Add a record type for it, or one that ignores it.",
            Self::CheckLines => "The file or the page is cut off, or lines is too high.",
            Self::SkipOrKey => "Correct it, or make the field a skip field or part of the key.",
            Self::AllowNoTotal => "The file may be cut off; if that total is optional, set \"required\": false on it.",
            Self::CheckMarks => "Check grouping and decimal_mark.",
            Self::SetFormat => "If it is written otherwise, set format.",
            Self::CheckFormatOrNulls => "Check the format, or list it in null_values.",
            Self::CheckFirstYear => "Check format and first_year.",
            Self::GiveNullValue => "Give its null_values a number to write.",
            Self::LengthenOrCut => "Lengthen it, or let it cut text.",
            Self::SortInstead => "Use a sort step instead.",
            Self::EndColumns => "Set side_by_side.until to a line that ends each page.",
            Self::CheckSection => "Check that this is the right file, and section.from.",
            Self::PartBlocks => "Give the record a match for the line that starts each block.",
            Self::RepeatLabel => {
                "Add a second field for it, or give the record a match for the line that starts each block."
            }
            Self::CheckHeadings => "Check that this is the right file, and column_headings.",
            Self::CheckMatches => "Check that this is the right file, and the records' matches.",
            Self::FollowHeadings => {
                "If this is the right file, move the fields under their headings, and correct expect."
            }
            Self::CheckFile | Self::CorrectColumns => {
                "Check that this is the right file. If it is, correct the mapping's expect, or guess anew."
            }
            Self::SkipLines => "The file may lack its heading. To drop rows on purpose, use skip_lines.",
            Self::IgnoreTotal => "Add a record type that checks or ignores it; if it is a row, set totals_are_rows.",
            Self::SetDelimiter => "Save the file with the usual delimiter, or set delimiter.",
            Self::AllowEmpty => {
                "Add a record type that ignores it; if it is a row, take its fields out of expect.filled."
            }
            Self::AllowStars => "Print it again in a wider column; or, to read it as empty, set stars to null.",
            Self::KeepZeros => "If it is a code, make the field text; if not, set leading_zeros to drop.",
            Self::GiveBothEnds => "Set both year_from and year_until.",
            Self::GuardDivisor => {
                "To get an empty value there, divide by nullif(…, 0), or in an Excel formula write IFERROR(…, \"\")."
            }
            Self::ChooseTable => "Choose it with output.table.",
            Self::GivePassword => "Give it as password.",
            Self::ChoosePages => "To read only some pages, set pdf.pages.",
            Self::ChooseSheet => "Name the one to read in sheet.name.",
            Self::NameFolder => "Convert one file at a time, or take per_file away.",
            Self::GiveSource => "Give its file.",
            Self::ConvertWhole => "Convert the file whole.",
            Self::GiveOneFile => "Name one, or give each machine whole files.",
            Self::GiveLayout => "Give its copybook too.",
            Self::IgnoreZeros => "To match a code with a number, set ignore to [\"leading_zeros\"].",
            Self::ListColumns => "A later step can name a pivot's columns only if its columns lists them.",
        }
    }
}
