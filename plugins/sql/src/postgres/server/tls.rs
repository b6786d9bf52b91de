//! libpq's `sslmode` and `sslrootcert`, on rustls.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use postgres::config::SslMode;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms, aws_lc_rs};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
};
use tokio_postgres_rustls::MakeRustlsConnect;

#[derive(Clone)]
pub(super) struct Tls {
    /// How to connect, and how to try again if that is refused.
    pub attempts: (SslMode, Option<SslMode>),
    config: ClientConfig,
}

impl Tls {
    pub fn new(mode: Option<&str>, root_file: Option<&str>) -> Result<Self, String> {
        let is_system = root_file == Some("system");
        let mode = mode.unwrap_or(if is_system { "verify-full" } else { "prefer" });
        let attempts = match mode {
            "disable" => (SslMode::Disable, None),
            "allow" => (SslMode::Disable, Some(SslMode::Require)),
            "prefer" => (SslMode::Prefer, Some(SslMode::Disable)),
            "require" | "verify-ca" | "verify-full" => (SslMode::Require, None),
            _ => {
                let known = "disable, allow, prefer, require, verify-ca or verify-full";
                return Err(format!("has an unknown sslmode; give {known}"));
            }
        };
        // Anyone can get a certificate from a public authority, so only its name proves anything.
        if is_system && mode != "verify-full" {
            return Err("has sslrootcert=system, which needs sslmode=verify-full".into());
        }
        let roots = match root_file.map(PathBuf::from).or_else(default_root_file) {
            _ if mode == "disable" => None,
            _ if is_system => Some(rustls_native_certs::load_native_certs().certs),
            Some(path) => Some(read_roots(&path)?),
            None if mode.starts_with("verify") => {
                return Err(format!(
                    "has sslmode={mode} and no root certificate; \
                     add sslrootcert=FILE, or sslrootcert=system"
                ));
            }
            None => None,
        };
        let config = client_config(roots, mode == "verify-full");
        Ok(Self { attempts, config: config.map_err(|error| format!("cannot use TLS: {error}"))? })
    }

    pub fn connector(&self) -> MakeRustlsConnect {
        MakeRustlsConnect::new(self.config.clone())
    }
}

fn default_root_file() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(".postgresql/root.crt")).filter(|path| path.exists())
}

fn read_roots(path: &Path) -> Result<Vec<CertificateDer<'static>>, String> {
    let read = CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let reason = match read {
        Ok(roots) if !roots.is_empty() => return Ok(roots),
        Err(rustls::pki_types::pem::Error::Io(error)) => error.to_string(),
        _ => "it holds no PEM certificate".into(),
    };
    Err(format!("has an sslrootcert that cannot be read ({reason}); check that file"))
}

fn client_config(
    roots: Option<Vec<CertificateDer<'static>>>,
    checks_name: bool,
) -> Result<ClientConfig, Error> {
    let provider = aws_lc_rs::default_provider();
    let algorithms = provider.signature_verification_algorithms;
    let mut config = ClientConfig::builder_with_provider(Arc::new(provider))
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(Verifier { roots, checks_name, algorithms }))
        .with_no_client_auth();
    config.alpn_protocols = vec![b"postgresql".into()];
    Ok(config)
}

/// Checks as much as the mode asks. The server always has to prove that it holds its key.
#[derive(Debug)]
struct Verifier {
    /// Without any, every certificate passes.
    roots: Option<Vec<CertificateDer<'static>>>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let Some(roots) = &self.roots else { return Ok(ServerCertVerified::assertion()) };
        let mut store = RootCertStore::empty();
        store.add_parsable_certificates(roots.iter().cloned());
        let parsed = ParsedCertificate::try_from(own)?;
        match verify_server_cert_signed_by_trust_anchor(
            &parsed,
            &store,
            chain,
            now,
            self.algorithms.all,
        ) {
            // A self-signed certificate that is given as the root is an authority's, which rustls
            // refuses from a server. It has checked the dates by then.
            Err(Error::InvalidCertificate(CertificateError::Other(_)))
                if roots.iter().any(|root| root[..] == own[..]) => {}
            outcome => outcome?,
        }
        if self.checks_name {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        own: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls12_signature(message, own, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        own: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls13_signature(message, own, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
