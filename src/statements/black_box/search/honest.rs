//! Scenarios in which nobody tampers. Some faults need only an unusual request, or a rare value.

use crate::{
    sim::search::Dice,
    statements::black_box::{
        program::{Extra, Profile},
        scenario::file::{BlackBoxFile, BlackBoxRequest, BlackBoxStep},
        verifier::Algorithm,
    },
};
use itertools::Itertools;
use serde_json::{Value, json};

/// One value in 256 starts with a zero byte, and a run has about ten of them for each request.
const SEEDS: u64 = 16;
const MANY_REQUESTS: usize = 32;

/// Writes scenarios for one program and committee.
#[derive(Clone)]
pub struct Writer {
    /// It has no steps, and nobody is corrupt.
    pub blank: BlackBoxFile,
    pub profile: Profile,
}

pub fn refresh() -> BlackBoxStep {
    BlackBoxStep::Refresh(BlackBoxRequest::default())
}

pub fn request(ssid: usize, signers: &[u64]) -> BlackBoxRequest {
    let signers = signers.iter().copied().map(Into::into).collect();
    BlackBoxRequest {
        ssid: Some(ssid as i128),
        signers: Some(signers),
        ..BlackBoxRequest::default()
    }
}

impl Writer {
    pub fn everyone(&self) -> Vec<u64> {
        (1..=self.blank.parties).collect()
    }

    pub fn sign(&self, ssid: usize, signers: &[u64], text: impl Into<Value>) -> BlackBoxStep {
        let second = (self.profile.algorithm() == Some(Algorithm::Bbs)).then(|| "1815".into());
        let message = [text.into()].into_iter().chain(second).collect();
        BlackBoxStep::Sign(BlackBoxRequest {
            message: Some(message),
            ..request(ssid, signers)
        })
    }

    /// With those of the steps that the program has a phase for.
    pub fn file(
        &self,
        name: &str,
        description: &str,
        steps: impl IntoIterator<Item = BlackBoxStep>,
    ) -> BlackBoxFile {
        let is_possible = |step: &BlackBoxStep| match step {
            BlackBoxStep::Refresh(_) => self.profile.has(Extra::Refresh),
            BlackBoxStep::Presign(_) => self.profile.has(Extra::Presign),
            _ => self.profile.algorithm().is_some(),
        };
        BlackBoxFile {
            name: Some(name.into()),
            description: (!description.is_empty()).then(|| description.into()),
            steps: steps.into_iter().filter(is_possible).collect(),
            ..self.blank.clone()
        }
    }

    /// Each with another message.
    fn requests(&self, sets: impl IntoIterator<Item = Vec<u64>>) -> Vec<BlackBoxStep> {
        sets.into_iter()
            .enumerate()
            .map(|(ssid, signers)| self.sign(ssid, &signers, format!("message {ssid}")))
            .collect()
    }

    pub fn suite(&self) -> Vec<BlackBoxFile> {
        let (everyone, threshold) = (self.everyone(), self.blank.threshold as usize);
        let sets = everyone
            .iter()
            .copied()
            .combinations(threshold)
            .take(MANY_REQUESTS)
            .collect_vec();
        let (first, second) = (&sets[0], &sets[1 % sets.len()]);
        let presign = |ssid, signers| BlackBoxStep::Presign(request(ssid, signers));
        let overlapping = |other: &Vec<u64>| {
            let mut steps = self.requests([first.clone(), other.clone(), first.clone()]);
            steps[0].request_mut().expect("it is one").wait = Some(false);
            steps
        };
        let odd_messages = [
            "",
            "00",
            &"00".repeat(32),
            &"ff".repeat(32),
            "0001",
            &"a5".repeat(1000),
        ]
        .map(|hex| json!({ "hex": hex }));

        let mut files = vec![
            self.file(
                "every-signer-set",
                "Each set of t parties signs.",
                self.requests(sets.clone()),
            ),
            self.file(
                "signers-in-reverse",
                "The signers are not listed in order.",
                self.requests([first.iter().rev().copied().collect()]),
            ),
            self.file(
                "overlapping-requests",
                "Two requests run at once. A party may decline one.",
                overlapping(first),
            ),
            self.file(
                "many-requests",
                "Some faults need a value that starts with a zero.",
                self.requests(sets.iter().cycle().take(MANY_REQUESTS).cloned()),
            ),
            self.file(
                "same-message-twice",
                "A nonce that comes from the message alone repeats.",
                [first, first, second]
                    .into_iter()
                    .enumerate()
                    .map(|(ssid, signers)| self.sign(ssid, signers, "Ada")),
            ),
            self.file(
                "odd-messages",
                "Messages that are empty, long, or all zeros or ones.",
                odd_messages
                    .into_iter()
                    .enumerate()
                    .map(|(ssid, message)| self.sign(ssid, first, message)),
            ),
        ];
        if everyone.len() > threshold {
            let larger = [everyone[..=threshold].to_vec(), everyone.clone()]
                .into_iter()
                .dedup();
            files.push(self.file(
                "more-than-t-signers",
                "The parties may decline, but must not fail.",
                self.requests(larger),
            ));
            files.push(self.file(
                "overlapping-sets",
                "Two signer sets sign at once. A party may decline one.",
                overlapping(second),
            ));
        }
        if self.profile.has(Extra::Presign) {
            let twice = [
                presign(0, first),
                self.sign(0, first, "Ada"),
                self.sign(0, first, "Augusta"),
            ];
            let crossed = [
                presign(0, first),
                presign(1, first),
                self.sign(1, first, "Ada"),
                self.sign(0, first, "Augusta"),
            ];
            files.push(self.file(
                "presignature-twice",
                "A presignature must not serve two messages.",
                twice,
            ));
            files.push(self.file(
                "presignatures-out-of-order",
                "The later presignature is used first.",
                crossed,
            ));
        }
        if self.profile.has(Extra::Refresh) {
            let steps = self.requests([first.clone(), second.clone(), first.clone()]);
            files.push(self.file(
                "refresh-twice",
                "The key still signs after each refresh.",
                Itertools::intersperse(steps.into_iter(), refresh()),
            ));
        }
        if self.profile.has(Extra::Restart) {
            let around_a_restart = |ssid| {
                let restarts = first.iter().copied().map(BlackBoxStep::Restart);
                [self.sign(0, first, "Ada")]
                    .into_iter()
                    .chain(restarts)
                    .chain([self.sign(ssid, first, "Augusta")])
            };
            files.push(self.file(
                "restart",
                "The key outlasts a restart.",
                around_a_restart(1),
            ));
            files.push(self.file(
                "restart-and-same-ssid",
                "A nonce that has been used stays used.",
                around_a_restart(0),
            ));
        }
        files.retain(|file| !file.steps.is_empty());
        let reseeded = |seed| BlackBoxFile {
            seed,
            ..self.file(
                &format!("honest-seed-{seed}"),
                "Some faults need a key that starts with a zero.",
                self.requests([sets[seed as usize % sets.len()].clone()]),
            )
        };
        files.into_iter().chain((1..=SEEDS).map(reseeded)).collect()
    }

    /// With a new seed, and a few requests of any kind. One with too few signers must not give a signature.
    pub fn random(&self, dice: &mut Dice) -> BlackBoxFile {
        let (everyone, threshold) = (self.everyone(), self.blank.threshold);
        let mut steps = Vec::new();
        for ssid in 0..1 + dice.below(8) as usize {
            steps.extend(dice.percent(15).then(refresh));
            let count = dice.weighted(&[
                (threshold, 16),
                (threshold + 1, 3),
                ((threshold - 1).max(1), 1),
            ]);
            let mut signers = dice.some_of(&everyone, count);
            let turns = dice.below(signers.len() as u64);
            signers.rotate_left(turns as usize);
            steps.push(self.sign(ssid, &signers, format!("message {}", dice.below(4))));
        }
        BlackBoxFile {
            seed: dice.below(1 << 32),
            ..self.file("honest", "", steps)
        }
    }
}
