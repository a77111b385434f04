//! What a search is told to attack.

use crate::{
    crypto::bbs::Scheme,
    protocols::{interfaces::Primitive, seedgen::OtProtocol},
    statements::bbs::terms::{Engine, Layer, Model},
};

pub struct Scope {
    pub model: Model,
    /// Each run takes one of these.
    pub statements: Vec<Layer>,
    /// `None` for every scheme.
    pub scheme: Option<Scheme>,
    /// `None` for all but `mp-spdz`.
    pub engine: Option<Engine>,
    /// For `native`.
    pub ot: Option<OtProtocol>,
    /// `None` for both.
    pub preprocessing: Option<Primitive>,
    pub allow_blind: bool,
}

impl Scope {
    /// The engines for this statement, each with its share of the runs. `native` is many times slower.
    pub fn engines(&self, statement: Layer) -> Vec<(Engine, u64)> {
        match (statement, self.engine) {
            (Layer::Signing, _) => vec![(Engine::Ideal, 1)],
            (_, Some(Engine::Ideal)) if statement.is_setup_only() => vec![(Engine::Hybrid, 1)],
            (_, Some(engine)) => vec![(engine, 1)],
            (Layer::Keygen, None) => vec![(Engine::Hybrid, 1)],
            (Layer::Seedgen, None) => vec![(Engine::Hybrid, 88), (Engine::Native, 12)],
            (_, None) if self.model == Model::Printed => vec![(Engine::Ideal, 1)],
            (_, None) => vec![
                (Engine::Ideal, 94),
                (Engine::Hybrid, 5),
                (Engine::Native, 1),
            ],
        }
    }
}
