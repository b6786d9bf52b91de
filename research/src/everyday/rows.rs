//! Seeded rows for a domain's tables.

use super::domain::{Column, Content, Domain, Period};
use super::query;
use super::random::Random;

const FIRST: &str = "Anna|Ben|Carla|David|Elif|Farid|Grace|Hugo|Ines|Jonas|Keiko|Liam|Maya|Noah|\
    Olga|Pedro|Quinn|Rosa|Samir|Tara|Uma|Victor|Wendy|Xavier|Yusuf|Zoe|Alice|Bruno|Chloe|Diego|\
    Emma|Felix|Hannah|Ivan|Julia|Kwame|Laura|Mateo|Nina|Oscar|Priya|Ravi|Sofia|Tom|Wei|John|Mary";
const LAST: &str = "Adams|Berg|Costa|Dubois|Evans|Fischer|Garcia|Hansen|Ito|Jones|Khan|Lopez|\
    Meyer|Novak|Okafor|Patel|Rossi|Smith|Tanaka|Usman|Varga|Walker|Yilmaz|Zhang|O'Brien|Chen|Kim|\
    Nguyen|Silva|Murphy|Kowalski|Larsen|Mendez|Singh|Taylor|Williams|McLean|Cohen|Moreau|Petrov";
const BRANDS: &str = "Acme|Apex|Bluebird|Cedar|Delta|Everest|Falcon|Granite|Harbor|Ironwood|\
    Juniper|Keystone|Lumen|Meridian|Northwind|Orion|Pioneer|Redwood|Summit|Titan|Vertex|Zenith";
const TRADES: &str = "Ltd|Inc|Group|Labs|Systems|Foods|Partners|Logistics|Media|Supply|GmbH|Corp";
const CITIES: &str = "London|Paris|Berlin|Madrid|Lisbon|Oslo|Vienna|Dublin|Chicago|Boston|Denver|\
    Austin|Seattle|New York|San Diego|Los Angeles|Toronto|Sydney|Tokyo|Mumbai|Nairobi|Cape Town|\
    Lima|Leeds|Munich|Milan|Porto|Lyon|Warsaw|Buenos Aires";
const COUNTRIES: &str = "France|Germany|Spain|Italy|Portugal|Norway|Sweden|Poland|Canada|Mexico|\
    Brazil|Chile|Japan|India|China|Kenya|Egypt|Australia|New Zealand|USA|UK|South Africa|Ireland";
const STREETS: &str = "Main Street|Oak Avenue|Mill Road|Station Road|Park Lane|High Street|\
    Elm Drive|River Way|Church Street|Maple Court|Harbour Road|King Street";
const HOSTS: &str = "gmail.com|yahoo.com|outlook.com|example.org|proton.me|mail.net|uni.edu";
const OPENINGS: &str = "Urgent|Minor|Late|Wrong|Damaged|Second|Extra|Special|Routine|Broken";
const TOPICS: &str = "delivery|refund|invoice|password|repair|upgrade|discount|schedule|warranty";
const CLOSINGS: &str = "reported|confirmed|needs review|was discussed|to follow|on hold|approved";

/// A built-in source of text values.
#[derive(Clone, Copy, PartialEq)]
pub enum Pool {
    Person,
    First,
    Last,
    Company,
    Email,
    Phone,
    City,
    Country,
    Street,
    Code,
    Url,
    Sentence,
}

impl Pool {
    const NAMES: [(&str, Self); 12] = [
        ("person", Self::Person),
        ("first", Self::First),
        ("last", Self::Last),
        ("company", Self::Company),
        ("email", Self::Email),
        ("phone", Self::Phone),
        ("city", Self::City),
        ("country", Self::Country),
        ("street", Self::Street),
        ("code", Self::Code),
        ("url", Self::Url),
        ("sentence", Self::Sentence),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(own, _)| *own == name).map(|&(_, pool)| pool)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    fn draw(self, column: &str, random: &mut Random) -> String {
        let number = random.within(1000..=9999);
        let mut any = |list: &'static str| random.one(&list.split('|').collect::<Vec<_>>());
        match self {
            Self::Person => format!("{} {}", any(FIRST), any(LAST)),
            Self::First => any(FIRST).to_owned(),
            Self::Last => any(LAST).to_owned(),
            Self::Company => format!("{} {}", any(BRANDS), any(TRADES)),
            Self::Email => format!("{}{}@{}", any(FIRST), number % 100, any(HOSTS)).to_lowercase(),
            Self::Phone => format!("{}-555-{number}", any("212|303|415|617|702")),
            Self::City => any(CITIES).to_owned(),
            Self::Country => any(COUNTRIES).to_owned(),
            Self::Street => format!("{} {}", number % 200 + 1, any(STREETS)),
            Self::Code => format!("{}{}-{number}", column[..1].to_uppercase(), any("A|K|N|X|RT")),
            Self::Url => format!("https://{}.{}", any(BRANDS).to_lowercase(), any("com|org|io")),
            Self::Sentence => format!("{} {} {}", any(OPENINGS), any(TOPICS), any(CLOSINGS)),
        }
    }
}

#[derive(Clone)]
pub enum Cell {
    Null,
    Number(f64),
    Text(String),
    Flag(bool),
    /// Seconds from the start of a year, or else of today.
    Moment(Option<i64>, i64),
}

impl Cell {
    pub fn text(&self) -> Option<&String> {
        let Self::Text(text) = self else { return None };
        Some(text)
    }
}

/// The cells of a domain, by table, column and row.
pub type Cells = Vec<Vec<Vec<Cell>>>;

pub fn draw(domain: &Domain, random: &mut Random) -> Cells {
    let counts: Vec<i64> = domain.tables.iter().map(|_| random.within(20..=40)).collect();
    let mut cells = Cells::new();
    for (table, &count) in domain.tables.iter().zip(&counts) {
        let columns = table.columns.iter().map(|column| {
            // Some rows are left with nothing that refers to them.
            let targets = domain.target(column).map_or(0, |target| counts[target] * 2 / 3);
            (0..count).map(|row| cell(column, row, targets, random)).collect()
        });
        cells.push(columns.collect());
    }
    plant(domain, &mut cells);
    cells
}

fn cell(column: &Column, row: i64, targets: i64, random: &mut Random) -> Cell {
    const DAY: i64 = 86_400;
    if column.is_optional && row > 1 && (row == 2 || random.percent(25)) {
        return Cell::Null;
    }
    match &column.content {
        Content::Key => Cell::Number((row + 1) as f64),
        Content::Link(_) => Cell::Number(random.within(1..=targets) as f64),
        Content::Listed(values) => {
            let value = values.get(row as usize).or_else(|| random.pick(values));
            value.cloned().map_or(Cell::Null, Cell::Text)
        }
        Content::Pooled(pool) => Cell::Text(pool.draw(&column.name, random)),
        &Content::Number { low, high, is_whole } => {
            let value = if row == 3 { low } else { random.between(low, high) };
            Cell::Number(if is_whole { value.round() } else { (value * 100.0).round() / 100.0 })
        }
        Content::Flag => Cell::Flag(if row < 2 { row == 0 } else { random.percent(55) }),
        Content::Date { period, .. } => {
            let reach = random.one(&[3, 45, 400, 1500, 2500]);
            let (year, days) = match *period {
                Period::Years(low, high) => (Some(random.within(low..=high)), 0..=364),
                Period::Soon => (None, -reach.min(120)..=reach.min(120)),
                Period::Recent => (None, -reach..=0),
            };
            Cell::Moment(year, random.within(days) * DAY + random.within(0..=DAY - 1))
        }
    }
}

/// Stores the texts that the written queries look for, from the last row upwards.
fn plant(domain: &Domain, cells: &mut Cells) {
    let mut planted: Vec<(usize, usize, String)> = Vec::new();
    for wanted in
        domain.examples.iter().flat_map(|example| query::compared_texts(domain, &example.query))
    {
        let (table, column, text) = &wanted;
        let is_listed = matches!(&domain.tables[*table].columns[*column].content,
            Content::Listed(values) if values.contains(text));
        if is_listed || planted.contains(&wanted) {
            continue;
        }
        let earlier = planted.iter().filter(|it| (it.0, it.1) == (*table, *column)).count();
        if let Some(cell) = cells[*table][*column].iter_mut().nth_back(earlier) {
            *cell = Cell::Text(text.clone());
        }
        planted.push(wanted);
    }
}
