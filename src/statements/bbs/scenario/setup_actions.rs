//! The rules for the entries of `setup`.

use super::{
    attacks::SetupAction,
    plan::Plan,
    references::recipients,
    setup_file::{SetupActionFile, SetupKind},
    tamper,
};
use crate::{
    crypto::codec::integer,
    input::problem::{At, Problem},
    protocols::interfaces::{End, Interface, Primitive},
    runtime::relay::Flip,
    sim::{file::MAX_ACTIONS, terms::name_of},
    statements::bbs::terms::{Engine, Layer},
};

/// Adds them to `plan`.
pub fn read(plan: &mut Plan, list: &At, files: &[SetupActionFile]) -> Result<(), Problem> {
    list.require(
        files.len() <= MAX_ACTIONS,
        format_args!("`setup` has at most {MAX_ACTIONS} actions"),
    )?;
    for (index, file) in files.iter().enumerate() {
        let at = list.then(index);
        let kind = name_of(&file.kind);
        let party = plan.parties().actor(&at, file.party)?;
        let (name, allowed) = match file.kind {
            SetupKind::Tamper => {
                let how = at.needs(&kind, "how", file.how)?;
                (name_of(&how), how.keys())
            }
            other => (kind.clone(), keys(other)),
        };
        at.only(&name, allowed, &file.given())?;

        if let Some(obstacle) = obstacle(plan, file.kind) {
            return Err(at.problem(format_args!("`{kind}` {obstacle}")));
        }
        for earlier in files[..index]
            .iter()
            .filter(|earlier| earlier.party == file.party)
        {
            at.require(
                ![earlier.kind, file.kind].contains(&SetupKind::Withhold),
                format_args!("`withhold` stands alone, but {party} has two actions"),
            )?;
            at.require(
                earlier.kind != file.kind || allowed.contains(&"to"),
                format_args!("{party} has `{kind}` twice"),
            )?;
        }

        let to = recipients(
            plan,
            &at,
            file.to.as_deref(),
            plan.honest().iter().take(1).collect(),
        )?;
        match file.kind {
            SetupKind::Tamper => {
                let tamper = tamper::read(plan, &at, file)?;
                plan.tampers.push(tamper);
                continue;
            }
            SetupKind::FlipWire => {
                let byte = at.needs(&kind, "index", file.index)?;
                let bit = file.bit.unwrap_or(0);
                at.then("bit")
                    .require(bit < 8, "`bit` must be from 0 to 7")?;
                plan.flips.extend(to.iter().map(|peer| {
                    (
                        End { me: party, peer },
                        Flip {
                            from: party.side_toward(peer),
                            byte,
                            bit: bit as u8,
                        },
                    )
                }));
                continue;
            }
            SetupKind::ChosenKeyShare | SetupKind::ChosenNoise => {
                at.needs(&kind, "value", file.value).map(drop)?
            }
            SetupKind::Guess => at.then("bit").require(
                at.needs(&kind, "bit", file.bit)? <= 1,
                "`bit` must be 0 or 1",
            )?,
            _ => {}
        }
        let pcg = plan.session.pcg;
        plan.setup.push(SetupAction {
            party,
            kind: file.kind,
            to,
            value: integer(file.value.unwrap_or(0)),
            term: at.then("term").count(file.term.unwrap_or(1), pcg.terms())? - 1,
            level: at
                .then("level")
                .count(file.level.unwrap_or(1), pcg.depth())?
                - 1,
            bit: file.bit == Some(1),
        });
    }
    Ok(())
}

fn keys(kind: SetupKind) -> &'static [&'static str] {
    use SetupKind::*;
    match kind {
        ChosenKeyShare | ChosenNoise => &["value"],
        BadShare | SplitCommitment | DifferentNoise => &["to"],
        WrongPayload | ShiftedPayload => &["to", "term"],
        WrongTreeSum => &["to", "term", "level"],
        Guess => &["to", "term", "level", "bit"],
        FlipWire => &["to", "index", "bit"],
        _ => &[],
    }
}

/// Why the action has nothing to act on here, to follow its name.
fn obstacle(plan: &Plan, kind: SetupKind) -> Option<&'static str> {
    let in_the_dkg = kind.tampers_with() == Some(Interface::KeyGen);
    Some(match (kind, plan.statement, plan.engine) {
        (SetupKind::Withhold, ..) => return None,
        (SetupKind::FlipWire, _, engine) if engine != Engine::MpSpdz => {
            "needs the engine `mp-spdz`"
        }
        (SetupKind::Guess, ..) if plan.session.preprocessing == Primitive::Pcf => {
            "is a guess at the PCG's noise, and the PCF has none such"
        }
        _ if plan.lineage.key_from.is_some()
            && (in_the_dkg || kind == SetupKind::ChosenKeyShare) =>
        {
            "cannot apply: the session keeps an earlier one's key"
        }
        (_, Layer::Signing, _) => "cannot apply: the `signing` statement has no F_KG or F_Setup",
        (_, _, Engine::Ideal) if kind.needs_a_protocol() => {
            "needs an engine whose parties run a protocol, such as `native` or `hybrid`"
        }
        (_, _, Engine::Ideal) | (SetupKind::Tamper, ..) => return None,
        (SetupKind::ChosenKeyShare, ..) => {
            "needs the `ideal` engine: the key generation protocol lets nobody pick a share"
        }
        (_, Layer::Keygen, _) if !in_the_dkg => {
            "cannot apply: the `keygen` statement makes no seeds"
        }
        (_, Layer::Seedgen, _) if in_the_dkg => "cannot apply: the `seedgen` statement has no DKG",
        _ => return None,
    })
}
