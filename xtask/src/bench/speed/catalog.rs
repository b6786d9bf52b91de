//! How time grows with the size of the catalog.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::plot::svg;
use super::questions::{self, SHOP, job, question, unlisted};
use super::report::{Line, figure, time};
use super::side::{Resident, mean, race};
use super::{Bench, filler};

const HIGHEST_RATIO: f64 = 3.0;
const SIZES: [usize; 8] = [30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000];
/// The peer's attention needs memory that is quadratic in its prompt: gigabytes past this.
const LARGEST_LISTED: usize = 1000;
const PLOT: &str = "docs/catalog-size.svg";

pub fn row(bench: &Bench) -> Result<Vec<Line>> {
    let databases = [filler::database(100)?, filler::database(100_000)?];
    // These go first, and the small one converts the model, so the large one's first run shows
    // what a new database costs.
    let [mut small, mut large] = databases.each_ref().map(|it| questions::whole(bench, it));
    let whole = race(bench.rounds(5), [&mut small, &mut large])?;
    let [mut small, mut large] = databases.each_ref().map(|it| asked(bench, it, &SHOP));
    let warm = race(bench.rounds(7), [&mut small, &mut large])?;

    let same = |&at: &usize| warm[0].field("codes")[at] == warm[1].field("codes")[at];
    eprintln!(
        "100,000 entities: {} of {} answers are those of 100; first answers take {}; the first \
         process takes {}, and later ones {:.0} MB",
        (0..SHOP.len()).filter(same).count(),
        SHOP.len(),
        time(mean(&warm[1].first)),
        time(whole[1].first[0]),
        whole[1].most("resident")? / 1e6,
    );
    let lines = [("a warm question", warm), ("a whole process", whole)].map(|(work, sides)| {
        let [small, large] = sides.map(|side| side.seconds());
        Line {
            work: format!("100,000 entities, {work}"),
            ours: time(large),
            beside: format!("100 entities: {}", time(small)),
            result: format!("{} times as long", figure(large / small)),
            target: Some((format!("at most {HIGHEST_RATIO}"), large / small <= HIGHEST_RATIO)),
        }
    });
    Ok(lines.into())
}

pub fn plot(bench: &Bench) -> Result<Vec<Line>> {
    let mut ours = Vec::new();
    let mut listed = Vec::new();
    for size in SIZES {
        let database = filler::database(size)?;
        let [timing] = race(bench.rounds(5), [&mut asked(bench, &database, &SHOP[..1])])?;
        ours.push((size, timing.seconds()));
        eprintln!("{size} entities: {}", time(timing.seconds()));
        if size <= LARGEST_LISTED {
            let job = job(vec![question(&database, SHOP[0])?]);
            let rounds = if size == LARGEST_LISTED { 1 } else { bench.rounds(3) };
            let [timing] = race(rounds, [&mut Resident::new(bench.ctranslate2()?, &job)])?;
            listed.push((size, timing.seconds()));
            eprintln!("  listed in {} tokens: {}", timing.field("read"), time(timing.seconds()));
        }
    }
    let series =
        [("T5-small with the schema in its prompt (CTranslate2)", listed), ("Namebound", ours)];
    let path = if bench.write { PLOT.into() } else { bench.scratch.join("catalog-size.svg") };
    fs::write(&path, svg(series, &super::report::machine(bench.threads)))?;
    eprintln!("wrote {}", path.display());
    Ok(Vec::new())
}

fn asked(bench: &Bench, database: &Path, pairs: &[[&str; 2]]) -> Resident {
    let questions = pairs.iter().map(|[request, _]| unlisted(database, request));
    Resident::new(bench.driver(), &job(questions.collect()))
}
