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

struct TaggedTable {
    table: Table,
    row: Tags,
    columns: Vec<Tags>,
}

pub struct Xml {
    tables: Vec<TaggedTable>,
    /// By record type: its table, and how many rows are open around its own.
    nestings: Vec<Option<(usize, usize)>>,
    /// The tables of the open rows.
    open: Vec<usize>,
    needs_head: bool,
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
        let (names, record_types) =
            (table.map_or_else(|| mapping.tables(), |table| vec![table]), mapping.record_types());
        let table_of = |record_type: usize| {
            names.iter().position(|name| Some(*name) == record_types[record_type].record.table_name())
        };
        let above = |record_type: usize| {
            std::iter::successors(record_types[record_type].parent, |&above| record_types[above].parent)
                .filter(|&above| table.is_none() && table_of(above).is_some())
        };
        let mut row_tags = BTreeSet::new();
        let mut tables = Vec::new();
        for (number, name) in names.iter().enumerate() {
            let own = if table.is_some() { Table::flat(mapping, name) } else { Table::nested(mapping, name) }?;
            // A value must not pass for one of the rows that stand beside it.
            let children = (0..record_types.len())
                .filter(|&record_type| above(record_type).next().and_then(table_of) == Some(number))
                .filter_map(table_of);
            let mut taken = children.map(|child| names[child].to_owned()).collect();
            let columns = own.columns.iter().map(|column| Tags::new(&column.name, &mut taken)).collect();
            tables.push(TaggedTable { table: own, row: Tags::new(name, &mut row_tags), columns });
        }
        let nestings = (0..record_types.len())
            .map(|record_type| Some((table_of(record_type)?, above(record_type).count())))
            .collect();
        Ok(Self { tables, nestings, open: Vec::new(), needs_head: true })
    }
}

fn indent(depth: usize, tag: &str, out: &mut Vec<u8>) {
    out.resize(out.len() + 2 * depth, b' ');
    out.extend_from_slice(tag.as_bytes());
}

fn close_from(depth: usize, open: &mut Vec<usize>, tables: &[TaggedTable], out: &mut Vec<u8>) {
    while open.len() > depth
        && let Some(table) = open.pop()
    {
        indent(open.len() + 1, &tables[table].row.close, out);
    }
}

impl Writer for Xml {
    fn write(&mut self, batch: &Batch, out: &mut Spool, _: &mut Scratch) -> Result<(), Diagnostic> {
        let out = &mut out.tail;
        if std::mem::take(&mut self.needs_head) {
            out.extend_from_slice(HEAD);
        }
        if batch.lines.is_empty() {
            return Ok(());
        }
        let mut views: Vec<_> = self.tables.iter().map(|tagged| tagged.table.rows(batch)).collect();
        for row in batch.good_rows() {
            let Some((table, depth)) = self.nestings[usize::from(row.record_type)] else { continue };
            close_from(depth, &mut self.open, &self.tables, out);
            let TaggedTable { row: row_tags, columns: column_tags, .. } = &self.tables[table];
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
