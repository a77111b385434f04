//! The committee file and the parties' TLS identities.

use crate::{
    input::{
        Text, USUAL_MIB,
        json::VERSION,
        problem::{At, Problem, ScenarioError},
    },
    uc::{ByParty, Committee, PartyId},
};
use rcgen::{CertificateParams, DnType, KeyPair};
use serde::{Deserialize, Serialize};
use std::{fs, io::Write, path::Path};
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};

pub const FILE_NAME: &str = "committee.json";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RosterFile {
    version: u64,
    threshold: u64,
    /// Party 1 first.
    parties: Vec<MemberFile>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MemberFile {
    address: String,
    certificate: String,
}

#[derive(Clone)]
pub struct Member {
    pub host: String,
    pub port: u16,
    pub certificate: CertificateDer<'static>,
}

/// Who is in the committee, where, and with which certificate.
pub struct Roster {
    pub committee: Committee,
    pub members: ByParty<Member>,
}

/// A party's certificate and key.
pub struct Identity {
    pub me: PartyId,
    pub certificate: CertificateDer<'static>,
    pub key: PrivateKeyDer<'static>,
}

/// The name in a party's certificate.
pub fn tls_name(party: PartyId) -> String {
    format!("party-{}.tbbs.invalid", party.number())
}

pub fn identity_file(party: PartyId) -> String {
    format!("party-{}.pem", party.number())
}

/// A new certificate and its key, in PEM.
pub fn self_signed(name: &str) -> Result<(String, String), rcgen::Error> {
    let key = KeyPair::generate()?;
    let mut params = CertificateParams::new([name.to_owned()])?;
    params.distinguished_name.push(DnType::CommonName, name);
    Ok((params.self_signed(&key)?.pem(), key.serialize_pem()))
}

pub fn split_address(address: &str) -> Result<(String, u16), String> {
    let parts = address
        .rsplit_once(':')
        .and_then(|(host, port)| Some((host.trim_matches(['[', ']']), port.parse().ok()?)));
    let valid = |(host, port): &(&str, u16)| {
        *port != 0 && !host.is_empty() && !host.contains(char::is_whitespace)
    };
    parts
        .filter(valid)
        .map(|(host, port)| (host.into(), port))
        .ok_or_else(|| format!("`{address}` is not host:port"))
}

impl Roster {
    /// Writes the committee file and one identity for each address. Overwrites nothing.
    pub fn create(folder: &Path, committee: Committee, addresses: &[String]) -> Result<(), String> {
        let mut files = Vec::new();
        let mut parties = Vec::new();
        for (party, address) in committee.all().iter().zip(addresses) {
            split_address(address)?;
            if parties
                .iter()
                .any(|member: &MemberFile| member.address == *address)
            {
                return Err(format!("two parties have the address {address}"));
            }
            let (certificate, key) = self_signed(&tls_name(party))
                .map_err(|error| format!("cannot make a certificate: {error}"))?;
            files.push((
                folder.join(identity_file(party)),
                format!("{certificate}{key}"),
                0o600,
            ));
            parties.push(MemberFile {
                address: address.clone(),
                certificate,
            });
        }
        let roster = RosterFile {
            version: VERSION,
            threshold: committee.threshold() as u64,
            parties,
        };
        files.push((
            folder.join(FILE_NAME),
            serde_json::to_string_pretty(&roster).map_err(|error| error.to_string())? + "\n",
            0o644,
        ));
        if let Some((path, ..)) = files.iter().find(|(path, ..)| path.exists()) {
            return Err(format!("{} exists; choose another folder", path.display()));
        }
        fs::create_dir_all(folder)
            .map_err(|error| format!("cannot make {}: {error}", folder.display()))?;
        for (path, text, _mode) in files {
            let mut options = fs::File::options();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, _mode);
            let written = options
                .write(true)
                .create_new(true)
                .open(&path)
                .and_then(|mut file| file.write_all(text.as_bytes()));
            written.map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        }
        Ok(())
    }

    /// Writes a copy of the committee file in `folder` to `path`, with other addresses.
    pub fn readdress(folder: &Path, addresses: Vec<String>, path: &Path) -> std::io::Result<()> {
        let mut file: RosterFile = serde_json::from_slice(&fs::read(folder.join(FILE_NAME))?)?;
        for (member, address) in file.parties.iter_mut().zip(addresses) {
            member.address = address;
        }
        fs::write(path, serde_json::to_vec(&file)?)
    }

    pub fn read(path: &Path) -> Result<Self, ScenarioError> {
        let text = Text::read(path, USUAL_MIB)?;
        Self::from_file(text.parse()?).map_err(|problem| text.locate(problem))
    }

    fn from_file(file: RosterFile) -> Result<Self, Problem> {
        let committee = Committee::new(file.parties.len() as u64, file.threshold)
            .map_err(|error| At::root(error.key()).problem(error))?;
        let mut members = ByParty::<Member>::new();
        for (party, member) in committee.all().iter().zip(file.parties) {
            let at = |key| At::root("parties").then(party.index()).then(key);
            let (host, port) = split_address(&member.address).map_err(|cause| {
                at("address").problem(format_args!("{party}'s address {cause}"))
            })?;
            let certificate = CertificateDer::from_pem_slice(member.certificate.as_bytes())
                .map_err(|error| {
                    at("certificate")
                        .problem(format_args!("{party}'s certificate is unreadable: {error}"))
                })?;
            at("certificate").require(
                members
                    .values()
                    .all(|other| other.certificate != certificate),
                format_args!("{party} has another party's certificate"),
            )?;
            members.insert(
                party,
                Member {
                    host,
                    port,
                    certificate,
                },
            );
        }
        Ok(Self { committee, members })
    }

    /// The member that has exactly this certificate.
    pub fn owner(&self, certificate: &CertificateDer<'_>) -> Option<PartyId> {
        self.members
            .iter()
            .find(|(_, member)| member.certificate == *certificate)
            .map(|(&party, _)| party)
    }

    pub fn identity(&self, path: &Path) -> Result<Identity, String> {
        let unreadable = |error| format!("{}: not an identity file: {error}", path.display());
        let text = Text::read(path, USUAL_MIB).map_err(|error| error.to_string())?;
        let pem = text.content.as_bytes();
        let certificate = CertificateDer::from_pem_slice(pem).map_err(unreadable)?;
        let key = PrivateKeyDer::from_pem_slice(pem).map_err(unreadable)?;
        let me = self.owner(&certificate).ok_or_else(|| {
            format!(
                "{}: this identity is not in the committee file",
                path.display()
            )
        })?;
        Ok(Identity {
            me,
            certificate,
            key,
        })
    }
}
