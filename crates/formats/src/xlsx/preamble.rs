//! What the XML parts of a workbook start with.

pub const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";

pub const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
