//! The ways in which a scenario of threshold BBS+ can be made smaller.

use crate::statements::bbs::{scenario::file::*, terms::Engine};

/// Files that are one change simpler, the largest changes first. Not all are valid.
pub fn simplifications(file: &ScenarioFile) -> Vec<ScenarioFile> {
    let mut all = Vec::new();
    let mut offer = |change: &dyn Fn(&mut ScenarioFile)| {
        let mut candidate = file.clone();
        change(&mut candidate);
        all.push(candidate);
    };
    (0..file.steps.len())
        .rev()
        .for_each(|step| offer(&|file| drop(file.steps.remove(step))));
    (0..file.setup.len()).for_each(|action| offer(&|file| drop(file.setup.remove(action))));
    for (index, session) in file.sessions.iter().enumerate() {
        offer(&|file| drop(file.sessions.remove(index)));
        (0..session.setup.len())
            .for_each(|action| offer(&|file| drop(file.sessions[index].setup.remove(action))));
    }
    offer(&|file| file.preprocessing = Default::default());
    for party in (1..=file.parties).rev() {
        [1, 0]
            .into_iter()
            .for_each(|fewer| offer(&|file| remove_party(file, party, fewer)));
        offer(&|file| make_honest(file, party));
    }
    for (index, step) in file.steps.iter().enumerate() {
        let StepFile::Sign(sign) = step else { continue };
        let mut change = |change: &dyn Fn(&mut SignFile)| {
            offer(&|file| {
                if let StepFile::Sign(sign) = &mut file.steps[index] {
                    change(sign);
                }
            });
        };
        for action in 0..sign.adversary.len() {
            change(&|sign| drop(sign.adversary.remove(action)));
            change(&|sign| sign.adversary[action].to = None);
        }
        change(&|sign| sign.crash.clear());
        change(&|sign| sign.blind = None);
        change(&|sign| sign.client = None);
        change(&|sign| sign.session = None);
        change(&|sign| sign.to = None);
        change(&|sign| sign.wait = None);
        change(&|sign| sign.label = None);
    }
    offer(&|file| {
        file.attributes = None;
        for step in &mut file.steps {
            if let StepFile::Sign(SignFile { message, .. })
            | StepFile::Verify(VerifyFile { message, .. }) = step
            {
                message.truncate(1);
            }
        }
    });
    for action in 0..file.setup.len() {
        offer(&|file| file.setup[action].to = None);
        offer(&|file| file.setup[action].bit = None);
    }
    offer(&|file| file.scheme = Default::default());
    // The protocols of setup already run at smaller parameters than the default.
    if file.engine == Engine::Ideal {
        offer(&|file| {
            file.pcg = PcgFile {
                slots: file.pcg.slots,
                ..PcgFile::default()
            }
        });
    }
    if file.secrecy != Some(true) {
        offer(&|file| file.seed = 0);
    }
    all
}

fn make_honest(file: &mut ScenarioFile, party: u64) {
    file.corrupt.retain(|&corrupt| corrupt != party);
    file.setup.retain(|action| action.party != party);
    for step in &mut file.steps {
        if let StepFile::Sign(sign) = step {
            sign.adversary.retain(|action| action.party != party);
        }
    }
}

/// Removes a party, renumbers those above it, and lowers the threshold by `fewer`.
fn remove_party(file: &mut ScenarioFile, party: u64, fewer: u64) {
    make_honest(file, party);
    (file.parties, file.threshold) = (file.parties - 1, file.threshold - fewer);
    let lower = |number: &mut u64| *number -= u64::from(*number > party);
    let renumber = |list: &mut Vec<u64>| {
        list.retain(|&number| number != party);
        list.iter_mut().for_each(lower);
    };
    let renumber_to = |to: &mut Option<Vec<u64>>| {
        to.iter_mut().for_each(renumber);
        to.take_if(|to| to.is_empty());
    };
    // A signer set stays as much larger or smaller than t as it was.
    let parties = i128::from(file.parties);
    let refit = |signers: &mut Vec<i128>| {
        let size = signers.len().saturating_sub(fewer as usize);
        signers.retain(|&number| number != party.into());
        signers
            .iter_mut()
            .for_each(|number| *number -= i128::from(*number > party.into()));
        let unused: Vec<i128> = (1..=parties)
            .filter(|number| !signers.contains(number))
            .collect();
        signers.extend(unused);
        signers.truncate(size);
        signers.sort_unstable();
    };

    renumber(&mut file.corrupt);
    for action in &mut file.setup {
        lower(&mut action.party);
        renumber_to(&mut action.to);
    }
    file.steps.retain(|step| *step != StepFile::Restart(party));
    for step in &mut file.steps {
        if let StepFile::Sign(SignFile { signers, to, .. })
        | StepFile::Tuple(TupleFile { signers, to, .. }) = step
        {
            refit(signers);
            renumber_to(to);
        }
        match step {
            StepFile::Restart(number) => lower(number),
            StepFile::Sign(sign) => {
                renumber(&mut sign.crash);
                sign.blind
                    .iter_mut()
                    .flat_map(|blind| &mut blind.client)
                    .for_each(|client| renumber_to(&mut client.to));
                for action in &mut sign.adversary {
                    lower(&mut action.party);
                    renumber_to(&mut action.to);
                }
            }
            _ => {}
        }
    }
}
