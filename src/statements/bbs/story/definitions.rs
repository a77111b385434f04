//! What each box does, in words. The boxes themselves are in `functionalities` and `printed`.

use crate::{
    protocols::interfaces::Interface::{self, KeyGen, Prep, Setup, Tsig},
    sim::{story::Definition, terms::World},
    statements::bbs::{
        scenario::plan::Plan,
        terms::{Engine, Model},
    },
    uc::Helper,
};
use itertools::Itertools;

const TSIG: &str = "\
Threshold signing for n parties, of which any t can sign.
- Key generation. When every honest party has asked, the simulator supplies the public key or an abort. The box gives that to all.
- Signing. A party asks for a message, a slot (the ssid) and a set T of t signers. The box ignores a request that is malformed or whose slot the party has used. It tells the simulator of every other.
- If every honest member of T has made the same request, the simulator can register one valid signature for it.
- The simulator answers each request with an abort, or with a registered signature on that message. If all signers are honest and have a registered signature, it must be that one. A request that has no answer by the end of the next round aborts.
- Verification. A signature is valid only if it was registered for this message.";

const PRINTED_TSIG: &str = "\
Threshold signing, as the paper prints it.
- Key generation. When every honest party has asked, the simulator supplies the public key or an abort. The box gives that to all.
- Signing. A party asks for a message, an ssid and a set T of signers. The box ignores an ssid that the party has used, and tells the simulator of every other request. The simulator can ask for a corrupt party.
- When every member of T has made the same request, the box says so. The simulator answers with a signature, and with the parties that abort. There is no deadline.
- Verification. A signature is valid only if the simulator has supplied it for this message.";

const PREP: &str = "\
Makes a key and presignatures, which are also called tuples.
- When every honest party has asked, the box draws a secret key sk, and shows the adversary the public key. The adversary aborts, or says how the corrupt parties' tuples are made. The honest parties then get the abort or the public key.
- A party asks for a slot and a set T of signers, and gets its tuple (a, e, s, δ, α).
- The honest tuples are random, except that the sums over T satisfy δ = a·(sk + e) and α = a·s.";

const KEYGEN: &str = "\
Shares a random secret key.
- The adversary chooses the corrupt parties' shares. The box draws a polynomial of degree t − 1 through them.
- Each party gets its share, the public key and all public key shares. If a party has not asked, all abort.";

const RELAXED_KEYGEN: &str = "\
Shares a random secret key. This is a weaker box than the paper's, which our protocol can realise.
- The adversary gives a polynomial in the exponent. The box adds a secret random one.
- The adversary gets the random one in the exponent, and the corrupt parties' points on it.
- For each honest party, the adversary supplies that party's point on its own polynomial, or makes it abort. The party gets its share of the sum, the public key and all public key shares.";

const SETUP: &str = "\
Deals the keys that presignatures are computed from.
- Each party gives its seeds, its key share and the list of public key shares. All abort unless these fit together.
- The adversary may guess single bits of the positions of an honest party's noise. A wrong guess makes all abort.
- Each party gets keys for its shares of the products with every other party.";

const RELAXED_SETUP: &str = "\
Gives the parties shares of the products that presignatures are computed from. This is a weaker box than the paper's, which our protocol can realise.
- The adversary may guess at the positions of the honest noise. A wrong guess reveals them, and nobody gets an output.
- Otherwise it supplies the coin for the public polynomials, and each corrupt party's noise, key share and shares of the products.
- Each honest party gets the shares that fit these, unless the adversary makes it abort.";

const STOPPING: &str =
    "\n- Until the key is out, the adversary may also make single parties abort.";

const HELPERS: [(Helper, &str); 2] = [
    (
        Helper::RANDOM_OT,
        "Random oblivious transfers in both directions of a pair. In each, the sender gets two random strings, and the receiver gets a random bit and the string for that bit. A corrupt party chooses its own part. Both also get a common key.",
    ),
    (
        Helper::ZERO_TEST,
        "Tells each pair whether its shares fit its key shares, and nothing else. Every party first fixes its values, and only then does the box draw the challenges.",
    ),
];

fn text(plan: &Plan, interface: Interface) -> String {
    let is_relaxed = plan.engine != Engine::Ideal;
    let stopping = if is_relaxed { STOPPING } else { "" };
    match interface {
        Tsig if plan.model == Model::Printed => [PRINTED_TSIG, stopping].concat(),
        Tsig => [TSIG, stopping].concat(),
        Prep => [PREP, stopping].concat(),
        KeyGen if is_relaxed => RELAXED_KEYGEN.into(),
        KeyGen => KEYGEN.into(),
        Setup if is_relaxed => RELAXED_SETUP.into(),
        Setup => SETUP.into(),
    }
}

/// The ideal world's box, then those that its simulators play or the real world calls.
pub fn of(plan: &Plan) -> Vec<Definition> {
    let mut interfaces = [plan.protocols(), plan.boxes(World::Real).into()].concat();
    interfaces.retain(|&interface| interface != KeyGen || plan.has_dkg());
    let boxes = interfaces
        .into_iter()
        .unique_by(|interface| interface.name())
        .map(|interface| Definition {
            name: interface.name(),
            text: text(plan, interface),
        });
    let helpers = HELPERS.iter().filter(|_| plan.protocols().contains(&Setup));
    boxes
        .chain(helpers.map(|&(Helper(name), text)| Definition {
            name,
            text: text.into(),
        }))
        .collect()
}
