//! The properties that a view has only in `distinguish`.

use super::meter::Fallible;
use rhai::{Dynamic, Map};
use std::rc::Rc;

/// By name. It is empty until the run has ended.
#[derive(Clone, Default)]
pub struct Results(pub Rc<Map>);

impl Results {
    pub fn get(&self, name: &str) -> Fallible<Dynamic> {
        let value = self.0.get(name).cloned();
        Ok(value.ok_or(format!(
            "this view has no `{name}`; that of `distinguish` has"
        ))?)
    }
}
