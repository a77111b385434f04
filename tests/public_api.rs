//! The released public API, item by item. A change that would break a user's program stops this
//! file from compiling.

#![allow(clippy::type_complexity, reason = "the types are what is pinned")]

use serde::{Serialize, de::DeserializeOwned};
use std::{
    error::Error,
    fmt::{Debug, Display},
    hash::Hash,
    ops::Add,
};
use tbbs::*;

/// Each function coerces to a pointer of the type beside it.
macro_rules! functions {
    ($($function:expr => $signature:ty;)*) => { $(const _: $signature = $function;)* };
}

/// Each type has the traits beside it.
macro_rules! traits {
    ($($type:ty: [$($bounds:tt)*];)*) => {$(
        const _: () = {
            const fn has<T: $($bounds)*>() {}
            has::<$type>()
        };
    )*};
}

functions! {
    triples::Config::new => fn(u64) -> triples::Config;
    triples::generate => fn(&triples::Config, PartyId, fn(Vec<u8>) -> std::io::Result<Vec<u8>>) -> Result<triples::Batch, triples::Error>;
    triples::Batch::key_share => fn(&triples::Batch) -> &Scalar;
    triples::Batch::triples => fn(&triples::Batch) -> &[[triples::Share; 3]];
    triples::Batch::masks => fn(&triples::Batch, PartyId) -> &[triples::Share];
    triples::Batch::bits => fn(&triples::Batch) -> &[triples::Share];
    triples::Batch::inverses => fn(&triples::Batch) -> &[[triples::Share; 2]];
    Scenario::from_json => fn(&str) -> Result<Scenario, ScenarioError>;
    Scenario::load => fn(String) -> Result<Scenario, ScenarioError>;
    Scenario::built_in => fn(&str) -> Option<Scenario>;
    Scenario::name => fn(&Scenario) -> &str;
    Scenario::to_json => fn(&Scenario) -> String;
    Scenario::run => fn(&Scenario) -> Result<Report, RunError>;
    Scenario::run_signer => fn(&Scenario, &OutsideProgram) -> Result<Report, RunError>;
    Scenario::run_black_box => fn(&Scenario, &OutsideProgram) -> Result<Report, RunError>;
    |name, arguments| OutsideProgram::new(name, arguments) => fn(&str, [&str; 1]) -> OutsideProgram;
    OutsideProgram::with_timeout => fn(OutsideProgram, std::time::Duration) -> OutsideProgram;
    Target::new => fn(&OutsideProgram, u64, u64) -> Target;
    Target::with_scheme => fn(Target, Scheme) -> Target;
    Target::suite => fn(&Target) -> Result<Vec<Scenario>, RunError>;
    Target::search => fn(&Target, u64, u64) -> Result<Vec<Scenario>, RunError>;
    SetupView::round => fn(&SetupView) -> u64;
    SetupView::parties => fn(&SetupView) -> PartySet;
    SetupView::threshold => fn(&SetupView) -> usize;
    SetupView::corrupt => fn(&SetupView) -> PartySet;
    |view| view.received().next_back() => fn(&SetupView) -> Option<&SetupMessage>;
    SetupView::key_share => fn(&SetupView, PartyId) -> Option<Scalar>;
    SetupView::random => fn(&SetupView, &str) -> Scalar;
    SetupMessage::from => fn(&SetupMessage) -> PartyId;
    SetupMessage::to => fn(&SetupMessage) -> PartyId;
    SetupMessage::tag => fn(&SetupMessage) -> String;
    SetupMessage::bytes => fn(&SetupMessage) -> &[u8];
    SetupMessage::bytes_mut => fn(&mut SetupMessage) -> &mut Vec<u8>;
    SetupMessage::field => for<'a> fn(&'a SetupMessage, &str) -> Option<&'a [u8]>;
    SetupMessage::field_mut => for<'a> fn(&'a mut SetupMessage, &str) -> Option<&'a mut [u8]>;
    Report::transcript => fn(&Report) -> Vec<Sent>;
    Report::key_outcome => fn(&Report, PartyId) -> Option<KeyOutcome>;
    Report::breaks_security => fn(&Report) -> bool;
    ScenarioError::line => fn(&ScenarioError) -> Option<usize>;

    Report::passed => fn(&Report) -> bool;
    Report::failures => fn(&Report) -> &[String];
    Report::violations => fn(&Report) -> Vec<Check>;
    Report::worlds_differ => fn(&Report) -> bool;
    Report::outcome => fn(&Report, usize, PartyId) -> Option<Outcome>;
    Report::outcome => fn(&Report, usize, Address) -> Option<Outcome>;
    Report::to_json => fn(&Report) -> String;
    Outcome::signature => fn(&Outcome) -> Option<Signature>;

    View::round => fn(&View) -> u64;
    View::parties => fn(&View) -> PartySet;
    View::threshold => fn(&View) -> usize;
    View::slots => fn(&View) -> usize;
    View::corrupt => fn(&View) -> PartySet;
    View::public_key => fn(&View) -> G2Projective;
    View::public_shares => fn(&View) -> &[G2Projective];
    View::generators => fn(&View) -> Vec<G1Projective>;
    View::key_share => fn(&View, PartyId) -> Option<Scalar>;
    View::requests => fn(&View) -> &[SeenRequest];
    View::received => fn(&View) -> &[Received];
    |view| view.outputs().next() => fn(&View) -> Option<(usize, Address, Outcome)>;
    View::random => fn(&View, &str) -> Scalar;
    View::base => fn(&View, &Message) -> G1Projective;
    View::verify => fn(&View, &Message, &Signature) -> bool;
    View::tuple => fn(&View, PartyId, u64, PartySet) -> Option<TupleValues>;
    View::share => fn(&View, PartyId, &SeenRequest) -> Option<ShareMessage>;
    View::signature => fn(&View, usize) -> Option<Signature>;
    Envelope::new => fn(PartyId, PartyId, Vec<u8>) -> Envelope;
    Envelope::delayed => fn(Envelope, u16) -> Envelope;
    Envelope::noted => fn(Envelope, &'static str) -> Envelope;

    PartyId::new => fn(u64) -> Option<PartyId>;
    PartyId::number => fn(PartyId) -> u8;
    PartySet::contains => fn(PartySet, PartyId) -> bool;
    PartySet::len => fn(PartySet) -> usize;
    PartySet::is_empty => fn(PartySet) -> bool;
    |set| set.iter().clone().next_back() => fn(PartySet) -> Option<PartyId>;
    PartySet::and => fn(PartySet, PartySet) -> PartySet;
    PartySet::minus => fn(PartySet, PartyId) -> PartySet;

    Message::scalars => fn(&Message) -> &[Scalar];
    Signature::to_bytes => fn(&Signature) -> Vec<u8>;
    Signature::from_bytes => fn(Scheme, &[u8]) -> Result<Signature, DecodeError>;
    Share::into_signature => fn(Share) -> Option<Signature>;
    ShareMessage::encode => fn(&ShareMessage) -> Vec<u8>;

    IssuerConfig::new => fn(u64, u64, usize) -> IssuerConfig;
    Issuer::generate => fn(IssuerConfig) -> Result<Issuer, IssuerError>;
    Issuer::public_key => fn(&Issuer) -> [u8; 96];
    Issuer::issue => fn(&mut Issuer, &[u8], &[Attribute], &[u8]) -> Result<Signature, IssuerError>;
    Issuer::verify => fn(&Issuer, &[Attribute], &[u8], &Signature) -> bool;
}

// Fields, and the variants that carry data.
functions! {
    |a, e, s| Signature { a, e, s } => fn(G1Projective, Scalar, Option<Scalar>) -> Signature;
    |a, delta, e, s| Share { a, delta, e, s }
        => fn(G1Projective, Scalar, Scalar, Option<Scalar>) -> Share;
    |[a, e, s, delta, alpha]| TupleValues { a, e, s, delta, alpha }
        => fn([Scalar; 5]) -> TupleValues;
    |m| (m.sid, m.ssid, m.signers, m.share) => fn(ShareMessage) -> ([u8; 32], u64, PartySet, Share);
    |slot| (slot.ssid, slot.signers) => fn(SlotRequest) -> (i128, Vec<i128>);
    |r| (r.step, r.label, r.round) => fn(SeenRequest) -> (usize, Option<String>, u64);
    |r| (r.slot, r.to, r.message) => fn(SeenRequest) -> (SlotRequest, PartySet, Option<Message>);
    |r| (r.round, r.from, r.to) => fn(Received) -> (u64, PartyId, PartyId);
    |r| (r.bytes, r.message) => fn(Received) -> (Vec<u8>, Option<ShareMessage>);
    |c| (c.parties, c.threshold, c.attributes) => fn(IssuerConfig) -> (u64, u64, usize);
    |c| (c.scheme, c.preset, c.slots) => fn(IssuerConfig) -> (Scheme, Preset, u64);
    Address::Party => fn(PartyId) -> Address;
    Attribute::Text => fn(String) -> Attribute;
    Attribute::Integer => fn(u64) -> Attribute;
    Outcome::Signature => fn(Signature) -> Outcome;
    Outcome::Abort => fn(AbortReason) -> Outcome;
    Outcome::Ignored => fn(Refusal) -> Outcome;
    Outcome::Tuple => fn(TupleValues) -> Outcome;
}
const _: (Address, [Outcome; 2]) = (Address::Client, [Outcome::Pending, Outcome::Share]);
const _: [DecodeError; 6] = {
    use DecodeError::*;
    [
        Truncated,
        TrailingBytes,
        UnreducedScalar,
        OffCurve,
        OutsideSubgroup,
        NonCanonical,
    ]
};

traits! {
    Scenario: [Clone + Send + Sync];
    Report: [Send + Sync];
    ScenarioError: [Clone + Error + Send + Sync];
    RunError: [Error + Send + Sync];
    IssuerError: [Error + Send + Sync];
    IssuerConfig: [Copy + Debug + Send + Sync];
    DecodeError: [Copy + Eq + Error];
    Check: [Copy + Debug + Ord + Serialize + DeserializeOwned];
    Outcome: [Copy + Debug + Eq + Send + Sync];
    AbortReason: [Copy + Eq + Error + Serialize + DeserializeOwned];
    Refusal: [Copy + Eq + Error + Serialize + DeserializeOwned];
    PartyId: [Copy + Debug + Display + Ord + Hash + Serialize];
    PartySet: [Copy + Debug + Display + Default + Ord + Serialize];
    PartySet: [From<PartyId> + FromIterator<PartyId>];
    Address: [Copy + Debug + Display + Ord + Serialize + From<PartyId>];
    Scheme: [Copy + Debug + Default + Eq + Serialize + DeserializeOwned];
    Preset: [Copy + Debug + Default + Eq + Serialize + DeserializeOwned];
    Attribute: [Clone + Debug + Eq + Serialize + From<u64> + From<&'static str>];
    Message: [Clone + Debug + Ord + Send + Sync];
    Signature: [Copy + Debug + Eq];
    Share: [Copy + Debug + Eq + Add];
    TupleValues: [Copy + Debug + Default + Eq + Add];
    ShareMessage: [Copy + Debug + Eq];
    SlotRequest: [Clone + Debug + Eq];
    View: [Clone];
    SetupView: [Clone];
    Target: [Clone + Debug + Send + Sync];
    OutsideProgram: [Clone + Debug + Send + Sync];
    Envelope: [Clone + Debug + Send + Sync];
    SeenRequest: [Clone + Debug + Send + Sync];
    Received: [Clone + Debug + Send + Sync];
}

fn names<T: Serialize>(values: &[T]) -> String {
    let name = |value| serde_json::to_string(value).unwrap().replace('"', "");
    values.iter().map(name).collect::<Vec<_>>().join(" ")
}

#[test]
fn variants_keep_their_names() {
    use AbortReason as A;
    use Check::*;
    use Refusal::*;
    assert_eq!(
        names(&[Scheme::BbsPlus, Scheme::Bbs, Scheme::Ietf]),
        "bbs+ bbs ietf"
    );
    assert_eq!(
        names(&[Preset::Toy, Preset::Paper, Preset::Regular]),
        "toy paper regular"
    );
    assert_eq!(
        names(&[
            A::MissingShare,
            A::ZeroDelta,
            A::InvalidSignature,
            A::Unspecified
        ]),
        "missing-share zero-delta invalid-signature unspecified"
    );
    assert_eq!(
        names(&[
            NoSetup,
            SlotOutOfRange,
            UnknownParty,
            RepeatedParty,
            WrongSignerCount
        ]),
        "no-setup slot-out-of-range unknown-party repeated-party wrong-signer-count"
    );
    assert_eq!(
        names(&[
            NotASigner,
            WrongAttributeCount,
            SlotUsed,
            BadProof,
            Unspecified
        ]),
        "not-a-signer wrong-attribute-count slot-used bad-proof unspecified"
    );
    let properties = [Completeness, Validity, Unforgeability, SingleUse];
    let comparisons = [SameOutcomes, SameTranscript, SameSetup, SameRelations];
    assert_eq!(
        names(&properties),
        "completeness validity unforgeability single-use"
    );
    assert_eq!(
        names(&comparisons),
        "same-outcomes same-transcript same-setup same-relations"
    );
    assert!([properties, comparisons].as_flattened().is_sorted());
}

/// Borrows, is not `Send`, and has only the two released methods.
struct Counting<'a>(&'a std::cell::Cell<u64>);

impl Adversary for Counting<'_> {
    fn round(&mut self, _: &View, _: &mut Vec<Envelope>) -> Result<(), String> {
        self.0.set(self.0.get() + 1);
        Ok(())
    }

    fn forge(&mut self, _: &View, _: &str, _: &Message) -> Result<Option<Signature>, String> {
        Ok(None)
    }
}

#[test]
fn an_adversary_moves_once_in_each_round_of_signing() {
    let step = r#"{ "sign": { "ssid": 0, "signers": [1, 2], "message": ["m"] } }"#;
    let file = format!(r#"{{ "parties": 2, "threshold": 2, "steps": [{step}] }}"#);
    let moves = Default::default();
    let report = Scenario::from_json(&file)
        .unwrap()
        .run_with(|| Counting(&moves))
        .unwrap();
    assert!(report.passed());
    assert_eq!(moves.get(), 2 * 2, "two rounds in each of two worlds");
}

/// A caller may hold a scenario across threads and across `catch_unwind`.
const _: fn() = || {
    fn portable<T: Send + Sync + std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    portable::<tbbs::Scenario>();
};
