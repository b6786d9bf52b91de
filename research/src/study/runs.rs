//! What the study trains and scores, and the published figures beside it.

/// One row of an experiment's table.
pub struct Run {
    pub name: &'static str,
    pub label: &'static str,
    /// Configurations under `research`, trained in turn. The last one's pack is scored.
    pub stages: &'static [&'static str],
    pub scoring: Scoring,
    /// In the order of its experiment's measures.
    pub published: &'static [Option<f64>],
    pub is_plotted: bool,
}

#[derive(Clone, Copy)]
pub enum Scoring {
    Plain,
    /// The prompt has what this earlier run's retriever scored highest.
    Picks(&'static str),
    True,
    /// With a key of `[decoding]` changed.
    Decoding(&'static str),
}

/// Runs that are scored on the same examples, and share a table and a plot.
pub struct Experiment {
    pub name: &'static str,
    pub title: &'static str,
    /// The examples to score on, of which every `stride`th is taken.
    pub examples: &'static str,
    pub stride: usize,
    /// Each score's name and heading.
    pub measures: [(&'static str, &'static str); 4],
    /// The most entities in a target that have a point of their own in the plot.
    pub most_entities: usize,
    pub runs: &'static [Run],
}

const fn run(
    name: &'static str,
    label: &'static str,
    stages: &'static [&'static str],
    published: &'static [Option<f64>],
) -> Run {
    Run { name, label, stages, scoring: Scoring::Plain, published, is_plotted: true }
}

impl Run {
    const fn with(self, scoring: Scoring) -> Self {
        Self { scoring, ..self }
    }

    const fn unplotted(self) -> Self {
        Self { is_plotted: false, ..self }
    }
}

const REQUEST: &str = "The request alone";
const NEAREST: &str = "The 7 nearest entities in the prompt";
const PICKS: &str = "The retriever's 7 picks in the prompt";
const TRUE: &str = "The true entities in the prompt";
const RECALL: (&str, &str) = ("entity_recall", "Entity recall");
const PRECISION: (&str, &str) = ("entity_precision", "Entity precision");

#[rustfmt::skip]
const SQL: &[Run] = &[
    run("sql-request", REQUEST, &["study/request"], &[Some(16.3), None, Some(32.1)]),
    run("sql-nearest", NEAREST, &["study/listed"], &[Some(41.9), None, Some(62.8)]),
    run("sql-picks", PICKS, &["study/listed"], &[Some(54.0), None, Some(74.4)]).with(Scoring::Picks("sql-published")),
    run("sql-true", TRUE, &["study/listed"], &[Some(80.8), None, Some(97.5)]).with(Scoring::True),
    run("sql-published", "Entity tokens, the published retriever", &["study/published"], &[Some(63.9), Some(56.9), Some(78.5)]),
    run("sql-prepended", "That, with the request before each description", &["study/prepended"], &[Some(53.6), Some(44.7)]).unplotted(),
    run("sql-blind", "That, with no cross-attention", &["study/blind"], &[Some(52.0), Some(44.0)]).unplotted(),
    run("sql-staged", "That, with the generator trained first", &["study/staged-first", "study/staged"], &[Some(46.8), Some(37.3)]).unplotted(),
    run("sql-unlinked", "Namebound without link features", &["study/unlinked"], &[]).unplotted(),
    run("sql-linked", "Namebound", &["study/linked"], &[]),
];

#[rustfmt::skip]
const PYTHON: &[Run] = &[
    run("python-request", REQUEST, &["baselines/python-request"], &[Some(11.8), Some(26.1), Some(3.9)]),
    run("python-nearest", NEAREST, &["baselines/python-listed"], &[Some(14.4), Some(27.0), Some(7.5)]),
    run("python-picks", PICKS, &["baselines/python-listed"], &[Some(20.5), Some(33.8), Some(33.1)]).with(Scoring::Picks("python-tokens")),
    run("python-true", TRUE, &["baselines/python-listed"], &[Some(22.2), Some(38.3), Some(62.0)]).with(Scoring::True),
    run("python-tokens", "Entity tokens", &["baselines/python-tokens"], &[Some(28.2), Some(41.2), Some(38.9)]).with(Scoring::Decoding("hint_bonus=0")),
    run("python-hinted", "Entity tokens, with a bonus for hints", &["baselines/python-tokens"], &[]),
];

pub const EXPERIMENTS: [Experiment; 2] = [
    Experiment {
        name: "sql",
        title: "Spider dev",
        examples: "spider/dev.jsonl",
        stride: 1,
        measures: [("execution", "Execution"), ("set_match", "Exact set match"), RECALL, PRECISION],
        most_entities: 9,
        runs: SQL,
    },
    Experiment {
        name: "python",
        title: "Python functions of unseen projects",
        examples: "python/test-500.jsonl",
        stride: 5,
        measures: [("codebleu", "CodeBLEU"), ("chrf", "chrF"), RECALL, PRECISION],
        most_entities: 5,
        runs: PYTHON,
    },
];
