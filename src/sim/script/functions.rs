//! The functions that the harness calls, and the rule that a script has no other dead ones. A
//! misspelt one would leave the corrupt parties behaving, and the scenario green.

use crate::input::suggestion::did_you_mean;
use itertools::Itertools;
use rhai::{AST, ASTNode, Expr, Stmt};
use std::collections::BTreeSet;

/// A name, and those of the parameters.
pub type Signature = (&'static str, &'static [&'static str]);

/// A function that the harness calls, and why it does not in this scenario.
pub type Entry = (Signature, Option<&'static str>);

pub const SETUP_ROUND: Signature = ("setup_round", &["view"]);

pub const DISTINGUISH: Signature = ("distinguish", &["view"]);

/// How Rhai's name for a closure starts.
const CLOSURE: &str = "anon$";

pub fn defines(ast: &AST, (name, parameters): Signature) -> bool {
    ast.iter_functions()
        .any(|function| function.name == name && function.params.len() == parameters.len())
}

/// The line and the cause, if the harness would call nothing or some function would never run.
pub fn check(ast: &AST, entries: &[Entry]) -> Result<(), (usize, String)> {
    let usage = |((name, parameters), _): &Entry| format!("`{name}({})`", parameters.join(", "));
    let (last, others) = entries.split_last().expect("a statement calls something");
    let all = format!("{} or {}", others.iter().map(usage).join(", "), usage(last));
    if ast.iter_functions().next().is_none() {
        return Err((
            1,
            format!("a script is source text, not a path, and must define {all}"),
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
            .find(|(entry, _)| (entry.0, entry.1.len()) == (name, function.params.len()))
        {
            Some((_, None)) => continue,
            Some((_, Some(obstacle))) => (*obstacle).into(),
            None => {
                let others = entries
                    .iter()
                    .map(|(entry, _)| entry.0)
                    .filter(|&entry| entry != name);
                format!(
                    "a script must define {all}, and call its other functions from those{}",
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
        false => Err((1, format!("a script must define {all}"))),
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
