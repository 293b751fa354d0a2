//! The words with which a line calls itself a total.

const TOTALS: [&str; 26] = [
    "total",
    "totals",
    "subtotal",
    "subtotals",
    "grandtotal",
    "sum",
    "forward",
    "übertrag",
    "totale",
    "totales",
    "totais",
    "totaux",
    "totaal",
    "totalt",
    "summe",
    "gesamt",
    "gesamtsumme",
    "zwischensumme",
    "somme",
    "suma",
    "summa",
    "razem",
    "итого",
    "合計",
    "小計",
    "合计",
];
const BESIDE: [&str; 11] =
    ["carried", "brought", "grand", "sub", "report", "final", "overall", "general", "général", "geral", "sous"];

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

fn is_among(word: &str, known: &[&str]) -> bool {
    if word.is_ascii() {
        known.iter().any(|known| word.eq_ignore_ascii_case(known))
    } else {
        known.contains(&word.to_lowercase().as_str())
    }
}

pub fn has_total_word(text: &str) -> bool {
    words(text).any(|word| is_among(word, &TOTALS))
}

/// Whether the text says nothing else, as a name such as `Total Gas` does.
pub fn is_total_label(text: &str) -> bool {
    has_total_word(text) && words(text).all(|word| is_among(word, &TOTALS) || is_among(word, &BESIDE))
}
