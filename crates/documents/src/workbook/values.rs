//! A cell's value as text: what was typed, and not the binary fraction that holds it.

use calamine::{Data, ExcelDateTime};
use fanfold_mapping::Unread;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellType {
    Text,
    Number,
    Unread(Unread),
}

/// `format` is the cell's number format, or empty.
pub fn value_of(data: &Data, format: &str) -> (String, CellType) {
    match data {
        Data::Int(number) => number_in(number.to_string(), format),
        // Excel keeps 15 digits, and the rest is the noise of its arithmetic.
        Data::Float(number) => {
            number_in(format!("{number:.14e}").parse::<f64>().map_or(*number, |short| short + 0.0).to_string(), format)
        }
        Data::String(text) => (text.replace('\x0C', " "), CellType::Text),
        Data::DateTimeIso(text) | Data::DurationIso(text) => (text.clone(), CellType::Text),
        Data::Bool(is_true) => (is_true.to_string(), CellType::Text),
        Data::DateTime(moment) => (moment_of(moment, format), CellType::Text),
        Data::Error(error) => (error.to_string(), CellType::Unread(Unread::ErrorCell)),
        Data::Empty => (String::new(), CellType::Text),
    }
}

/// A code keeps the zeros that its format shows, and an amount its decimals. No number is rounded to its format.
fn number_in(number: String, format: &str) -> (String, CellType) {
    let format = format.split(';').next().unwrap_or_default().replace(['\\', '"'], "");
    let zeros = format.matches('0').count();
    let is_code_format = zeros > 1 && format.chars().all(|c| "0- ".contains(c));
    if is_code_format && number.len() <= zeros && number.bytes().all(|byte| byte.is_ascii_digit()) {
        let padded = format!("{number:0>zeros$}");
        let mut digits = padded.chars();
        return (
            format.chars().filter_map(|c| if c == '0' { digits.next() } else { Some(c) }).collect(),
            CellType::Text,
        );
    }
    let shown = format
        .split_once("0.")
        .filter(|_| !format.contains(['%', 'E', 'e']))
        .map_or(0, |(_, rest)| rest.bytes().take_while(|byte| *byte == b'0').count());
    match number.split_once('.').unwrap_or((&number, "")) {
        (whole, fraction) if fraction.len() < shown => (format!("{whole}.{fraction:0<shown$}"), CellType::Number),
        _ => (number, CellType::Number),
    }
}

fn moment_of(moment: &ExcelDateTime, format: &str) -> String {
    let days = moment.as_f64();
    let seconds = (days.abs() * 86_400.0).round() as u64;
    if moment.is_duration() || days < 1.0 {
        let sign = if days < 0.0 { "-" } else { "" };
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    let has_time = days.fract() != 0.0 || format.contains(['h', 'H']);
    if !has_time {
        date
    } else if milli == 0 {
        format!("{date} {hour:02}:{minute:02}:{second:02}")
    } else {
        format!("{date} {hour:02}:{minute:02}:{second:02}.{milli:03}")
    }
}
