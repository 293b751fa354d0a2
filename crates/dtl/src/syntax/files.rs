//! `/INFILE` and `/OUTFILE`.

use fanfold_protocol::Diagnostic;

use super::cursor::Cursor;
use super::task::{File, Infile, Outfile};
use super::tokens::Literal;
use super::variables::{Variables, expanded};
use crate::encoding::Encoding;
use crate::framing::RecordEnd;
use crate::plan::OlderFile;

const OF_BOTH: [&str; 8] = ["STLF", "STCR", "STREAM", "FIXED", "ENCODING", "FIELDSEPARATOR", "NOTENCLOSED", "HEADER"];
const OF_SOURCES: [&str; 4] = ["EXPANDWILDCARDS", "ENCLOSEDBY", "FDISCARDFIRST", "LAYOUT"];
const OF_TARGETS: [&str; 2] = ["OVERWRITE", "APPEND"];

impl Cursor {
    pub fn infile(&mut self, variables: Variables) -> Result<Infile, Diagnostic> {
        let known = [&OF_BOTH[..], &OF_SOURCES].concat();
        let mut infile = Infile { file: self.file(&known, variables)?, ..Infile::default() };
        self.keywords(&known, |cursor, keyword| {
            match keyword {
                "EXPANDWILDCARDS" => infile.is_pattern = true,
                "HEADER" => infile.header_bytes = cursor.expect("SIZE").and_then(|()| cursor.count())?,
                "FDISCARDFIRST" => infile.records_discarded = cursor.count()?,
                "LAYOUT" => infile.layout = Some(cursor.name()?),
                "ENCLOSEDBY" => {
                    infile.is_enclosed = true;
                    if ![Literal::Text("\"".into()), Literal::Bytes(vec![b'"'])].contains(&cursor.literal()?) {
                        return Err(cursor.refusal("Fanfold reads only fields that are ENCLOSEDBY '\"'."));
                    }
                }
                _ => cursor.shared_keyword(keyword, &mut infile.file)?,
            }
            Ok(())
        })?;
        if infile.is_enclosed && infile.file.is_not_enclosed {
            return Err(self.refusal("choose one of ENCLOSEDBY and NOTENCLOSED."));
        }
        if infile.is_enclosed && infile.file.separator.is_none() {
            return Err(self.refusal("ENCLOSEDBY needs a FIELDSEPARATOR."));
        }
        Ok(infile)
    }

    pub fn outfile(&mut self, variables: Variables) -> Result<Outfile, Diagnostic> {
        let known = [&OF_BOTH[..], &OF_TARGETS].concat();
        let mut outfile = Outfile { file: self.file(&known, variables)?, ..Outfile::default() };
        self.keywords(&known, |cursor, keyword| {
            match keyword {
                "OVERWRITE" | "APPEND" if outfile.older_file != OlderFile::Refuse => {
                    return Err(cursor.refusal("choose one of OVERWRITE and APPEND."));
                }
                "OVERWRITE" => outfile.older_file = OlderFile::Overwrite,
                "APPEND" => outfile.older_file = OlderFile::Append,
                "HEADER" => outfile.has_header = true,
                _ => cursor.shared_keyword(keyword, &mut outfile.file)?,
            }
            Ok(())
        })?;
        Ok(outfile)
    }

    fn file(&mut self, keywords: &[&str], variables: Variables) -> Result<File, Diagnostic> {
        let (line, path) = (self.last_line(), self.raw("a path")?);
        if path.is_empty() || keywords.contains(&path.as_str()) {
            return Err(self.refusal("the path must come first."));
        }
        Ok(File { line, path: self.path(&path, variables)?, ..File::default() })
    }

    pub fn path(&self, written: &str, variables: Variables) -> Result<String, Diagnostic> {
        expanded(written, variables).map_err(|what| self.refusal(format_args!("the path {what}")))
    }

    pub fn encoding(&self, name: &str) -> Result<Encoding, Diagnostic> {
        let advice = "Name one such as UTF-8, UTF-16LE, ASCII, ISO-8859-1, WINDOWS-1252, SHIFT_JIS or CP037.";
        Encoding::named(name)
            .ok_or_else(|| self.refusal(format_args!("Fanfold does not read ENCODING {name}. {advice}")))
    }

    fn shared_keyword(&mut self, keyword: &str, file: &mut File) -> Result<(), Diagnostic> {
        match keyword {
            "FIELDSEPARATOR" => file.separator = Some(self.literal()?),
            "NOTENCLOSED" => file.is_not_enclosed = true,
            "ENCODING" => file.encoding = Some(self.raw("an encoding").and_then(|name| self.encoding(&name))?),
            _ if file.record_end.is_some() => return Err(self.refusal("it has two record types. Take one away.")),
            "STLF" => file.record_end = Some(RecordEnd::Lf),
            "STCR" => file.record_end = Some(RecordEnd::Cr),
            "STREAM" => file.record_end = Some(self.expect("CRLF").map(|()| RecordEnd::CrLf)?),
            _ => file.record_end = Some(RecordEnd::Fixed(self.length()?)),
        }
        Ok(())
    }
}
