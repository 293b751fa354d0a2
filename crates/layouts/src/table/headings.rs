//! What the heading of a table's column says it holds.

/// No table of fields has more.
pub const MOST_COLUMNS: usize = 40;
/// The characters of a cell that are read as a heading. With more words than this, it is a sentence.
const LONGEST_HEADING: usize = 60;
const MOST_WORDS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Heading {
    Decimals,
    Start,
    /// A start that may count from 0.
    Offset,
    End,
    Length,
    Name,
    Type,
    /// A start, a range or, if the column holds words, a name.
    Position,
    Description,
    /// The row's own number.
    Ordinal,
    /// A name, unless another column says so more clearly.
    Field,
}

/// Of the meanings that a heading's words have, the one listed first holds: "field length" is a length.
const WORDS: [(Heading, &str); 11] = [
    (Heading::Decimals, "dec decs decimal decimals scale dp nachkommastellen décimales decimales"),
    (
        Heading::Start,
        "start starts starting begin begins beginning beg from first startpos von anfang début debut inicio início desde",
    ),
    (Heading::Offset, "offset displacement"),
    (Heading::End, "end ends ending to last stop thru through endpos bis ende fin fim hasta"),
    (
        Heading::Length,
        "length len lgth width widths size bytes chars characters länge laenge longueur taille longitud tamaño tamanho lengte",
    ),
    (Heading::Name, "name names fieldname varname feldname nom nombre nome naam"),
    (Heading::Type, "type datatype format picture pic class attribute attributes usage typ tipo formato"),
    (
        Heading::Position,
        "position positions pos col cols column columns location loc range byte posición posição stelle",
    ),
    (
        Heading::Description,
        "description desc meaning definition content contents comment comments note notes label remarks beschreibung",
    ),
    (Heading::Ordinal, "# no nr num number seq sequence order"),
    (Heading::Field, "field fields variable variables var element item feld champ campo veld"),
];

/// Japanese has no blanks between words, so these are looked for anywhere.
const JAPANESE: [(Heading, &str); 7] = [
    (Heading::Decimals, "小数"),
    (Heading::Start, "開始"),
    (Heading::End, "終了"),
    (Heading::Length, "桁数 長さ バイト数"),
    (Heading::Name, "項目名"),
    (Heading::Type, "属性 型"),
    (Heading::Position, "位置"),
];

impl Heading {
    pub fn of(cell: &str) -> Option<Self> {
        let mut spaced = String::new();
        for (before, character) in " ".chars().chain(cell.chars()).zip(cell.chars().take(LONGEST_HEADING)) {
            if before.is_lowercase() && character.is_uppercase() {
                spaced.push(' ');
            }
            spaced.extend(character.to_lowercase());
        }
        let words: Vec<&str> =
            spaced.split(|c: char| !c.is_alphanumeric() && c != '#').filter(|word| !word.is_empty()).collect();
        let whole = WORDS
            .iter()
            .filter(|(_, known)| words.len() <= MOST_WORDS && known.split(' ').any(|known| words.contains(&known)));
        let within = JAPANESE.iter().filter(|(_, known)| known.split(' ').any(|known| cell.contains(known)));
        let meanings: Vec<Self> = whole.chain(within).map(|(heading, _)| *heading).collect();
        let is_range = meanings.contains(&Self::Start) && meanings.contains(&Self::End);
        if is_range { Some(Self::Position) } else { meanings.into_iter().min() }
    }

    pub fn places_field(self) -> bool {
        matches!(self, Self::Start | Self::Offset | Self::End | Self::Length | Self::Position)
    }
}

/// The words of a line of headings that each stand for a column of positions or decimals.
pub fn numeric_words(line: &str) -> Vec<&str> {
    let words: Vec<(&str, Option<Heading>)> =
        line.split_whitespace().take(MOST_COLUMNS).map(|word| (word, Heading::of(word))).collect();
    let has_edges =
        words.iter().any(|(_, heading)| matches!(heading, Some(Heading::Start | Heading::End | Heading::Offset)));
    let counts = |at: &usize| match words[*at].1 {
        // "Start position" is one column, and "column name" none.
        Some(Heading::Position) => {
            !has_edges
                && words.get(at + 1).is_none_or(|(_, next)| {
                    !matches!(next, Some(Heading::Name | Heading::Length))
                        || !words[*at].0.eq_ignore_ascii_case("column")
                })
        }
        Some(heading) => heading.places_field() || heading == Heading::Decimals,
        None => false,
    };
    let mut kept: Vec<usize> = (0..words.len()).filter(counts).collect();
    kept.dedup_by_key(|at| words[*at].1);
    kept.into_iter().map(|at| words[at].0).collect()
}
