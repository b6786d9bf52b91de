//! Base models, from a mock hub on this machine.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use namebound::{BaseModel, BaseState, Progress, Result, Settings, fetch_base, inspect_base};
use sha2::{Digest, Sha256};
use tempfile::TempDir;
use tiny_http::{Header, Method, Response, Server};

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const INDEX: &str = "model.safetensors.index.json";
const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

fn content(file: &str) -> Vec<u8> {
    if file == INDEX {
        return br#"{"weight_map": {"a": "1.safetensors", "b": "2.safetensors", "c": "1.safetensors"}}"#.into();
    }
    if file.ends_with(".json") {
        return format!(r#"{{"name": "{file}"}}"#).into();
    }
    let header = br#"{"w":{"dtype":"U8","shape":[200],"data_offsets":[0,200]}}"#;
    [&(header.len() as u64).to_le_bytes()[..], header, &[7; 200]].concat()
}

fn digest(file: &str) -> String {
    hex::encode(Sha256::digest(content(file)))
}

fn base(revision: &str, with_digests: bool) -> BaseModel {
    let digests = FILES.iter().filter(|_| with_digests).map(|&file| (file.into(), digest(file)));
    BaseModel {
        id: "acme/tiny".into(),
        revision: revision.into(),
        sha256: BTreeMap::from_iter(digests),
    }
}

/// What the hub sends in place of a file, once each.
type Faults = Mutex<VecDeque<(&'static str, u16, Vec<u8>)>>;

struct Hub {
    server: Arc<Server>,
    faults: Arc<Faults>,
    requests: Arc<AtomicUsize>,
    cache: TempDir,
    settings: Settings,
}

impl Hub {
    fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let cache = tempfile::tempdir().unwrap();
        let mut settings = Settings::default();
        settings.hub_cache = Some(cache.path().into());
        settings.hub_endpoint = Some(format!("http://{}", server.server_addr()));
        let hub =
            Self { server, faults: Arc::default(), requests: Arc::default(), cache, settings };
        let server = hub.server.clone();
        let faults = hub.faults.clone();
        let requests = hub.requests.clone();
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                requests.fetch_add(1, Ordering::SeqCst);
                answer(request, &faults);
            }
        });
        hub
    }

    fn fetch(&self, base: &BaseModel) -> Result<()> {
        let checkpoint = fetch_base(base, &self.settings, Progress::Silent)?;
        assert_eq!(
            [
                checkpoint.config,
                checkpoint.tokenizer,
                checkpoint.weights["model.safetensors"].clone()
            ],
            FILES.map(content)
        );
        Ok(())
    }

    fn snapshot(&self) -> PathBuf {
        self.cache.path().join("models--acme--tiny/snapshots").join(COMMIT)
    }

    fn requests(&self) -> usize {
        self.requests.swap(0, Ordering::SeqCst)
    }
}

impl Drop for Hub {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn answer(request: tiny_http::Request, faults: &Faults) {
    let file = request.url().rsplit('/').next().unwrap();
    let mut faults = faults.lock().unwrap();
    let fault = faults.pop_front_if(|fault| fault.0 == file && *request.method() == Method::Get);
    let (_, status, body) = fault.unwrap_or(("", 200, content(file)));
    let status = if request.url().contains("/sharded/") && file == FILES[2] { 404 } else { status };
    // As on the real hub, only a large file's tag is its SHA-256.
    let tag = &digest(file)[..if file.ends_with(".json") { 40 } else { 64 }];
    let response = Response::from_data(body)
        .with_status_code(status)
        .with_header(Header::from_bytes("ETag", format!("\"{tag}\"")).unwrap())
        .with_header(Header::from_bytes("X-Repo-Commit", COMMIT).unwrap());
    request.respond(response).unwrap();
}

fn holds(folder: &Path, bytes: &[u8]) -> bool {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).any(|path| {
        if path.is_dir() { holds(&path, bytes) } else { std::fs::read(path).unwrap() == bytes }
    })
}

#[test]
fn a_model_is_downloaded_once_into_the_usual_layout() {
    for base in [base(COMMIT, true), base("main", false)] {
        let hub = Hub::start();
        let state = || inspect_base(&base, &hub.settings).unwrap();
        assert_eq!(state(), BaseState::Absent(hub.cache.path().into()));
        assert_eq!(hub.requests(), 0);
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| hub.fetch(&base).unwrap());
            }
        });
        assert_eq!(hub.requests(), 2 * FILES.len(), "one HEAD and one GET for each file");
        hub.fetch(&base).unwrap();
        assert_eq!(state(), BaseState::Ready(hub.snapshot()));
        assert_eq!(hub.requests(), 0);
    }
}

#[test]
fn a_bad_download_is_never_kept_and_the_next_try_works() {
    for (file, with_digests) in FILES.into_iter().flat_map(|file| [(file, true), (file, false)]) {
        let hub = Hub::start();
        let base = base(COMMIT, with_digests);
        let whole = content(file);
        for (status, body, cause) in [
            (200, &b"<!DOCTYPE html><p>Sign in"[..], "web page"),
            (200, &whole[..whole.len() / 2], "cut short"),
            (403, b"Forbidden", "cannot download"),
        ] {
            hub.faults.lock().unwrap().push_back((file, status, body.into()));
            let message = hub.fetch(&base).unwrap_err().to_string();
            assert!(
                [file, cause, "try again"].iter().all(|part| message.contains(part)),
                "{message}"
            );
            assert!(!holds(hub.cache.path(), body));
        }
        hub.fetch(&base).unwrap();
    }
}

#[test]
fn a_file_damaged_in_the_cache_is_noticed_and_replaced() {
    let mut hub = Hub::start();
    let base = base(COMMIT, true);
    hub.fetch(&base).unwrap();
    let mut weights = content(FILES[2]);
    *weights.last_mut().unwrap() ^= 1;
    std::fs::write(hub.snapshot().join(FILES[2]), &weights).unwrap();
    assert!(matches!(inspect_base(&base, &hub.settings), Ok(BaseState::Damaged(_))));

    hub.requests();
    hub.settings.offline = true;
    let message = hub.fetch(&base).unwrap_err().to_string();
    assert!(message.contains("SHA-256") && message.contains("offline"), "{message}");
    assert_eq!(hub.requests(), 0);

    hub.settings.offline = false;
    hub.fetch(&base).unwrap();
    assert!(!holds(hub.cache.path(), &weights));
}

#[test]
fn a_folder_stands_in_for_the_hub() {
    let mut hub = Hub::start();
    let folder = tempfile::tempdir().unwrap();
    let by_id = BaseModel { id: folder.path().to_str().unwrap().into(), ..base("", false) };
    let message = hub.fetch(&by_id).unwrap_err().to_string();
    assert!(message.contains("config.json is missing"), "{message}");
    for file in FILES {
        std::fs::write(folder.path().join(file), content(file)).unwrap();
    }
    hub.fetch(&by_id).unwrap();

    hub.settings.base_model = Some(folder.path().into());
    hub.fetch(&base(COMMIT, true)).unwrap();
    std::fs::write(folder.path().join(FILES[0]), "{}").unwrap();
    let message = hub.fetch(&base(COMMIT, true)).unwrap_err().to_string();
    assert!(message.contains("another model"), "{message}");
    assert_eq!(hub.requests(), 0);
}

#[test]
fn a_name_cannot_leave_the_cache() {
    let hub = Hub::start();
    for revision in ["../../x", "/x", ""] {
        assert!(hub.fetch(&base(revision, false)).unwrap_err().to_string().contains("revision"));
    }
    assert_eq!(hub.requests(), 0);
}

#[test]
fn a_sharded_model_is_fetched_by_its_index_which_cannot_lead_elsewhere() {
    let hub = Hub::start();
    let base = BaseModel { id: "acme/sharded".into(), ..base(COMMIT, false) };
    let fetch = || fetch_base(&base, &hub.settings, Progress::Silent);
    assert_eq!(
        Vec::from_iter(fetch().unwrap().weights.into_keys()),
        ["1.safetensors", "2.safetensors"]
    );
    hub.requests();
    assert_eq!((fetch().unwrap().weights.len(), hub.requests()), (2, 0));
    let Ok(BaseState::Ready(folder)) = inspect_base(&base, &hub.settings) else {
        panic!("not ready")
    };

    std::fs::write(folder.join(INDEX), r#"{"weight_map": {"a": "../1.safetensors"}}"#).unwrap();
    assert!(fetch().unwrap_err().to_string().contains("no file beside it"));
}
