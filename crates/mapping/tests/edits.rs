use fanfold_mapping::{Field, Mapping, Placement, Record, parse_widths};

fn record(ranges: &[(u32, u32)]) -> Record {
    Record::new(
        "row",
        ranges.iter().enumerate().map(|(n, &(start, end))| Field::text(format!("f{n}"), start..end)).collect(),
    )
}

fn ranges(record: &Record) -> Vec<(u32, u32)> {
    record.fields.iter().filter_map(Field::range).map(|range| (range.start, range.end)).collect()
}

fn report() -> Mapping {
    Mapping::from_json(include_str!("../../../web/samples/register.json")).unwrap()
}

#[test]
fn a_boundary_splits_a_field_or_ends_a_new_one() {
    let mut record = record(&[(0, 6)]);
    for boundary in [2, 9, 6, 0] {
        record.add_boundary(1, boundary);
    }
    assert_eq!(ranges(&record), [(0, 2), (2, 6), (6, 9)]);
    assert_eq!(record.remove_boundary(1, 6), Some(1));
    assert_eq!(record.remove_boundary(1, 9), None);
    assert_eq!(ranges(&record), [(0, 2), (2, 9)]);
}

#[test]
fn a_moved_boundary_leaves_each_field_a_position_and_stops_at_a_neighbour() {
    let mut record = record(&[(0, 3), (3, 6), (8, 10)]);
    assert_eq!(
        [record.move_boundary(1, 3, 0), record.move_boundary(1, 1, 50), record.move_boundary(1, 6, 50)],
        [1, 5, 8]
    );
    assert_eq!(ranges(&record), [(0, 5), (5, 8), (8, 10)]);
}

#[test]
fn a_new_field_takes_its_positions_from_the_others() {
    let mut record = record(&[(0, 4), (4, 6), (6, 12)]);
    record.make_field(1, 2..8);
    record.make_field(1, 9..10);
    assert_eq!(ranges(&record), [(0, 2), (2, 8), (8, 9), (9, 10), (10, 12)]);
    assert_eq!(Mapping { records: vec![record], ..Mapping::default() }.validate(), Ok(()));
}

#[test]
fn a_removed_field_leaves_its_text_covered() {
    let mut record = record(&[(0, 4), (1, 3)]);
    record.remove_field(1);
    record.remove_field(0);
    assert!(ranges(&record) == [(0, 4)] && record.fields[0].skip);
    record.remove_field(0);
    assert!(record.fields.is_empty());
}

#[test]
fn typed_widths_keep_the_fields_that_stay() {
    let mut record = record(&[(0, 7), (7, 9)]);
    assert_eq!(record.set_widths(1, &parse_widths(" 7, 6;8\n").unwrap()), [1, 2]);
    assert_eq!((ranges(&record), record.fields[0].name.as_str()), (vec![(0, 7), (7, 13), (13, 21)], "f0"));
    assert!(["", "7,0", "-1", "2.5", "999999,2"].iter().all(|text| parse_widths(text).is_err()));
}

#[test]
fn renaming_follows_checks_keys_and_the_chosen_table() {
    let mut mapping = report();
    mapping.output.table = Some("item".into());
    let (item, customer) = (mapping.record_type_named("item").unwrap(), mapping.record_type_named("customer").unwrap());
    mapping.rename_field(item, 4, "net");
    mapping.rename_record_type(item, "line");
    mapping.rename_field(customer, 0, "account");
    assert_eq!(mapping.validate(), Ok(()));
    assert_eq!(
        (mapping.to_json().matches("sum(line.net)").count(), mapping.output.table.as_deref()),
        (3, Some("line"))
    );
    assert_eq!(mapping.record(customer).unwrap().key, ["account"]);
}

#[test]
fn unnamed_fields_are_numbered_in_order_and_their_key_follows() {
    let mut mapping = report();
    let customer = mapping.record_type_named("customer").unwrap();
    mapping.rename_field(customer, 0, "field_7");
    mapping.renumber_fields(customer);
    assert_eq!(mapping.record(customer).unwrap().fields[0].name, "field_7", "a person chose that name");

    mapping.record_mut(customer).unwrap().fields[0].unnamed = fanfold_mapping::Unnamed(true);
    assert!(!mapping.to_json().contains("unnamed"));
    mapping.renumber_fields(customer);
    let record = mapping.record(customer).unwrap();
    assert_eq!([&record.fields[0].name, &record.fields[1].name, &record.key[0]], ["field_1", "name", "field_1"]);
}

#[test]
fn a_move_or_shift_that_makes_no_sense_changes_nothing() {
    let mut mapping = report();
    let [customer, item, remark] = ["customer", "item", "remark"].map(|name| mapping.record_type_named(name).unwrap());
    for (record_type, placement) in [
        (customer, Placement::Inside(Some(item))),
        (remark, Placement::Inside(None)),
        (item, Placement::Inside(Some(0))),
    ] {
        assert_eq!(mapping.move_record_type(record_type, placement), None);
    }
    assert!(mapping.shift(-1).is_err());
    mapping.shift(2).and_then(|()| mapping.shift(-2)).unwrap();
    assert_eq!(mapping, report());
}

#[test]
fn a_saved_mapping_opens_whole() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/public")).unwrap() {
        let mapping = Mapping::from_json(&std::fs::read_to_string(entry.unwrap().path()).unwrap()).unwrap();
        assert_eq!(Mapping::from_json(&mapping.to_json()), Ok(mapping));
    }
}

#[test]
fn a_mapping_nested_without_end_is_refused() {
    let deep = format!(r#"{{"version": 1, "records": {}"#, r#"[{"name": "a", "children": "#.repeat(10_000));
    assert!(Mapping::from_json(&deep).is_err());
}
