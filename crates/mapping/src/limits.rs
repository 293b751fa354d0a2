//! The limits past which input is refused. Each is far above real use.

/// Bytes in a mapping file.
pub const MAPPING_BYTES: usize = 8_000_000;
/// The last position that a field, a match or a record may reach.
pub const POSITION: u32 = 1_000_000;
/// Bytes in a text that parts add to.
pub const JOINED_BYTES: usize = 100_000;
/// Bytes in one line of input.
pub const LINE_BYTES: usize = 4_000_000;
/// The lengths of all of a record's fields together; they may overlap.
pub const POSITIONS_READ: u64 = 4_000_000;
pub const MAX_LINE_LENGTH: u32 = 65_535;
pub const TAB_SIZE: u32 = 64;
/// Blanks or blank lines added at the head of a file.
pub const ADDED: i64 = 1_000_000;
/// Fields in a mapping.
pub const FIELDS: usize = 10_000;
/// Record types in a mapping.
pub const KINDS: usize = 500;
/// Levels of record types.
pub const DEPTH: usize = 16;
/// Lines in one record, and the reach of a match or a page offset.
pub const RECORD_LINES: u32 = 200;
/// Occurrences of one group in a line.
pub const OCCURRENCES: u32 = 100_000;
/// Bytes of those as flat rows, each with its parents' fields.
pub const OCCURRENCE_BYTES: u64 = 64_000_000;
/// Significant digits in an integer or a decimal.
pub const DIGITS: usize = 38;
/// Characters in a condition's text or mask.
pub const MATCH_CHARACTERS: usize = 2000;
/// Bytes of memory for one compiled regular expression.
pub const PATTERN_BYTES: usize = 2_000_000;
/// Regular expressions and `LIKE`s in a mapping, with those of the mappings that it joins.
pub const PATTERNS: usize = 250;
/// Bytes in the values that one record is cut into, or that one step makes for a row.
pub const ROW_BYTES: usize = 64_000_000;
/// Steps in a mapping, with those of the mappings that it joins.
pub const STEPS: usize = 200;
pub const RESULTS: usize = 50;
pub const EXPRESSION_BYTES: usize = 1_000_000;
/// Operations within each other; a chain such as `a + b + c` nests too.
pub const EXPRESSION_DEPTH: usize = 128;
/// Characters in one of Excel's format codes.
pub const FORMAT_CHARACTERS: usize = 200;
pub const TITLE_CHARACTERS: usize = 250;
/// The values that a pivot makes columns of, and the periods that a comparison chooses from.
pub const PIVOT_COLUMNS: usize = 1000;
/// Header records, and trailer records, of a fixed-width output.
pub const CONTROL_RECORDS: usize = 50;
/// Lines in a block of labelled values.
pub const BLOCK_LINES: u32 = 100;
/// Columns that stand side by side.
pub const SIDE_BY_SIDE: usize = 20;
/// Lines that they run on for, before the next page or the next line across them all.
pub const SIDE_BY_SIDE_LINES: usize = 10_000;
/// Bytes of text in the lines that are held to be read together.
pub const HELD_BYTES: usize = 67_108_864;
/// Lines of a page that may stand above its column headings, and still move with them.
pub const ABOVE_COLUMN_HEADINGS: usize = 30;
/// Lines of column headings that a mapping expects.
pub const HEADING_LINES: usize = 16;
/// Rows that a job may make of each byte that it has read, beyond [`FREE_ROWS`].
pub const ROWS_PER_BYTE: u64 = 1000;
pub const FREE_ROWS: u64 = 2_000_000;

/// A PDF or a workbook, which is held in memory.
pub const DOCUMENT_BYTES: usize = 250_000_000;
pub const PDF_PAGES: usize = 50_000;
/// A page's drawing, a font or a list of objects, unpacked.
pub const PDF_PART_BYTES: usize = 32_000_000;
/// The width of a page, which is the most that the format allows.
pub const PDF_POINTS: u32 = 14_400;
/// The positions of all of a document's columns.
pub const DOCUMENT_POSITIONS: u32 = 100_000;
pub const ZIP_FILES: usize = 10_000;
/// All parts of a workbook or a zip, unpacked; and the text that is made of a document.
pub const UNPACKED_BYTES: usize = 1_000_000_000;
