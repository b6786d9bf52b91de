//! Files that commit f5daec4 wrote still work. `make.py` beside them says how each was made.

use std::path::{Path, PathBuf};

use namebound::{DeviceChoice, Engine, Pack, Settings, read_pack};
use namebound_train::{Config, Event, Examples, Run, train};

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/f5daec4").join(name)
}

/// Settings for a pack over the tiny base model.
pub fn tiny_settings() -> Settings {
    let mut settings = Settings::default();
    settings.base_model = Some(fixture("tiny-t5"));
    settings.device = DeviceChoice::Cpu;
    settings.cache = false;
    settings
}

/// Its base model is random, so only trained weights that are read rightly can give these answers.
fn assert_knows_its_examples(pack: Pack) {
    let engine = Engine::builder().settings(tiny_settings()).pack(pack).build().unwrap();
    for example in Examples::read_all(&fixture("pets.jsonl"), None).unwrap() {
        let source = engine.open(&example.source).unwrap();
        assert_eq!(engine.generate(&source, &example.request).unwrap().code, example.code);
    }
}

/// Other tests answer with it, and so show that the old decoder-only packs work.
#[test]
fn the_python_pack_among_the_fixtures_is_the_released_one() {
    let checksum = "1140b9345853b2b06f45bd2f5c7ec3bac18a2fcb2733cfa125505f1e9cbe98bf";
    assert_eq!(read_pack(&fixture("python.pack")).unwrap().fingerprint(), checksum);
}

#[test]
fn an_old_pack_answers_and_is_written_back_unchanged() {
    let pack = read_pack(&fixture("pets.pack")).unwrap();
    assert!(pack.to_bytes() == std::fs::read(fixture("pets.pack")).unwrap());
    assert_knows_its_examples(pack);
}

#[test]
fn an_old_checkpoint_resumes_to_the_old_pack() {
    let folder = tempfile::tempdir().unwrap();
    let mut config = Config::read(&fixture("pets.toml"), None).unwrap();
    config.output = folder.path().join("pets.pack");
    let run = Run::new(&config);
    std::fs::copy(fixture("pets.checkpoint"), &run.checkpoint).unwrap();

    let mut steps = Vec::new();
    let resumed = train(&config, &run, &tiny_settings(), |event| {
        if let Event::Stepped { step, .. } = event {
            steps.push(step);
        }
    });
    let resumed = resumed.unwrap().unwrap();
    assert_eq!(steps, [196, 197, 198, 199, 200]);
    let distance = mean_distance(&resumed, &read_pack(&fixture("pets.pack")).unwrap());
    // Processors round differently. A resume that lost the optimizer's moments ends 0.0016 away.
    assert!(distance < 0.0005, "{distance}");
    assert_knows_its_examples(resumed);
}

fn mean_distance(left: &Pack, right: &Pack) -> f32 {
    let [left, right] = [left, right].map(|pack| {
        Vec::from_iter(pack.values().unwrap().into_values().flat_map(|values| values.data))
    });
    assert_eq!(left.len(), right.len());
    left.iter().zip(&right).map(|(left, right)| (left - right).abs()).sum::<f32>()
        / left.len() as f32
}

#[test]
fn each_key_of_an_old_settings_file_keeps_its_meaning() {
    let mut expected = tiny_settings();
    expected.pack = Some(fixture("pets.pack"));
    expected.generator = Some("acme/tiny@main".into());
    expected.encoder_model = Some(fixture("encoder"));
    expected.beam = 3;
    expected.threads = 1;
    expected.exact = true;
    expected.plugins = vec![fixture("plugins")];
    expected.offline = true;
    expected.hub_cache = Some(fixture("hub"));
    expected.hub_endpoint = Some("https://hub.invalid".into());
    expected.cache_folder = Some(fixture("cache"));
    expected.limits.file_bytes = 1001;
    expected.limits.decompressed_bytes = 1002;
    expected.limits.data_bytes = 1003;
    expected.limits.nesting = 1004;
    expected.limits.catalog_entities = 1005;
    expected.limits.entities = 1006;
    expected.limits.request_characters = 1007;
    expected.limits.request_words = 1008;
    expected.limits.text_request_characters = 1009;
    expected.limits.run_seconds = 1.5;
    expected.limits.run_rows = 1010;
    // The test command sets this.
    expected.size = std::env::var("NAMEBOUND_SIZE").ok().and_then(|name| name.parse().ok());
    assert_eq!(Settings::load(Some(&fixture("settings.toml"))).unwrap(), expected);
}
