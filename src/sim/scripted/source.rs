//! A statement's text, and the calls of its functions.

use crate::{
    input::{Text, problem::ScenarioError, suggestion::did_you_mean},
    sim::script::{Meter, Signature, innermost, sandbox},
};
use itertools::Itertools;
use rhai::{AST, Array, CallFnOptions, Dynamic, Engine, Scope};
use std::{
    cell::RefCell,
    collections::BTreeSet,
    path::Path,
    rc::Rc,
    sync::{Arc, Mutex, PoisonError, Weak},
    time::Instant,
};

/// Of one call. A verdict takes hundreds of runs, so this is less than an adversary gets.
const OPERATIONS: u64 = 200_000;
/// Over all runs. A name is kept for good, so a script must not make new ones without end.
const MAX_NAMES: usize = 4096;
const MAX_NAME_BYTES: usize = 64;

/// The three things that a statement consists of.
#[derive(Clone, Copy, PartialEq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    Functionality,
    Protocol,
    Simulator,
}

impl Part {
    pub fn signature(self) -> Signature {
        match self {
            Self::Functionality => ("functionality", &["box"]),
            Self::Protocol => ("protocol", &["party", "input"]),
            Self::Simulator => ("simulator", &["party", "sim"]),
        }
    }
}

/// Registers the methods that one kind of function needs.
pub type Extension = fn(&mut Engine, &Meter);

/// Text that compiles.
pub struct Source {
    pub origin: String,
    text: String,
    /// Another source, whose functions this one can call, but for these parts.
    base: Option<(Arc<Source>, Vec<Part>)>,
    /// Of the messages and the checks.
    names: Mutex<BTreeSet<&'static str>>,
}

/// Why a call has no result.
pub struct Failure {
    pub line: Option<usize>,
    pub cause: String,
}

struct Interpreter {
    engine: Engine,
    meter: Meter,
}

impl Interpreter {
    fn new(extend: Extension) -> Self {
        let meter = Meter::new(OPERATIONS);
        let mut engine = sandbox(meter.clone(), extend);
        engine.set_fail_on_invalid_map_property(true);
        Self { engine, meter }
    }
}

/// Interpreters that are not in a call. They keep nothing of the last one, and take long to make.
pub struct Pool {
    extend: Extension,
    idle: RefCell<Vec<Interpreter>>,
}

impl Pool {
    pub const fn new(extend: Extension) -> Self {
        Self {
            extend,
            idle: RefCell::new(Vec::new()),
        }
    }

    fn run<T>(
        &self,
        deadline: Instant,
        code: impl FnOnce(&Engine) -> Result<T, Box<rhai::EvalAltResult>>,
    ) -> Result<T, Failure> {
        let idle = self.idle.borrow_mut().pop();
        let interpreter = idle.unwrap_or_else(|| Interpreter::new(self.extend));
        interpreter.meter.restart(deadline);
        let result = code(&interpreter.engine).map_err(|error| {
            let (line, cause) = innermost(*error, interpreter.meter.line.get());
            Failure { line, cause }
        });
        self.idle.borrow_mut().push(interpreter);
        result
    }
}

thread_local! {
    /// Rhai's syntax trees cannot cross threads, so each thread compiles a source for itself.
    static COMPILED: RefCell<Vec<(Weak<Source>, Rc<AST>)>> = const { RefCell::new(Vec::new()) };
    /// For the constants, which have arithmetic and nothing else.
    static PLAIN: Pool = const { Pool::new(|_, _| ()) };
}

fn compile(text: &str) -> Result<AST, rhai::ParseError> {
    Interpreter::new(|_, _| ()).engine.compile(text)
}

/// The engine's names live as long as the program. Each is kept once, however often it is loaded.
pub fn intern(text: &str) -> &'static str {
    static ALL: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
    all.get(text).copied().unwrap_or_else(|| {
        let kept = String::from(text).leak();
        all.insert(kept);
        kept
    })
}

impl Source {
    pub fn extending(
        Text { origin, content }: Text,
        base: Option<(Arc<Self>, Vec<Part>)>,
    ) -> Result<Arc<Self>, ScenarioError> {
        compile(&content).map_err(|error| {
            let position = (error.position().line(), error.position().position());
            ScenarioError::in_line(&origin, position, error.err_type().to_string())
        })?;
        Ok(Arc::new(Self {
            origin,
            text: content,
            base,
            names: Mutex::default(),
        }))
    }

    fn compiled(&self) -> AST {
        let own = compile(&self.text).expect("it has compiled before");
        let Some((base, left_out)) = &self.base else {
            return own;
        };
        let is_kept = |name: &str| left_out.iter().all(|part| part.signature().0 != name);
        let mut base = base.compiled().clone_functions_only();
        base.retain_functions(|_, _, name, _| is_kept(name))
            .merge(&own)
    }

    fn ast(self: &Arc<Self>) -> Rc<AST> {
        COMPILED.with_borrow_mut(|compiled| {
            let known = compiled
                .iter()
                .find(|(source, _)| source.as_ptr() == Arc::as_ptr(self));
            known.map(|(_, ast)| Rc::clone(ast)).unwrap_or_else(|| {
                let ast = Rc::new(self.compiled());
                compiled.retain(|(source, _)| source.strong_count() > 0);
                compiled.push((Arc::downgrade(self), Rc::clone(&ast)));
                ast
            })
        })
    }

    pub fn error(&self, line: Option<usize>, cause: impl ToString) -> ScenarioError {
        ScenarioError::in_line(&self.origin, (line, None), cause.to_string())
    }

    /// For a failure while it runs.
    pub fn describe(&self, Failure { line, cause }: Failure) -> String {
        let file = Path::new(&self.origin)
            .file_name()
            .unwrap_or_default()
            .display();
        let line = line.map_or(String::new(), |line| format!(" line {line}"));
        format!("{file}{line}: {cause}")
    }

    /// Whether it has this function. One of that name with other parameters is a slip.
    pub fn defines(self: &Arc<Self>, (name, parameters): Signature) -> Result<bool, ScenarioError> {
        let ast = self.ast();
        let namesakes = ast
            .iter_fn_def()
            .filter(|function| function.name == name)
            .collect_vec();
        match namesakes
            .iter()
            .find(|function| function.params.len() != parameters.len())
        {
            Some(slip) => Err(self.error(
                slip.body.start_position().line(),
                format_args!("this must be `fn {name}({})`", parameters.join(", ")),
            )),
            None => Ok(!namesakes.is_empty()),
        }
    }

    pub fn require(self: &Arc<Self>, part: Part) -> Result<(), ScenarioError> {
        let (name, parameters) = part.signature();
        if self.defines(part.signature())? {
            return Ok(());
        }
        let ast = self.ast();
        let is_slip =
            |function: &&Rc<rhai::ScriptFuncDef>| !did_you_mean(&function.name, [name]).is_empty();
        let slip = ast.iter_fn_def().find(is_slip);
        let line = slip.and_then(|function| function.body.start_position().line());
        Err(self.error(
            line,
            format_args!("the script has no `fn {name}({})`", parameters.join(", ")),
        ))
    }

    /// A function as it is written, with the comment above it.
    pub fn excerpt(self: &Arc<Self>, (name, _): Signature) -> Option<String> {
        let ast = self.ast();
        let body = &ast
            .iter_fn_def()
            .find(|function| function.name == name)?
            .body;
        let lines = self
            .text
            .lines()
            .take(body.end_position().line()?)
            .collect_vec();
        let head = lines[..body.start_position().line()?]
            .iter()
            .rposition(|line| line.contains(name))?;
        let comment = lines[..head]
            .iter()
            .rev()
            .take_while(|line| line.trim_start().starts_with("//"));
        Some(lines[head - comment.count()..].join("\n"))
    }

    /// What stands outside the functions, each with its line.
    pub fn constants(
        self: &Arc<Self>,
        deadline: Instant,
    ) -> Result<Vec<(String, Option<usize>, Dynamic)>, ScenarioError> {
        let (ast, mut scope) = (self.ast(), Scope::new());
        PLAIN
            .with(|pool| {
                pool.run(deadline, |engine| {
                    engine.run_ast_with_scope(&mut scope, &ast)
                })
            })
            .map_err(|Failure { line, cause }| self.error(line, cause))?;
        let line = |name: &str| {
            ast.statements()
                .iter()
                .find_map(|statement| match statement {
                    rhai::Stmt::Var(variable, _, position) if variable.0.name == name => {
                        position.line()
                    }
                    _ => None,
                })
        };
        Ok(scope
            .iter()
            .map(|(name, _, value)| (name.into(), line(name), value))
            .collect())
    }

    pub fn call(
        self: &Arc<Self>,
        pool: &Pool,
        deadline: Instant,
        (name, _): Signature,
        arguments: Array,
    ) -> Result<Dynamic, Failure> {
        let (ast, options) = (self.ast(), CallFnOptions::new().eval_ast(false));
        pool.run(deadline, |engine| {
            engine.call_fn_with_options(options, &mut Scope::new(), &ast, name, arguments)
        })
    }

    /// The line on which a function ends, for what is wrong with its result.
    pub fn last_line(self: &Arc<Self>, (name, _): Signature) -> Option<usize> {
        let ast = self.ast();
        let body = &ast
            .iter_fn_def()
            .find(|function| function.name == name)?
            .body;
        body.end_position().line()
    }

    pub fn name(&self, text: &str) -> Result<&'static str, String> {
        let mut names = self.names.lock().unwrap_or_else(PoisonError::into_inner);
        match names.get(text) {
            Some(name) => Ok(name),
            None if names.len() == MAX_NAMES || text.len() > MAX_NAME_BYTES => Err(format!(
                "messages and checks can have {MAX_NAMES} names, of {MAX_NAME_BYTES} bytes at most"
            )),
            None => {
                let name = intern(text);
                names.insert(name);
                Ok(name)
            }
        }
    }
}
