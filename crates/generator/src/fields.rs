//! Chooses the columns of the rows, and makes up their values.

use crate::field::{Content, Field};
use crate::groups::Level;
use crate::report::Sort;
use crate::style::{NumberFormat, Style, Theme, Twist, company};
use crate::text::{Align, widest};
use crate::words::*;

use Content::*;

type Menu = &'static [(&'static str, Content)];
const DATE: (&str, Content) = ("Date|Due Date|Posted|Last Change|Start Date;Fecha;Datum;Date;Data", Date);
const PERSON: (&str, Content) = ("Name|Employee Name|Contact|Entered By;Nombre;Name;Nom;Nome", Person);
const COMPANY: (&str, Content) = ("Payee|Supplier Name|Sold To;Razón Social;Firma;Tiers;Favorecido", Company);
const THING: (&str, Content) = ("Description|Item Description|Product;Artículo;Bezeichnung;Libellé;Produto", Thing);
const PLACE: (&str, Content) = ("City|Town|Station Name;Ciudad;Ort;Ville;Cidade", Choice(PLACES));
const SENTENCE: (&str, Content) = ("Details|Memo|Work Done|Narrative;Concepto;Text;Objet;Histórico", Sentence);
const AMOUNT: (&str, Content) = ("Amount|Net Amount|Total|Gross Pay|Ext Cost;Importe;Betrag;Montant;Valor", Money);
const KEYS: Menu = &[
    ("No.|ID|Seq|Line|Check Number|#;Núm.;Nr.;N°;Nº", Serial),
    ("Item No|Ref|Invoice|Doc Number;Código;Beleg;Réf.;Código", Code("0#####|@@-####|INV%####|##-###-#|@###|00##/@")),
];
const TEXTS: Menu = &[
    DATE,
    PERSON,
    COMPANY,
    THING,
    PLACE,
    (
        "Status;Estado;Status;État;Situação",
        Choice("Open|Paid|On hold|Void;Alta|Baja;offen|bezahlt;dû|payé;pago|aberto"),
    ),
    ("Type|Cd|Src;Tipo;Art;Type;Tipo", Choice("INV|INV|CM|PAY|ADJ|JE")),
    ("Flag|Tax|OK;IVA;Kz;TVA;Sit", Choice("Y|N|N")),
    ("Phone;Teléfono;Telefon;Tél.;Fone", Code("555-01##|(%##) 555-01##|%##-555-01##")),
    ("Bin|Cost Code|Job;Lote;Los;Lot;Lote", Code("@-##|0##|%###.##.@|@@|0%-###-####")),
];
const SUMS: Menu = &[
    ("Qty|Units|On Hand|Qty Shipped;Cantidad;Menge;Qté;Qtde", Quantity),
    ("Price|Unit Cost|Rate;Precio;Preis;Prix;Preço", Price),
    ("Discount|Freight|Sales Tax|Fees;Descuento;Rabatt;Remise;Desconto", Money),
    ("Budget|Year to Date|Prior Year|Paid to Date;Pagado;Vorjahr;Cumul;Pago", Money),
    ("Pct|% Used|Margin %;%;Anteil;Taux;%", Percent),
];
const READINGS: Menu = &[
    ("Time|UTC|Obs Time", Time),
    ("Temp|Mean Temp|T", Measure),
    ("Depth|Height|Elev", Measure),
    ("Pressure|P|Load", Measure),
    ("X|Lat|Offset", Measure),
    ("Y|Lon|Drift", Measure),
    ("Wind Speed|Flow|Std Dev", Measure),
    ("Residual|Energy|S11", Exponent),
    ("Error|Flux|Max Strain", Exponent),
    ("N|Count|Iter", Count),
    ("RH|Yield", Percent),
    ("Dir", Choice("N|NNE|SW|W|ESE|calm")),
    ("Q|Note", Choice("|||E|*|M")),
];
const HOSTS: Menu = &[("Name|Device|Interface|Volume", Code("eth%/##|vol_^^^|Gi1/0/%#|node-##|/dev/sd@%|^^^^^^^^"))];
const STATES: Menu = &[
    ("State|Oper Status", Choice("up|up|up|down|admin down|not connected")),
    ("Address|Peer", Code("10.%.%#.%#|^^:^^:^^:^^:^^:^^|^^^^.^^^^.^^^^|192.0.2.%#:%###")),
    ("User|Owner", Choice("root|root|www|backup|ops%|nobody")),
    ("Size|Limit", Choice("%#G|%.#T|%##M|%#K")),
    ("Version|Rev", Code("%.#.%#|v%.#|@0#")),
    ("Uptime|Age", Choice("%d %h|%# min|%w%d|never")),
    (
        "Command|Path|Target",
        Choice("/usr/bin/sync -q|[worker/%]|/srv/data/^^^|sh -c run %#|/var/log|agent --port %###"),
    ),
    ("Mode|Pool", Choice("auto")),
    ("Started|Last Seen", Time),
    ("Packets|Blocks|In Use", Count),
    ("PID|Errors|Queue Len", Count),
    ("%CPU|Use%|Load", Percent),
];

/// The columns in the order that they are printed. The first is never blank and never added up.
pub fn fields(style: &Style, levels: &[Level]) -> Vec<Field> {
    let dice = style.dice;
    let some = |menu: Menu, low, high| dice.shuffled(menu.iter().copied()).into_iter().take(dice.range(low, high));
    let least = if matches!(style.twist, Twist::Stacked | Twist::Labelled | Twist::Blocks) { 2 } else { 0 };
    let mut menu: Vec<(&str, Content)> = Vec::new();
    match style.theme {
        _ if style.twist == Twist::Leaders => menu.push(dice.pick(&[PERSON, COMPANY, THING])),
        Theme::Business => {
            let keys = usize::from(dice.chance(75));
            menu.extend(some(KEYS, keys, keys).chain([dice.pick(&[PERSON, COMPANY, THING, DATE])]));
            menu.extend(some(TEXTS, least, least + 3));
        }
        Theme::Science => menu.extend([dice.pick(&[DATE, PLACE, ("Step|Node|Run", Serial)])]),
        Theme::System => menu.extend(some(HOSTS, 1, 1).chain(some(STATES, 2 + least, 8))),
        Theme::Directory => menu.extend([dice.pick(&[PERSON, COMPANY])].into_iter().chain(some(TEXTS, 2 + least, 5))),
        Theme::Series => menu.push(dice.pick(&[PLACE, COMPANY, THING])),
    }
    if style.twist == Twist::Wraps || (style.twist == Twist::None && style.theme == Theme::Business && dice.chance(15))
    {
        menu.insert(dice.range(1, menu.len()), SENTENCE);
    }
    let spread = style.theme == Theme::Business && least == 0 && dice.chance(22);
    match style.theme {
        Theme::Business if style.twist != Twist::Balances && !spread => menu.extend(some(SUMS, 0, 4).chain([AMOUNT])),
        Theme::Science => menu.extend(some(READINGS, 2 + least, 12)),
        _ => {}
    }
    let mut seen = std::collections::BTreeSet::new();
    menu.retain(|&(names, _)| seen.insert(names));

    let money = money_format(style);
    let mut fields: Vec<Field> =
        menu.iter().map(|&(names, content)| field(style, style.say(names), content, money)).collect();
    vary(style, &mut fields);
    if style.theme == Theme::Series {
        fields.extend(series(style, money));
    } else if spread || style.twist == Twist::Balances {
        fields.extend(sparse(style, levels, money));
    } else if style.theme == Theme::Business && fields.len() > 3 && dice.chance(25) {
        let moved = fields.remove(dice.range(1, 2));
        fields.push(moved);
    }
    let shared = shared(style, &fields);
    for row in (1..style.rows).filter(|_| shared > 0 && dice.chance(60)) {
        fields[..shared].iter_mut().for_each(|field| field.cells[row] = field.cells[row - 1].clone());
    }
    if matches!(style.twist, Twist::Remarks | Twist::Labelled) {
        let name = style.say("Note|Remark|Comment|Reason;Nota;Hinweis;Note;Obs");
        let mut remarks = field(style, name, Sentence, money);
        let is_blank = |row| style.twist == Twist::Remarks && row != 1 && dice.chance(70);
        remarks.cells.iter_mut().enumerate().filter(|(row, _)| is_blank(*row)).for_each(|(_, cell)| cell.clear());
        fields.push(remarks);
    }
    fields
}

fn money_format(style: &Style) -> NumberFormat {
    let (dice, decimal_comma) = (style.dice, style.language > 0 && style.dice.chance(85));
    let prefix = if style.language == 0 && dice.chance(25) { "$" } else { "" };
    let minus = dice.pick(&[("-", ""), ("-", ""), ("", "-"), ("", "-"), ("", "CR"), ("", " CR"), ("(", ")")]);
    let fill = if prefix == "$" && minus.0.is_empty() && dice.chance(50) { 10 } else { 0 };
    let (decimals, thousands) = (dice.pick(&[2, 2, 2, 2, 2, 0]), dice.chance(70));
    let drops_zero = decimals > 0 && !decimal_comma && dice.chance(20);
    NumberFormat { decimals, thousands, decimal_comma, drops_zero, prefix, fill, suffix: "", minus }
}

fn field(style: &Style, name: String, content: Content, money: NumberFormat) -> Field {
    let dice = style.dice;
    if matches!(content, Count | Quantity | Money | Price | Percent | Measure | Spread | Balance) {
        return numbers(style, name, content, money);
    }
    let (form, step) = (dice.range(0, 3), dice.pick(&[1, 1, 3, 40]));
    let mut counter = if content == Serial { dice.pick(&[0, 0, 100, 4710, 208_300]) } else { dice.range(0, 300) };
    let time = dice.word("H:M|H:M:S|h:M P|Y-m-d H:M:S|Y-m-dTH:M:S|m/d/Y H:M");
    let pattern = if let Code(patterns) = content { dice.word(patterns) } else { "" };
    let cell = |_| {
        counter += dice.range(1, step);
        let (first, last) = (style.say(FIRST_NAMES), style.say(LAST_NAMES));
        match content {
            Code(_) => dice.code(pattern),
            Choice(list) => style.fill(list),
            Serial if form == 0 => format!("{counter:07}"),
            Serial => counter.to_string(),
            Person if form == 0 => format!("{last}, {first}"),
            Person if form == 1 => format!("{last} {}", dice.code("@.")),
            Person => format!("{first} {last}"),
            Company => company(style),
            Thing if form > 0 && dice.chance(60) => format!("{} {}", style.say(THINGS), style.fill(SIZES)),
            Thing => style.say(THINGS),
            Sentence => {
                sentence(style, if style.twist == Twist::Wraps { dice.pick(&[0, 0, 1, 2, 3]) } else { form / 2 })
            }
            Date => style.date(style.dates, if step > 3 { dice.range(0, 500) } else { counter }),
            Time => style.date(time, counter),
            _ => dice
                .code(&(dice.word("|||-").to_owned() + ["%.###E-0%", "0.%####E+0#", "%.######e-0%", "%.#e+1#"][form])),
        }
    };
    let cells = (0..style.rows).map(cell).collect();
    let (sort, align) = match content {
        Exponent => (Sort::Number { decimal_comma: false }, Align::Right),
        Date | Time => (Sort::Date, Align::Left),
        Serial => (Sort::Text, dice.pick(&[Align::Right, Align::Right, Align::Left])),
        Code(_) | Choice(_) if dice.chance(15) => (Sort::Text, dice.pick(&[Align::Centre, Align::Right])),
        _ => (Sort::Text, Align::Left),
    };
    Field { name, unit: "", sort, align, cells, content, format: money, values: Vec::new() }
}

fn sentence(style: &Style, clauses: usize) -> String {
    let (action, thing) = (style.say(ACTIONS), style.case(&style.say(THINGS).to_lowercase()));
    let clauses = style.dice.shuffled(style.list(CLAUSES).split('|')).into_iter().take(clauses);
    clauses.fold(format!("{action} {thing}"), |text, clause| text + " " + &style.case(&style.dice.code(clause)))
}

fn numbers(style: &Style, name: String, content: Content, money: NumberFormat) -> Field {
    let dice = style.dice;
    let plain = NumberFormat { decimal_comma: money.decimal_comma, minus: ("-", ""), ..NumberFormat::default() };
    let (format, digits, unit) = match content {
        Count | Quantity => {
            (NumberFormat { thousands: money.thousands && money.decimals > 0, ..plain }, dice.range(1, 5), "")
        }
        Percent => (NumberFormat { decimals: 1, suffix: dice.word("|%"), ..plain }, 3, ""),
        Measure => {
            let decimals = dice.pick(&[1, 1, 2, 3, 5]);
            (NumberFormat { decimals, ..plain }, decimals + dice.range(0, 3), dice.word("m|deg|hPa|m/s|mm|K|kN"))
        }
        Price => (money, money.decimals + dice.range(2, 3), ""),
        _ => (money, money.decimals + dice.range(3, 5), ""),
    };
    let negatives = match content {
        Measure => dice.pick(&[0, 0, 40]),
        Money => dice.pick(&[0, 0, 12]),
        _ => 0,
    };
    let zeros = dice.pick(&[0, 0, 0, 0, 25]);
    let value = |_| {
        let size = dice.range(1, 10usize.pow(digits.saturating_sub(dice.pick(&[0, 0, 1])).max(1) as u32) - 1) as i64;
        if content != Spread && dice.chance(zeros) { 0 } else { size * if dice.chance(negatives) { -1 } else { 1 } }
    };
    let values: Vec<i64> = (0..style.rows).map(value).collect();
    // Amounts are always printed, or a row could be left looking like a heading.
    let hides_zero = style.twist != Twist::Blocks && content != Money && dice.chance(50);
    let nil = dice.word("|||-|--|n/a");
    let cell = |&value: &i64| if value == 0 && hides_zero { nil.into() } else { format.print(value) };
    let cells = values.iter().map(cell).collect();
    let align = if style.theme == Theme::System && dice.chance(40) { Align::Left } else { Align::Right };
    Field {
        name,
        unit,
        sort: Sort::Number { decimal_comma: money.decimal_comma },
        align,
        cells,
        content,
        format,
        values,
    }
}

/// Leaves some text blank, repeats or cuts some, and now and then names a row like a total.
fn vary(style: &Style, fields: &mut [Field]) {
    let dice = style.dice;
    let may_be_blank = fields.len() > 3;
    let has_key = matches!(fields[0].content, Serial | Code(_) | Date);
    for field in fields.iter_mut().skip(1).filter(|field| matches!(field.sort, Sort::Text | Sort::Date)) {
        let (blanks, repeats) = dice.pick(&[(0, 0), (0, 0), (0, 0), (0, 0), (0, 0), (0, 60), (25, 0)]);
        for row in 1..style.rows {
            if dice.chance(repeats) {
                field.cells[row] = field.cells[row - 1].clone();
            } else if dice.chance(blanks) && may_be_blank && style.twist == Twist::None {
                field.cells[row].clear();
            }
        }
        if matches!(field.content, Company | Thing) && has_key && dice.chance(20) {
            field.cells[dice.range(0, style.rows - 1)] = style.say(FALSE_TOTALS);
        }
        if matches!(field.content, Company | Thing | Sentence) && style.twist == Twist::None && dice.chance(30) {
            let limit = (widest(&field.cells) * 3 / 4).max(10);
            field.cells.iter_mut().for_each(|cell| *cell = cell.chars().take(limit).collect());
        }
    }
}

fn series(style: &Style, money: NumberFormat) -> Vec<Field> {
    let (count, form) = (style.dice.range(2, 12), style.dice.range(0, 2));
    let name = |at: usize| match form {
        0 => (style.year + at - count).to_string(),
        1 => style.date("b", at * 28),
        _ => format!("Q{} {}", at % 4 + 1, style.year + at / 4),
    };
    let format = NumberFormat { decimals: style.dice.range(0, 1), prefix: "", fill: 0, drops_zero: false, ..money };
    (0..count).map(|at| numbers(style, name(at), Spread, format)).collect()
}

/// Columns of which each row fills one, then perhaps a balance that runs through each innermost group.
fn sparse(style: &Style, levels: &[Level], money: NumberFormat) -> Vec<Field> {
    let (dice, runs) = (style.dice, style.twist == Twist::Balances);
    let ages = dice.word("Current,1-30,31-60,61-90,Over 90|Not Due,30 Days,60 Days,90+ Days");
    let sides = "Debit,Credit|Charges,Payments;Debe,Haber;Soll,Haben;Débit,Crédit;Débito,Crédito";
    let names = if runs || style.language > 0 || dice.chance(50) { style.say(sides) } else { style.case(ages) };
    let mut fields: Vec<Field> = names.split(',').map(|name| numbers(style, name.into(), Spread, money)).collect();
    let mut balance = numbers(style, style.say("Balance;Saldo;Saldo;Solde;Saldo"), Balance, money);
    let zero = if dice.chance(80) { String::new() } else { money.print(0) };
    for row in 0..style.rows {
        let filled = dice.range(0, fields.len() - 1);
        for (_, field) in fields.iter_mut().enumerate().filter(|(at, _)| *at != filled) {
            (field.values[row], field.cells[row]) = (0, zero.clone());
        }
        let opens = row == 0 || levels.last().is_some_and(|level| level.opens(row).is_some());
        let before = balance.values[if opens { row } else { row - 1 }];
        balance.values[row] = before + fields[0].values[row] - fields[1].values[row];
        balance.cells[row] = money.print(balance.values[row]);
    }
    fields.extend(runs.then_some(balance));
    fields
}

/// How many of the first columns an entry of several rows prints only on its first, as in a journal.
pub fn shared(style: &Style, fields: &[Field]) -> usize {
    let has_entries = style.twist == Twist::None && style.theme == Theme::Business && style.depth == 0;
    let is_shared = |field: &&Field| field.values.is_empty() && field.cells.iter().all(|cell| !cell.is_empty());
    let texts = fields.iter().take_while(is_shared).count();
    if has_entries && style.year.is_multiple_of(3) { texts.saturating_sub(1).min(4) } else { 0 }
}
