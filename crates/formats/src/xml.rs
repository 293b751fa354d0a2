//! XML: an element for each row, which holds one for each value and then the rows under it.

use std::collections::BTreeSet;

use fanfold_core::{Batch, Scratch, Table};
use fanfold_mapping::{Mapping, unused_name};
use fanfold_protocol::Diagnostic;

use crate::markup::{escape, escaped};
use crate::spool::Spool;
use crate::writer::Writer;

const HEAD: &[u8] = b"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<rows>\n";

struct Tags {
    open: String,
    close: String,
}

pub struct Xml {
    tables: Vec<(Table, Tags, Vec<Tags>)>,
    /// By kind: its table, and how many rows are open around its own.
    shapes: Vec<Option<(usize, usize)>>,
    /// The tables of the open rows.
    open: Vec<usize>,
    owes_head: bool,
}

impl Tags {
    /// A name that XML does not allow, or that is taken, is changed, and kept in an attribute.
    fn new(name: &str, taken: &mut BTreeSet<String>) -> Self {
        // The letters that every edition of XML 1.0 allows, and so every parser.
        let is_letter = |c: char| {
            matches!(c, 'A'..='Z' | 'a'..='z' | 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ı' | 'Ĵ'..='ľ' | 'Ł'..='ň' | 'Ŋ'..='ž' | 'Α'..='Ρ' | 'Σ'..='ώ'
                | 'Ё'..='Ќ' | 'Ў'..='я' | 'ё'..='ќ' | 'ぁ'..='ゔ' | 'ァ'..='ヺ' | '一'..='龥' | '가'..='힣')
        };
        let allowed: String = name
            .chars()
            .map(|c| if is_letter(c) || c.is_ascii_digit() || "-.ー".contains(c) { c } else { '_' })
            .collect();
        let starts_well =
            allowed.starts_with(|c| is_letter(c) || c == '_') && !allowed.to_lowercase().starts_with("xml");
        let tag = unused_name(&if starts_well { allowed } else { format!("_{allowed}") }, |tag| taken.contains(tag));
        taken.insert(tag.clone());
        let attribute = if tag == name { String::new() } else { format!(" name=\"{}\"", escaped(name)) };
        Self { open: format!("<{tag}{attribute}>"), close: format!("</{tag}>\n") }
    }
}

impl Xml {
    /// With a `table`, that one alone, flat.
    pub fn new(mapping: &Mapping, table: Option<&str>) -> Result<Self, Diagnostic> {
        let (names, kinds) = (table.map_or_else(|| mapping.tables(), |table| vec![table]), mapping.kinds());
        let table_of = |kind: usize| names.iter().position(|name| Some(*name) == kinds[kind].record.table_name());
        let above = |kind: usize| {
            std::iter::successors(kinds[kind].parent, |&above| kinds[above].parent)
                .filter(|&above| table.is_none() && table_of(above).is_some())
        };
        let mut row_tags = BTreeSet::new();
        let mut tables = Vec::new();
        for (number, name) in names.iter().enumerate() {
            let own = if table.is_some() { Table::flat(mapping, name) } else { Table::nested(mapping, name) }?;
            // A value must not pass for one of the rows that stand beside it.
            let children = (0..kinds.len())
                .filter(|&kind| above(kind).next().and_then(table_of) == Some(number))
                .filter_map(table_of);
            let mut taken = children.map(|child| names[child].to_owned()).collect();
            let columns = own.columns.iter().map(|column| Tags::new(&column.name, &mut taken)).collect();
            tables.push((own, Tags::new(name, &mut row_tags), columns));
        }
        let shapes = (0..kinds.len()).map(|kind| Some((table_of(kind)?, above(kind).count()))).collect();
        Ok(Self { tables, shapes, open: Vec::new(), owes_head: true })
    }
}

fn indent(depth: usize, tag: &str, out: &mut Vec<u8>) {
    out.resize(out.len() + 2 * depth, b' ');
    out.extend_from_slice(tag.as_bytes());
}

fn close_from(depth: usize, open: &mut Vec<usize>, tables: &[(Table, Tags, Vec<Tags>)], out: &mut Vec<u8>) {
    while open.len() > depth
        && let Some(table) = open.pop()
    {
        indent(open.len() + 1, &tables[table].1.close, out);
    }
}

impl Writer for Xml {
    fn write(&mut self, batch: &Batch, out: &mut Spool, _: &mut Scratch) -> Result<(), Diagnostic> {
        let out = &mut out.tail;
        out.extend_from_slice(if std::mem::take(&mut self.owes_head) { HEAD } else { b"" });
        if batch.lines.is_empty() {
            return Ok(());
        }
        let mut views: Vec<_> = self.tables.iter().map(|(table, ..)| table.rows(batch)).collect();
        for row in batch.good_rows() {
            let Some((table, depth)) = self.shapes[usize::from(row.kind)] else { continue };
            close_from(depth, &mut self.open, &self.tables, out);
            let (_, row_tags, column_tags) = &self.tables[table];
            indent(depth + 1, &row_tags.open, out);
            out.push(b'\n');
            for (value, tags) in views[table].values(row).zip(column_tags) {
                indent(depth + 2, &tags.open, out);
                escape(value.bytes(), out);
                out.extend_from_slice(tags.close.as_bytes());
            }
            self.open.push(table);
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Spool, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        self.write(&Batch::default(), out, scratch)?;
        close_from(0, &mut self.open, &self.tables, &mut out.tail);
        out.tail.extend_from_slice(b"</rows>\n");
        Ok(())
    }
}
