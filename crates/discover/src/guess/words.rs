//! The few words that mean something to the guess. Each is a hint, which position or arithmetic must bear out.

/// `known` has words in small letters, with one blank between them.
fn is_among(word: &str, known: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    let Some(first) = word.chars().flat_map(char::to_lowercase).next().filter(|_| word.len() <= 16) else {
        return false;
    };
    let is_at = |(at, _): (usize, &str)| {
        let mut rest = known[at..].chars().take_while(|c| *c != ' ');
        (at == 0 || known.as_bytes()[at - 1] == b' ') && word.chars().flat_map(char::to_lowercase).eq(&mut rest)
    };
    first.is_alphabetic() && known.match_indices(first).any(is_at)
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
    if word.len() < 3 {
        return false;
    }
    let word = word.to_lowercase();
    let ends_in = |stem: &&str| word.trim_end_matches(|c: char| !c.is_alphabetic()).ends_with(stem);
    ["total", "totaal", "totaux", "gesamt", "合計", "小計"].iter().any(|stem| word.contains(stem))
        || ["summe", "summen", "summa"].iter().any(ends_in)
        || is_among(&word, "sum somme suma")
}

/// Whether it speaks of a figure that is worked out from the rows, and is no plain sum.
pub fn is_summary(word: &str) -> bool {
    is_carry(word)
        || is_among(
            word,
            "average averages avg mean median maximum minimum max min lowest highest overall summary count std stddev carried \
             brought promedio media média mínimo máximo mín máx moyenne mittel durchschnitt",
        )
}

/// A pattern for the remark that a heading is continued, if it has one.
pub const CONTINUED: &str = r"(?i:[\s(*-]+(?:cont(?:inued|'?d)?|ctd|forts\w*|suite|vervolg|segue)\W*)?";

/// A heading's value without that remark.
pub fn without_continued(value: &str) -> &str {
    match value.rsplit_once(' ') {
        Some((rest, last)) if is_continued(last) => rest.strip_suffix(" -").unwrap_or(rest).trim_end(),
        _ => value,
    }
}

/// Whether the cells of a first line could be a row like those `below`, with words where its numbers are missing.
pub fn could_be_row(cells: &[&str], below: &[Vec<&str>]) -> bool {
    // Names are all written alike, and a row's texts as those under them are.
    let style = |text: &str| {
        (
            text.starts_with(char::is_uppercase),
            text.contains(char::is_lowercase),
            text.contains(|c: char| c.is_ascii_digit()),
        )
    };
    let is_like_values = |nth: &usize| {
        below.iter().filter(|row| row.get(*nth).is_some_and(|value| style(value) == style(cells[*nth]))).count() * 10
            >= below.len() * 9
    };
    let (usual, odd): (Vec<usize>, Vec<usize>) =
        (0..cells.len()).filter(|&nth| !cells[nth].is_empty()).partition(is_like_values);
    let stand_out = odd
        .iter()
        .all(|&odd| is_placeholder(cells[odd]) || usual.iter().all(|&usual| style(cells[usual]) != style(cells[odd])));
    let repeat = odd.len() > 1 && odd.iter().all(|&nth| cells[nth] == cells[odd[0]]);
    !usual.is_empty() && !odd.is_empty() && (stand_out || repeat) && !cells.iter().any(|cell| is_familiar_name(cell))
}

/// Whether a column of this name holds quantities, though they have zeros in front.
pub fn names_quantity(name: &str) -> bool {
    let known = "qty quantity amount amt price cost stock items units count hours weeks days total pay salary rate";
    let words = || name.split(|c: char| !c.is_alphabetic());
    words().any(|word| is_among(word, known))
        && !words().any(|word| is_among(word, "no nr num number id code center centre"))
}

pub fn is_page(word: &str) -> bool {
    is_among(word, "page pg seite blatt pagina página pag pág hoja folha side sida strona sheet ページ 頁")
}

/// Whether it speaks of a balance, or a sum that passes from page to page.
fn is_carry(word: &str) -> bool {
    is_among(
        word,
        "balance saldo anfangssaldo endsaldo solde forward fwd b/f c/f b/fwd c/fwd übertrag reporter transport",
    )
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

/// Whether it names the debit side of a journal.
pub fn is_debit(word: &str) -> bool {
    ["debit", "debits", "dr", "débit", "debet", "débito", "debe", "dare", "soll", "借方"]
        .contains(&word.to_lowercase().trim_end_matches('.'))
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

/// Whether it has any word that often names a column.
pub fn is_familiar_name(text: &str) -> bool {
    is_usual_name(text) || text.split(|c: char| !c.is_alphabetic()).any(names_column)
}
