//! How to mend a fault, where that names a mapping's keys.
//!
//! A message ends with its advice. The page and a DTL task have other means than keys, so they part the two and
//! word the advice anew.

macro_rules! advice {
    ($($name:ident: $text:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Advice {
            $($name,)*
        }

        const TEXTS: &[(Advice, &str)] = &[$((Advice::$name, $text),)*];
    };
}

advice! {
    SetEncoding: "Set the encoding that the file was saved in.",
    SetTabSize: "Set tab_size to the distance between tab stops, often 8.",
    MoveBoundary: "Move it, or change what positions count.",
    CheckRecordLength: "The file is cut off, or record_length is wrong.",
    CheckRecordPrefix: "The file is cut off, or record_prefix is wrong.",
    CheckTransfer: "Check record_prefix, and that the file was transferred in binary with its descriptors.",
    UseLineEnds: "Take record_length away.",
    UseLineEndsOrStorage:
        "If the file has line ends, take record_length away; if it has packed or binary numbers, set their storage.",
    EndLines: "If the file has no line ends, set record_length or max_line_length; or check the encoding.",
    FrameRecords: "Set record_length or record_prefix in input.",
    ShortenRecords: "Check lines and record_length.",
    CheckCarriageControl: "Check carriage_control.",
    CoverColumn: "Cover it with a new or a skip field.",
    CoverText: "Widen a field, or cover it with a new or a skip field.",
    AddKind: "Add a record type for it, or one that ignores it.",
    CheckLines: "The file or the page is cut off, or lines is too high.",
    SkipOrKey: "Correct it, or make the field a skip field or part of the key.",
    AllowNoTotal: "The file may be cut off; if that total is optional, set \"required\": false on it.",
    CheckMarks: "Check grouping and decimal_mark.",
    SetFormat: "If it is written otherwise, set format.",
    CheckFormatOrNulls: "Check the format, or list it in null_values.",
    CheckFirstYear: "Check format and first_year.",
    GiveNullValue: "Give its null_values a number to write.",
    LengthenOrCut: "Lengthen it, or let it cut text.",
    SortInstead: "Use a sort step instead.",
    EndColumns: "Set side_by_side.until to a line that ends each page.",
    CheckSection: "Check that this is the right file, and section.from.",
    PartBlocks: "Give the record a match for the line that starts each block.",
    AllowStars: "Print it again in a wider column; or, to read it as empty, set stars to null.",
    GiveBothEnds: "Set both year_from and year_until.",
    GuardDivisor: "To get an empty value there, divide by nullif(…, 0).",
}

impl Advice {
    /// The message, with its advice in the words that `reword` has for it, if it has any.
    pub fn reworded(message: &str, reword: impl Fn(Self) -> Option<&'static str>) -> String {
        let anew = |(advice, text): &(Self, &str)| Some([message.strip_suffix(text)?, reword(*advice)?].concat());
        TEXTS.iter().find_map(anew).unwrap_or_else(|| message.into())
    }
}

impl std::fmt::Display for Advice {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(TEXTS[*self as usize].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_advice_at_the_end_is_reworded() {
        for (advice, text) in TEXTS {
            let reworded = Advice::reworded(&format!("“{text}” is bad. {advice}"), |found| {
                (found == *advice).then_some("Mend it.")
            });
            assert_eq!(reworded, format!("“{text}” is bad. Mend it."));
            assert_eq!(TEXTS.iter().filter(|(_, other)| other.ends_with(text)).count(), 1);
        }
    }
}
