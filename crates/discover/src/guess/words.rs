//! The few words that mean something to the guess. Each is a hint, which position or arithmetic must bear out.

fn is_among(word: &str, known: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    let is_it = |known: &str| known.len() == word.len() && word.chars().flat_map(char::to_lowercase).eq(known.chars());
    known.split_ascii_whitespace().any(is_it)
}

/// Whether another day's report would have another word here.
pub fn is_date(word: &str) -> bool {
    is_among(
        word,
        "monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun \
         january february march april may june july august september october november december \
         jan feb mar apr jun jul aug sep oct nov dec am pm",
    )
}

pub fn is_total(word: &str) -> bool {
    let word = word.to_lowercase();
    ["total", "totaal", "totaux", "summe", "gesamt", "summa", "合計", "小計"].iter().any(|stem| word.contains(stem))
        || is_among(&word, "sum somme suma")
}

/// As [`is_total`], but no name that merely starts so. "Grand" goes with it.
pub fn is_just_total(word: &str) -> bool {
    is_among(
        word,
        "grand total totals totale subtotal totaal totaux summe gesamt gesamtsumme summa sum somme suma 合計 小計",
    )
}

pub fn is_page(word: &str) -> bool {
    is_among(word, "page pg seite blatt pagina página pag side sida strona sheet ページ 頁")
}

/// Whether it speaks of a balance, or a sum that passes from page to page.
pub fn is_carry(word: &str) -> bool {
    is_among(word, "balance saldo solde forward fwd b/f c/f b/fwd c/fwd übertrag reporter transport")
}

/// Whether these words, added to a heading, say that it is printed again.
pub fn is_continued(words: &str) -> bool {
    let is_it = |word| is_among(word, "continued cont contd cont'd ctd forts fortsetzung suite vervolg segue");
    words.split_whitespace().count() <= 4 && words.split_whitespace().any(is_it)
}

/// Whether a text stands for a value that is missing.
pub fn is_placeholder(text: &str) -> bool {
    const WORDS: [&str; 11] =
        ["na", "null", "nan", "none", "nil", "unknown", "missing", "pending", "tbd", "tba", "tbc"];
    let is_formula_error = text.starts_with('#') && text.ends_with(['!', '?']);
    is_formula_error || WORDS.contains(&text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "").as_str())
}

/// For a table in which no type tells a name from a value.
pub fn names_column(word: &str) -> bool {
    is_among(
        word,
        "account address amount balance branch category city class code comment company count country county currency \
         customer date department dept description email first firstname group id item key label last lastname location \
         name no notes number phone price product qty quantity region role state status street surname title total type \
         value",
    )
}

/// Whether it has one of the fewer words that are enough to make a header of a line of text.
pub fn is_usual_name(text: &str) -> bool {
    let usual = "account address bank category city code country date description email first id item key last note \
                 state status title type value";
    text.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| word.ends_with("name") || is_among(word, usual))
}
