//! `tbbs::triples::generate`, over a channel that the test can read and change.

use crate::reader::{Held, check};
use std::{collections::HashSet, io, sync::mpsc::channel, thread};
use tbbs::{
    PartyId, Preset,
    triples::{Batch, Config, Error, generate},
};

fn toy() -> Config {
    let mut config = Config::new(8);
    (config.preset, config.masks, config.bits, config.inverses) = (Preset::Toy, 8, 2, 1);
    config
}

/// A party's result, and what it has sent.
type Ending = (Result<Batch, Error>, Vec<Vec<u8>>);

/// `edit` gets each round's number and the message that P1 receives in it.
fn run(parties: [(u8, Config); 2], edit: impl Fn(usize, &mut Vec<u8>) + Sync) -> [Ending; 2] {
    let ((to_2, from_1), (to_1, from_2)) = (channel(), channel());
    let [first, second] = parties;
    thread::scope(|scope| {
        let running =
            [(first, to_2, from_2), (second, to_1, from_1)].map(|((me, config), outbox, inbox)| {
                let edit = &edit;
                scope.spawn(move || {
                    let mut sent = Vec::new();
                    let result = generate(&config, PartyId::new(me).unwrap(), |message| {
                        sent.push(message.clone());
                        outbox.send(message).map_err(io::Error::other)?;
                        let mut answer = inbox.recv().map_err(io::Error::other)?;
                        if me == 1 {
                            edit(sent.len() - 1, &mut answer);
                        }
                        Ok(answer)
                    });
                    (result, sent)
                })
            });
        running.map(|party| party.join().unwrap())
    })
}

fn honest() -> [Ending; 2] {
    run([(1, toy()), (2, toy())], |_, _| ())
}

#[test]
fn both_parties_get_what_they_asked_for() {
    let held = honest().map(|(batch, _)| Held::from_batch(&batch.unwrap()));
    assert_eq!(check(&held), [5, 8, 2, 1]);
}

/// The two outer products and the two zero tests run the same code, and must not share its draws.
#[test]
fn no_random_value_is_sent_twice() {
    let [(_, sent), _] = honest();
    let mut seen = HashSet::new();
    // The greeting has runs of zeros.
    for (round, message) in sent.iter().enumerate().skip(1) {
        assert!(
            message.windows(16).all(|window| seen.insert(window)),
            "round {round}"
        );
    }
}

/// In every round in turn. Some changes go unnoticed, such as one to a pad that P1 has not chosen.
#[test]
#[ignore = "slow"]
fn a_changed_bit_ends_the_run_or_leaves_every_record_right() {
    let [(_, sent), _] = honest();
    let (mut stopped, mut passed) = (0, 0);
    for (target, thirds) in
        (0..sent.len()).flat_map(|round| (0..4).map(move |thirds| (round, thirds)))
    {
        let flip = |round, message: &mut Vec<u8>| {
            if round == target {
                let place = (message.len() - 1) * thirds / 3;
                message[place] ^= 1;
            }
        };
        match run([(1, toy()), (2, toy())], flip).map(|(result, _)| result) {
            [Ok(one), Ok(two)] => {
                check(&[one, two].map(|batch| Held::from_batch(&batch)));
                passed += 1;
            }
            [Err(_), _] => stopped += 1,
            [Ok(_), Err(error)] => panic!("round {target}: only the sender has failed: {error}"),
        }
    }
    assert!(
        stopped > 2 * passed,
        "{stopped} stopped, and {passed} passed"
    );
}

#[test]
fn a_failure_names_its_cause() {
    let failure = |parties, edit: fn(usize, &mut Vec<u8>)| {
        let [(result, _), _] = run(parties, edit);
        result.unwrap_err()
    };
    let mut other = toy();
    other.bits = 3;
    for (parties, cause) in [
        (
            [(1, toy()), (2, other)],
            "P2's number of bits is 3, and P1's is 2",
        ),
        ([(1, toy()), (1, toy())], "does not run as P2"),
        ([(3, toy()), (2, toy())], "not by P3"),
        ([(1, Config::new(1000)), (2, toy())], "power of two"),
    ] {
        let error = failure(parties, |_, _| ());
        assert!(
            matches!(&error, Error::Refused(text) if text.contains(cause)),
            "{error}"
        );
    }
    let cut_short = failure([(1, toy()), (2, toy())], |round, message| {
        message.truncate(if round == 6 { 1 } else { usize::MAX })
    });
    assert!(
        matches!(&cut_short, Error::Aborted(text) if text.contains("P2 sent a malformed message")),
        "{cut_short}"
    );
}
