//! Reads the certificates, keys and revocation lists that the settings name, or libpq's defaults.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, CertificateRevocationListDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;

use crate::postgres::server::failure::Failure;
use crate::postgres::server::password::permissions;
use crate::postgres::server::settings::{Settings, title, user_file};

/// What a server's certificate is checked against.
pub(super) struct Trust {
    pub roots: Vec<CertificateDer<'static>>,
    pub revocations: Vec<CertificateRevocationListDer<'static>>,
}

/// There is none without a root file. Unlike libpq, this passes over no file that was named.
pub(super) fn trust(settings: &Settings) -> Result<Option<Trust>, Failure> {
    let roots = match path(settings, "sslrootcert", "root.crt") {
        Some(path) if path == Path::new("system") => rustls_native_certs::load_native_certs().certs,
        Some(path) => read_pem(&path, "sslrootcert")?,
        None => {
            let Some(name) =
                ["sslcrl", "sslcrldir"].into_iter().find(|it| settings.get(it).is_some())
            else {
                return Ok(None);
            };
            let reason = format!("{} cannot be checked without a root certificate", title(name));
            return Err(Failure::Setting(reason, "add sslrootcert=FILE".into()));
        }
    };
    let folder = settings.get("sslcrldir").map(Path::new);
    let file = path(settings, "sslcrl", "root.crl");
    let file = file.filter(|_| folder.is_none() || settings.get("sslcrl").is_some());
    let mut revocations = file.map_or(Ok(Vec::new()), |file| read_pem(&file, "sslcrl"))?;
    if let Some(folder) = folder {
        let failed = |reason: &dyn Display| unreadable(folder, "sslcrldir", reason);
        for entry in fs::read_dir(folder).map_err(|error| failed(&error))? {
            let file = entry.map_err(|error| failed(&error))?.path();
            if is_hashed_list(&file) {
                revocations.extend(read_pem(&file, "sslcrldir")?);
            }
        }
        if revocations.is_empty() {
            return Err(failed(&"it has no list that openssl rehash has named"));
        }
    }
    Ok(Some(Trust { roots, revocations }))
}

/// The client's certificate with its key. As in libpq, a missing certificate is none.
pub(super) fn identity(
    settings: &Settings,
    provider: &CryptoProvider,
) -> Result<Option<CertifiedKey>, Failure> {
    let is_sent = |file: &PathBuf| settings.choice("sslcertmode") != "disable" && file.exists();
    let Some(file) = path(settings, "sslcert", "postgresql.crt").filter(is_sent) else {
        return Ok(None);
    };
    let chain = read_pem(&file, "sslcert")?;
    let file =
        path(settings, "sslkey", "postgresql.key").unwrap_or_else(|| default("postgresql.key"));
    let failed = |reason: &dyn Display| unreadable(&file, "sslkey", reason);
    let metadata = fs::metadata(&file).map_err(|error| failed(&error))?;
    // Root may share its key with a group.
    #[cfg(unix)]
    let shared = if std::os::unix::fs::MetadataExt::uid(&metadata) == 0 { 0o037 } else { 0o077 };
    #[cfg(not(unix))]
    let shared = 0;
    if permissions(&metadata) & shared != 0 {
        return Err(failed(&"others may use it, so chmod 600 it"));
    }
    let bytes = fs::read(&file).map_err(|error| failed(&error))?;
    let key = PrivateKeyDer::from_pem_slice(&bytes).ok().or_else(|| bytes.try_into().ok());
    let key = key.and_then(|key| provider.key_provider.load_private_key(key).ok());
    let key = key.ok_or_else(|| {
        failed(&"it holds no key, or an encrypted one, which Namebound cannot use")
    })?;
    Ok(Some(CertifiedKey::new(chain, key)))
}

/// The file that a parameter names, or else the default one if that exists.
fn path(settings: &Settings, name: &str, default_name: &str) -> Option<PathBuf> {
    let named = settings.get(name).map(PathBuf::from);
    named.or_else(|| Some(default(default_name)).filter(|path| path.exists()))
}

fn default(name: &str) -> PathBuf {
    user_file(&format!(".postgresql/{name}"), name).unwrap_or_default()
}

/// `openssl rehash` calls a revocation list `1a2b3c4d.r0`.
fn is_hashed_list(file: &Path) -> bool {
    let number = file.extension().and_then(|extension| extension.to_str()?.strip_prefix('r'));
    number.is_some_and(|number| number.parse::<u32>().is_ok())
}

fn read_pem<T: PemObject>(file: &Path, name: &str) -> Result<Vec<T>, Failure> {
    match T::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(items) if !items.is_empty() => Ok(items),
        Err(pem::Error::Io(error)) => Err(unreadable(file, name, &error)),
        _ => Err(unreadable(file, name, &"it holds nothing of that kind in PEM")),
    }
}

fn unreadable(file: &Path, name: &str, reason: &dyn Display) -> Failure {
    let reason = format!("{} cannot be read: {reason}", file.display());
    Failure::Setting(reason, format!("check {}", title(name)))
}
