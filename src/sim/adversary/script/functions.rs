//! The functions that the harness calls, and the rule that a script has no other dead ones. A
//! misspelt one would leave the corrupt parties behaving, and the scenario green.

use crate::input::suggestion::did_you_mean;
use rhai::{AST, ASTNode, Expr, Stmt};
use std::collections::BTreeSet;

/// A name, and a number of parameters.
pub type Signature = (&'static str, usize);

pub const ROUND: Signature = ("round", 1);
pub const FORGE: Signature = ("forge", 3);
pub const SETUP_ROUND: Signature = ("setup_round", 1);
pub const CHOOSE_NOISE: Signature = ("choose_noise", 2);
pub const DISTINGUISH: Signature = ("distinguish", 1);

/// How Rhai's name for a closure starts.
const CLOSURE: &str = "anon$";

const ALL: &str = "`round(view)`, `forge(view, name, message)`, `setup_round(view)`, `choose_noise(party, noise)` or `distinguish(view)`";

/// What a scenario gives a script to act on.
#[derive(Clone, Copy)]
pub struct Occasions {
    pub signing: bool,
    pub setup_rounds: bool,
    pub noise: bool,
}

pub fn defines(ast: &AST, (name, parameters): Signature) -> bool {
    ast.iter_functions()
        .any(|function| function.name == name && function.params.len() == parameters)
}

/// The line and the cause, if the harness would call nothing or some function would never run.
pub fn check(ast: &AST, occasions: Occasions) -> Result<(), (usize, String)> {
    let no_protocol = "under the `ideal` engine, the parties run no protocol in setup";
    let entries = [
        (
            ROUND,
            (!occasions.signing).then_some("this statement has no signing"),
        ),
        (
            FORGE,
            (!occasions.signing).then_some("this statement has no signing"),
        ),
        (
            SETUP_ROUND,
            (!occasions.setup_rounds).then_some(no_protocol),
        ),
        (
            CHOOSE_NOISE,
            (!occasions.setup_rounds)
                .then_some(no_protocol)
                .or((!occasions.noise).then_some("this statement makes no seeds")),
        ),
        (DISTINGUISH, None),
    ];
    if ast.iter_functions().next().is_none() {
        return Err((
            1,
            format!("a script is source text, not a path, and must define {ALL}"),
        ));
    }

    let mentioned = mentioned(ast);
    let mut functions: Vec<_> = ast.iter_fn_def().collect();
    functions.sort_by_key(|function| function.body.start_position());
    for function in functions
        .into_iter()
        .filter(|function| !function.name.starts_with(CLOSURE))
        .filter(|function| !mentioned.contains(function.name.as_str()))
    {
        let name = function.name.as_str();
        let cause = match entries
            .iter()
            .find(|(entry, _)| *entry == (name, function.params.len()))
        {
            Some((_, None)) => continue,
            Some((_, Some(obstacle))) => (*obstacle).into(),
            None => {
                let others = entries
                    .map(|(entry, _)| entry.0)
                    .into_iter()
                    .filter(|&entry| entry != name);
                format!(
                    "a script must define {ALL}, and call its other functions from those{}",
                    did_you_mean(name, others)
                )
            }
        };
        let line = function.body.start_position().line().unwrap_or(1);
        return Err((
            line,
            format!("script line {line}: nothing calls `{name}`: {cause}"),
        ));
    }
    match entries
        .iter()
        .any(|&(entry, obstacle)| obstacle.is_none() && defines(ast, entry))
    {
        true => Ok(()),
        false => Err((1, format!("a script must define {ALL}"))),
    }
}

/// Every name that the script calls, or could make a function pointer of.
fn mentioned(ast: &AST) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    ast.walk(&mut |path| {
        let name = match path.last() {
            Some(
                ASTNode::Stmt(Stmt::FnCall(call, _))
                | ASTNode::Expr(Expr::FnCall(call, _) | Expr::MethodCall(call, _)),
            ) => Some(&call.name),
            Some(ASTNode::Expr(Expr::StringConstant(text, _))) => Some(text),
            Some(ASTNode::Expr(Expr::Variable(variable, ..))) => Some(&variable.1),
            _ => None,
        };
        names.extend(name.map(ToString::to_string));
        true
    });
    names
}
