//! Flags that several subcommands share.

use super::{
    black_box::{BlackBoxFlags, outside_program},
    output::words,
    status::{Stop, tell, usage},
    units::seconds,
};
use crate::bench::record::Provenance;
use crate::{
    crypto::{
        bbs::Scheme,
        pcg::{PcgParams, Preset},
    },
    input::{is_rhai, stem},
    protocols::{
        interfaces::Primitive,
        seedgen::{Backend, MpcProtocol, OtProtocol},
    },
    runtime::program::{Feature, Installation, Outside},
    sim::terms::{Label, Object, members},
    statements::bbs::terms::{Engine, Model},
};
use serde::Serialize;
use serde_json::Value;
use std::{
    path::PathBuf,
    sync::{LazyLock, Once},
    time::Duration,
};

pub fn backend(
    engine: Engine,
    protocol: Option<MpcProtocol>,
    ot: Option<OtProtocol>,
) -> Result<Backend, Stop> {
    match (engine, protocol) {
        (Engine::Ideal, _) => Err(usage(
            "the `ideal` engine is a trusted party and sends nothing to measure; use `native` or \
             `mp-spdz`",
        )),
        (Engine::Hybrid, _) => Err(usage(
            "the `hybrid` engine has trusted parties for OT and the key check; use `native` or `mp-spdz`",
        )),
        (Engine::Native, Some(_)) => Err(usage("--protocol needs --engine mp-spdz")),
        (Engine::Native, None) => Ok(Backend::Native(ot.unwrap_or_default())),
        (Engine::MpSpdz, _) if ot.is_some() => Err(usage("--ot needs --engine native")),
        (Engine::MpSpdz, protocol) => Ok(Backend::MpSpdz(protocol.unwrap_or_default())),
    }
}

#[derive(clap::Args, Serialize)]
pub struct OverrideFlags {
    /// Replace each scenario's statement with the one in this script
    #[arg(long, value_name = "FILE.rhai", conflicts_with = "black_box", value_parser = script)]
    pub statement: Option<String>,
    /// Replace each scenario's seed
    #[arg(long)]
    seed: Option<u64>,
    /// Compare this many independent runs of each world
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=100_000))]
    samples: Option<u64>,
    /// Replace the engine
    #[arg(long, conflicts_with = "black_box")]
    engine: Option<Engine>,
    /// Replace the MP-SPDZ protocol
    #[arg(long)]
    protocol: Option<MpcProtocol>,
    /// Replace the native engine's OT
    #[arg(long, conflicts_with = "black_box")]
    ot: Option<OtProtocol>,
    /// Replace the model
    #[arg(long, conflicts_with = "black_box")]
    model: Option<Model>,
    /// Replace the scheme
    #[arg(long)]
    pub scheme: Option<Scheme>,
    /// Replace the source of presignatures
    #[arg(long)]
    preprocessing: Option<Primitive>,
    /// Plant a flaw from `tbbs flaws` in the real world
    #[arg(long, conflicts_with = "black_box")]
    flaw: Option<String>,
}

pub fn script(path: &str) -> Result<String, &'static str> {
    is_rhai(path)
        .then(|| path.into())
        .ok_or("this must be a script, whose name ends in .rhai")
}

impl OverrideFlags {
    /// The flags as they would be typed.
    pub fn words(&self) -> Vec<String> {
        let typed = |(key, value): (String, Value)| {
            [
                format!("--{key}"),
                value.as_str().map_or(value.to_string(), String::from),
            ]
        };
        given(self).into_iter().flat_map(typed).collect()
    }
}

/// The flags that are given, as the keys of a scenario that they replace.
pub fn given(flags: &impl Serialize) -> Object {
    let mut given = members(flags);
    given.retain(|_, value| !value.is_null());
    given
}

#[derive(clap::Args)]
pub struct ProgramFlags {
    /// The folder of an MP-SPDZ installation [default: $MP_SPDZ_HOME]
    #[arg(long, value_name = "DIR")]
    mp_spdz: Option<PathBuf>,
    /// Seconds to wait for each answer [default: 10 from a signer, 60 from a peer, 600 with MP-SPDZ]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// More options for MP-SPDZ's virtual machines, such as '-o softspoken=4 -b 20000'
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true, value_parser = split)]
    mp_spdz_options: Option<Words>,
}

#[derive(Clone)]
struct Words(Vec<String>);

fn split(line: &str) -> Result<Words, shell_words::ParseError> {
    shell_words::split(line).map(Words)
}

impl ProgramFlags {
    pub fn installation(&self) -> Installation {
        let default = Installation::default();
        Installation {
            home: self.mp_spdz.clone().or(default.home),
            timeout: self.timeout.unwrap_or(default.timeout),
            options: self
                .mp_spdz_options
                .clone()
                .map_or(default.options, |words| words.0),
        }
    }

    pub fn words(&self) -> Vec<String> {
        let home = self.mp_spdz.as_ref().map(|home| home.display().to_string());
        words([
            ("--mp-spdz", home),
            (
                "--mp-spdz-options",
                self.mp_spdz_options
                    .as_ref()
                    .map(|words| shell_words::join(&words.0)),
            ),
            (
                "--timeout",
                self.timeout
                    .map(|timeout| timeout.as_secs_f64().to_string()),
            ),
        ])
    }
}

#[derive(clap::Args)]
pub struct OutsideFlags {
    /// Run this program as each honest signer of the real world; split at spaces and quotes, with no shell
    #[arg(long, value_name = "COMMAND", conflicts_with = "black_box")]
    signer: Option<String>,
    #[command(flatten)]
    pub black_box_flags: BlackBoxFlags,
    /// Which failures give exit status 1
    #[arg(long, value_name = "LABEL", default_value = "any")]
    fail_on: Gate,
    #[command(flatten)]
    programs: ProgramFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Gate {
    Any,
    Security,
}

impl OutsideFlags {
    /// A signer is taken to know the `scheme` that the user asks for.
    pub fn outside(&self, scheme: Option<Scheme>) -> Result<Outside, Stop> {
        let signer = outside_program("--signer", &self.signer, self.programs.timeout)?;
        if let (Some(signer), Some(Scheme::IetfShake)) = (&signer, scheme) {
            signer.has(Feature::IetfShake, || true);
        }
        Ok(Outside {
            signer,
            mp_spdz: self.programs.installation(),
            ..self.black_box_flags.outside(self.programs.timeout)?
        })
    }

    /// The lowest label that fails the command.
    pub fn gate(&self) -> Label {
        match self.fail_on {
            Gate::Any => Label::Policy,
            Gate::Security => Label::Security,
        }
    }

    pub fn words(&self) -> Vec<String> {
        let own = words([("--signer", self.signer.clone())]);
        [own, self.black_box_flags.words(), self.programs.words()].concat()
    }
}

#[derive(Clone, Copy, clap::Args)]
pub struct PcgFlags {
    /// The kind of signature
    #[arg(long, default_value = "bbs+")]
    pub scheme: Scheme,
    #[command(flatten)]
    pub noise: NoiseFlags,
}

#[derive(Clone, Copy, clap::Args)]
pub struct NoiseFlags {
    /// The PCG's parameters [default: regular]
    #[arg(long)]
    pub preset: Option<Preset>,
    /// Replace the preset's c
    #[arg(long)]
    pub c: Option<u64>,
    /// Replace the preset's τ
    #[arg(long)]
    pub tau: Option<u64>,
}

impl NoiseFlags {
    pub fn params(&self, default: Preset, slots: u64) -> Result<PcgParams, Stop> {
        let params = PcgParams::new(self.preset.unwrap_or(default), slots, self.c, self.tau)
            .map_err(usage)?;
        // A sweep asks for the same c and τ many times.
        static WARNING: Once = Once::new();
        if params.is_weak() {
            WARNING.call_once(|| {
                let bits = params.security_bits();
                tell(&format!(
                    "warning: c = {} and τ = {} give an estimated {bits} bits of security",
                    params.c(),
                    params.tau()
                ));
            });
        }
        Ok(params)
    }
}

/// The command that a user types. A crate with statements of its own has another name than `tbbs`.
pub fn program() -> &'static str {
    static NAME: LazyLock<String> = LazyLock::new(|| {
        std::env::args_os()
            .next()
            .unwrap_or_default()
            .to_string_lossy()
            .into()
    });
    if stem(&NAME).starts_with("tbbs") {
        "tbbs"
    } else {
        &NAME
    }
}

pub fn provenance() -> Provenance {
    let arguments = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned());
    Provenance::here(shell_words::join(
        [program().into()].into_iter().chain(arguments),
    ))
}
