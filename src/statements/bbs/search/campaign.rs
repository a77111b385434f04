//! What a search of threshold BBS+ is to attack, from its flags.

use super::scope::Scope;
use crate::{
    crypto::bbs::Scheme,
    protocols::interfaces::Primitive,
    runtime::program::Outside,
    sim::{search::Brief, terms::name_of},
    statements::bbs::{
        scenario::Overrides,
        terms::{Engine, Flaw, Layer, Model},
    },
};
use serde::Deserialize;

pub struct Campaign {
    pub scope: Scope,
    pub flaw: Option<Flaw>,

    pub seed: u64,
    pub outside: Outside,
}

impl Campaign {
    pub fn briefed(
        Brief {
            settings,
            seed,
            outside,
        }: Brief,
    ) -> Result<Self, String> {
        let flags = Overrides::read(&settings)?;
        let model = flags.model.unwrap_or_default();
        let named = settings
            .get("statement")
            .and_then(|name| Layer::deserialize(name).ok());
        let only = named
            .or(flags.flaw.map(|flaw| flaw.statements()[0]))
            .or(outside.signer.as_ref().map(|_| Layer::Signing));
        let engine = engine(&flags, only, outside.signer.is_some())?;
        if let Some(flaw) = flags.flaw.filter(|flaw| {
            model != Model::Repaired || only.is_some_and(|only| !flaw.statements().contains(&only))
        }) {
            let statements: Vec<_> = flaw.statements().iter().map(name_of).collect();
            return Err(format!(
                "the flaw `{}` needs the `repaired` model and the statement {}",
                name_of(&flaw),
                statements.join(" or ")
            ));
        }
        if outside.signer.is_some()
            && (flags.flaw.is_some()
                || model != Model::Repaired
                || only.is_some_and(|only| !only.has_signers()))
        {
            return Err(
                "--signer needs the `repaired` model, a statement with signers, and no --flaw"
                    .into(),
            );
        }
        if flags.ot.is_some() && engine != Some(Engine::Native) {
            return Err("--ot needs --engine native".into());
        }
        let has_protocols = engine != Some(Engine::Ideal) && model == Model::Repaired;
        let is_pcf = flags.preprocessing == Some(Primitive::Pcf);
        let has_pcf = |statement| matches!(statement, Layer::Composed | Layer::Preprocessing);
        if is_pcf
            && (engine != Some(Engine::Ideal)
                || model != Model::Repaired
                || only.is_some_and(|only| !has_pcf(only)))
        {
            return Err("the PCF needs the `ideal` engine, the `repaired` model, and the statement `composed` or `preprocessing`".into());
        }
        let fits = |statement: &Layer| match statement {
            _ if is_pcf => has_pcf(*statement),
            Layer::Signing => engine.is_none_or(|engine| engine == Engine::Ideal),
            Layer::Keygen | Layer::Seedgen => has_protocols,
            Layer::Composed | Layer::Preprocessing => true,
        };
        let all = [
            Layer::Signing,
            Layer::Preprocessing,
            Layer::Composed,
            Layer::Keygen,
            Layer::Seedgen,
        ];
        let statements =
            only.map_or_else(|| all.into_iter().filter(fits).collect(), |only| vec![only]);
        let scope = Scope {
            model,
            statements,
            scheme: flags.scheme,
            engine,
            ot: flags.ot,
            preprocessing: flags.preprocessing,

            allow_blind: outside.signer.is_none() && flags.scheme.is_none_or(Scheme::has_s),
        };
        Ok(Self {
            scope,
            flaw: flags.flaw,
            seed,
            outside,
        })
    }
}

/// The one engine to attack, if there is to be only one.
fn engine(
    flags: &Overrides,
    only: Option<Layer>,
    has_signer: bool,
) -> Result<Option<Engine>, String> {
    if only == Some(Layer::Signing) && flags.engine.is_some_and(|engine| engine != Engine::Ideal) {
        return Err("the `signing` statement runs over F_Prep, so it has no engine".into());
    }
    match (
        flags.flaw.and_then(|flaw| flaw.part().engines()),
        flags.engine,
    ) {
        (Some(engines), Some(engine)) if !engines.contains(&engine) => {
            let names: Vec<_> = engines.iter().map(name_of).collect();
            Err(format!("this flaw needs the engine {}", names.join(" or ")))
        }
        (Some(engines), None) => Ok(Some(engines[0])),
        (None, None)
            if has_signer
                || flags.flaw.is_some()
                || flags.preprocessing == Some(Primitive::Pcf) =>
        {
            Ok(Some(Engine::Ideal))
        }
        (_, engine) => Ok(engine),
    }
}
