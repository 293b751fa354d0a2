//! GnuCOBOL as the referee: it compiles generated copybooks and fills their records, and the
//! imported mappings must read back every value that it was told to store.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::Arc;

use fanfold_core::{Program, RecordReader, Scratch, WaitFor, Yield};
use fanfold_layouts::import;
use fanfold_mapping::{Field, FieldType, Mapping, Positions, Record};
use fastrand::Rng;

use crate::tables;

const COPYBOOKS: u64 = 150;

struct Generator {
    random: Rng,
    record: String,
    entries: Vec<String>,
    /// The statements that fill the record.
    moves: Vec<String>,
    /// By field: its values, in the order of the occurrences.
    values: BTreeMap<String, Vec<String>>,
}

impl Generator {
    fn new(seed: u64) -> Self {
        let record = format!("R{seed}");
        let entries = vec![format!("01 {record}.")];
        let mut generator =
            Self { random: Rng::with_seed(seed), record, entries, moves: Vec::new(), values: BTreeMap::new() };
        generator.members(2, &[Vec::new()], None);
        generator
    }

    /// `subscripts` has a list for each occurrence of the group, and `usage` is one that the group imposes.
    fn members(&mut self, level: u32, subscripts: &[Vec<u32>], usage: Option<&str>) {
        for _ in 0..self.random.usize(2..5) {
            let name = format!("{}-F{}", self.record, self.entries.len());
            let times = (self.random.u8(..5) == 0).then(|| self.random.u32(1..4));
            let occurs = times.map(|times| format!(" OCCURS {times}")).unwrap_or_default();
            let each = |outer: &Vec<u32>| {
                (1..=times.unwrap_or(1))
                    .map(|nth| outer.iter().copied().chain(times.map(|_| nth)).collect())
                    .collect::<Vec<_>>()
            };
            let subscripts: Vec<Vec<u32>> = subscripts.iter().flat_map(each).collect();
            match self.random.u8(..10) {
                0..3 if level < 5 => {
                    let own = (usage.is_none() && self.random.u8(..6) == 0).then_some("COMP-3");
                    self.entries.push(format!("{level:02} {name}{occurs} {}.", own.unwrap_or("")));
                    self.members(level + 1, &subscripts, usage.or(own));
                }
                3 if usage.is_none() => {
                    self.entries.push(format!("{level:02} FILLER PIC X({}){occurs}.", self.random.u8(1..9)))
                }
                _ => self.elementary(format!("{level:02} {name}{occurs}"), &name, &subscripts, usage.is_some()),
            }
        }
    }

    fn elementary(&mut self, entry: String, name: &str, subscripts: &[Vec<u32>], has_usage: bool) {
        let random = &mut self.random;
        let (whole, scale, signed) = (random.usize(1..12), random.usize(..5), random.bool());
        let (sign, fraction) = (if signed { "S" } else { "" }, "9".repeat(scale));
        let number = format!("{sign}9({whole})V{fraction}");
        let sort = if has_usage { 0 } else { random.u8(..11) };
        let clauses = match sort {
            1 => format!("{number} COMP-3"),
            2 => format!("{number} COMP"),
            3 => format!("{number} BINARY"),
            // GnuCOBOL aligns eight bytes, and items that occur, otherwise than IBM does.
            4 if whole + scale < 10 && subscripts[0].is_empty() => format!("{number} COMP SYNC"),
            5 if signed => format!(
                "{number} SIGN {}",
                random.choice(["LEADING", "TRAILING", "LEADING SEPARATE", "TRAILING SEPARATE"]).unwrap()
            ),
            6 if scale > 0 => format!("Z({whole})9.{fraction}{}", random.choice(["-", "+", "CR", "DB"]).unwrap()),
            7 => format!("{sign}9({whole})PP"),
            8 | 9 => format!("X({whole})"),
            _ => number,
        };
        self.entries.push(format!("{entry} PIC {clauses}."));
        for subscripts in subscripts {
            let mut digits = |count: usize| (0..count).map(|_| random.char('1'..='9')).collect::<String>();
            let value = match sort {
                7 => digits(whole) + "00",
                8 | 9 => digits(whole).replace('1', "A"),
                _ => [digits(whole), digits(scale)].join(".").trim_end_matches('.').into(),
            };
            let value = if signed && !matches!(sort, 8 | 9) && random.bool() { format!("-{value}") } else { value };
            let literal = if matches!(sort, 8 | 9) { format!("'{value}'") } else { value.clone() };
            let place = if subscripts.is_empty() {
                String::new()
            } else {
                format!("{subscripts:?}").replace('[', "(").replace(']', ")")
            };
            self.moves.push(format!("MOVE {literal} TO {name}{place}"));
            self.values.entry(name.into()).or_default().push(value);
        }
    }
}

/// The records that GnuCOBOL writes, each after a line that gives its length.
fn records_of(generators: &[Generator]) -> Vec<u8> {
    let mut program =
        String::from("IDENTIFICATION DIVISION.\nPROGRAM-ID. REFEREE.\nDATA DIVISION.\nWORKING-STORAGE SECTION.\n");
    generators.iter().for_each(|generator| program += &(generator.entries.join("\n") + "\n"));
    program += "PROCEDURE DIVISION.\n";
    for Generator { record, moves, .. } in generators {
        program += &format!("{}\nDISPLAY LENGTH OF {record}\nDISPLAY {record}.\n", moves.join("\n"));
    }
    compile_and_run(program)
}

fn compile_and_run(program: String) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("referee.cob"), program + "STOP RUN.\n").unwrap();
    let arguments = ["-x", "-free", "-std=ibm", "-fsign=EBCDIC", "-O0", "referee.cob"];
    let compiled = Command::new("cobc").args(arguments).current_dir(&folder).output();
    let compiled = compiled.expect("this test needs GnuCOBOL's cobc on PATH");
    assert!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stderr));
    Command::new(folder.path().join("referee")).output().unwrap().stdout
}

#[test]
fn gnucobol_agrees_on_every_offset_and_value() {
    let generators: Vec<Generator> =
        (0..COPYBOOKS).map(Generator::new).filter(|generator| !generator.values.is_empty()).collect();
    let output = records_of(&generators);
    let mut rest = output.as_slice();
    for Generator { entries, values, .. } in &generators {
        let (length, after) = rest.split_at(rest.iter().position(|&byte| byte == b'\n').unwrap());
        let length: usize = str::from_utf8(length).unwrap().trim().parse().unwrap();
        let record = &after[1..=length];
        rest = &after[length + 2..];

        let copybook = entries.join("\n");
        let mut mapping =
            import(&copybook, None).unwrap_or_else(|error| panic!("{error}\n{copybook}")).readings.remove(0).1;
        assert_eq!(mapping.records[0].reach(), Some(length as u32), "{copybook}");
        (mapping.input.encoding, mapping.input.positions) = (Some("iso-8859-1".into()), Positions::Bytes);
        mapping.input.record_length = Some(length as u32);
        let mut read = BTreeMap::new();
        // A field's own table comes before those of its children, which repeat it.
        let tables = tables(&mapping, record).unwrap_or_else(|reject| panic!("{reject}\n{copybook}"));
        for table in mapping.tables() {
            let rows: Vec<Vec<&str>> = tables[table].lines().map(|line| line.split(',').collect()).collect();
            for (column, name) in rows[0].iter().enumerate().filter(|(_, name)| values.contains_key(**name)) {
                read.entry((*name).to_owned())
                    .or_insert_with(|| rows[1..].iter().map(|row| row[column].to_owned()).collect::<Vec<_>>());
            }
        }
        assert_eq!(&read, values, "{copybook}");
    }
}

/// The record that a layout with the one field `N` makes of a number, unless that is a reject.
fn written(layout: &Mapping, number: &str) -> Option<String> {
    let field = Field { field_type: FieldType::Decimal, ..Field::text("N", 0..20) };
    let mut mapping = Mapping { records: vec![Record::new("row", vec![field])], ..Mapping::default() };
    mapping.write_as(layout).unwrap();
    let mut reader = RecordReader::new(Arc::new(Program::new(&mapping).unwrap()), "", WaitFor::Everything);
    reader.lines().feed(number.as_bytes());
    reader.lines().finish();
    loop {
        if let Yield::Batch(batch) = reader.next(&mut Scratch::new(None)).unwrap() {
            return (!batch.has_rejects()).then(|| String::from_utf8_lossy(batch.fixed_record(0)).into());
        }
    }
}

#[test]
fn gnucobol_edits_numbers_as_they_are_written() {
    // GnuCOBOL prints a sign before a floating currency as it stands, whatever the number, so none is among these.
    const PICTURES: &str = "-ZZ,ZZ9.99 ZZ9.99CR Z,ZZZ.99DB +ZZZ9 +9(5).99 999,999.99- ZZZ9.9+ ----9.99 ++,++9.99 \
        $$$,$$9.99 $$$$.$$ $$,$$9.99- $Z,ZZ9.99BCR $$$,999 ZZZZ.ZZ ZZZZ- **,**9.99 **,**9 $***9.99- ZZZ9V99 ZZ9PP Z,ZZZ,ZZ9 --,---.--";
    const NUMBERS: [&str; 12] =
        ["0", "5", "-5", "0.05", "-0.5", "12.3", "100", "-999.99", "1200", "-1234.5", "99999", "1234567"];
    for has_comma in [false, true] {
        let local = |text: &str| {
            if has_comma { text.replace(',', "_").replace('.', ",").replace('_', ".") } else { text.into() }
        };
        let clause = if has_comma { "DECIMAL-POINT IS COMMA." } else { "" };
        let (mut entries, mut moves, mut expected) = (String::new(), String::new(), Vec::new());
        for (nth, picture) in PICTURES.split(' ').map(local).enumerate() {
            let copybook = format!("{clause}\n01 R.\n05 N PIC {picture}.\n05 FILLER PIC X.");
            let layout = import(&copybook, None).unwrap().readings.remove(0).1;
            entries += &format!("01 N{nth} PIC {picture}.\n");
            for (number, record) in NUMBERS.iter().filter_map(|number| Some((number, written(&layout, number)?))) {
                // Reading it back shows that no digit was dropped, which GnuCOBOL does unasked.
                let read = tables(&layout, record.as_bytes()).unwrap_or_else(|reject| panic!("{picture}: {reject}"));
                assert_eq!(read["R"][2..].trim().parse().unwrap_or(0.0), number.parse::<f64>().unwrap(), "{picture}");
                moves += &format!("MOVE {} TO N{nth}\nDISPLAY N{nth} ' '\n", local(number));
                expected.push((record, format!("{number} as {picture}")));
            }
        }
        let output = compile_and_run(format!(
            "IDENTIFICATION DIVISION.\nPROGRAM-ID. REFEREE.\nENVIRONMENT DIVISION.\nCONFIGURATION SECTION.\nSPECIAL-NAMES.\n{clause}\n\
            DATA DIVISION.\nWORKING-STORAGE SECTION.\n{entries}PROCEDURE DIVISION.\n{moves}"
        ));
        let lines: Vec<&str> = str::from_utf8(&output).unwrap().split_inclusive('\n').collect();
        assert!(lines.len() == expected.len() && lines.len() > 140, "{} numbers were written", lines.len());
        lines.iter().zip(&expected).for_each(|(line, (record, what))| assert_eq!(record, line, "{what}"));
    }
}
