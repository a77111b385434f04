//! The claims of docs/architecture.md about who may import whom.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};
use syn::{UseTree, visit::Visit};

/// Such as `sim::search`. The crate's root is empty.
type Module = Vec<String>;
type Imports = BTreeMap<String, BTreeSet<String>>;

/// Every path that a file names, as it is written. Tests within the file are left out.
#[derive(Default)]
struct Paths(Vec<Module>);

impl Paths {
    fn add_tree(&mut self, mut prefix: Module, tree: &UseTree) {
        match tree {
            UseTree::Path(path) => {
                prefix.push(path.ident.to_string());
                self.add_tree(prefix, &path.tree);
            }
            UseTree::Group(group) => {
                for item in &group.items {
                    self.add_tree(prefix.clone(), item);
                }
            }
            UseTree::Name(syn::UseName { ident })
            | UseTree::Rename(syn::UseRename { ident, .. }) => {
                prefix.push(ident.to_string());
                self.0.push(prefix);
            }
            UseTree::Glob(_) => self.0.push(prefix),
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_tree(Module::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.0.push(
                path.segments
                    .iter()
                    .map(|segment| segment.ident.to_string())
                    .collect(),
            );
        }
        syn::visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if module.ident != "tests" {
            syn::visit::visit_item_mod(self, module);
        }
    }
}

fn read_modules(folder: &Path, parent: &Module, modules: &mut BTreeMap<Module, Paths>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut module = parent.clone();
        match name {
            "tests" | "main" => continue,
            "mod" | "lib" => {}
            _ => module.push(name.into()),
        }
        if path.is_dir() {
            read_modules(&path, &module, modules);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let mut paths = Paths::default();
            paths.visit_file(&syn::parse_file(&fs::read_to_string(&path).unwrap()).unwrap());
            modules.insert(module, paths);
        }
    }
}

/// For each file of the library, the files that it names something of.
fn imports() -> Imports {
    let mut modules = BTreeMap::new();
    read_modules(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
        &Module::new(),
        &mut modules,
    );

    let resolve = |from: &Module, path: &Module| {
        let mut module = from.clone();
        for segment in path {
            match segment.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                name => {
                    module.push(name.into());
                    if !modules.contains_key(&module) {
                        module.pop();
                        break;
                    }
                }
            }
        }
        module
    };
    let imported = |(module, paths): (&Module, &Paths)| {
        let named = paths.0.iter().map(|path| resolve(module, path));
        let others = named
            .filter(|other| other != module)
            .map(|other| other.join("::"));
        (module.join("::"), others.collect())
    };
    modules.iter().map(imported).collect()
}

/// Everything that `start` imports, directly or not.
fn reach<'a>(imports: &'a Imports, start: &str) -> BTreeSet<&'a str> {
    let mut reached = BTreeSet::new();
    let mut next: Vec<&String> = imports[start].iter().collect();
    while let Some(module) = next.pop() {
        if reached.insert(module.as_str()) {
            next.extend(&imports[module]);
        }
    }
    reached
}

#[test]
fn no_file_imports_itself_through_others() {
    let imports = imports();
    assert!(reach(&imports, "cli").contains("crypto::codec"));
    let circular: Vec<_> = (imports.keys())
        .filter(|module| reach(&imports, module).contains(module.as_str()))
        .collect();
    assert!(circular.is_empty(), "in a circle: {circular:#?}");
}

#[test]
fn each_layer_imports_only_those_below_it() {
    // A protocol knows the interfaces that it calls, and not who answers, so it is below the boxes.
    const LAYERS: [&str; 12] = [
        "input",
        "crypto",
        "uc",
        "model",
        "protocols",
        "functionalities",
        "runtime",
        "sim",
        "report",
        "statements",
        "bench",
        "cli",
    ];
    let layer = |module: &str| {
        let top = module.split("::").next();
        LAYERS
            .iter()
            .position(|layer| Some(*layer) == top)
            .unwrap_or(LAYERS.len())
    };
    for (module, imported) in imports() {
        for other in imported {
            assert!(layer(&other) <= layer(&module), "{module} imports {other}");
        }
    }
}

#[test]
fn the_engine_reaches_no_protocol_and_no_scheme() {
    const ENGINE: [&str; 4] = ["uc", "model", "sim", "report"];
    const PARTICULAR: [&str; 9] = [
        "protocols",
        "functionalities",
        "statements",
        "crypto::bbs",
        "crypto::dpf",
        "crypto::ot",
        "crypto::pcf",
        "crypto::pcg",
        "crypto::planes",
    ];
    let imports = imports();
    assert!(
        reach(&imports, "cli")
            .iter()
            .any(|module| is_in(module, &PARTICULAR))
    );
    for module in imports.keys().filter(|module| is_in(module, &ENGINE)) {
        let mut reached = reach(&imports, module);
        reached.retain(|other| is_in(other, &PARTICULAR));
        assert!(reached.is_empty(), "{module} reaches {reached:?}");
    }
}

#[test]
fn a_simulator_reaches_neither_the_scenario_nor_the_trace() {
    const OWN: [&str; 4] = [
        "statements::bbs::simulators",
        "statements::bbs::printed",
        "statements::bbs::terms",
        "statements::extraction",
    ];
    let imports = imports();
    for simulators in &OWN[..2] {
        let mut reached = reach(&imports, simulators);
        assert!(reached.contains("uc::router"));
        reached.retain(|module| {
            is_in(module, &["sim", "statements"]) && !is_in(module, &OWN) && *module != "sim::terms"
        });
        assert!(reached.is_empty(), "{simulators} reaches {reached:?}");
    }
}

/// Whether the module is one of these, or within one.
fn is_in(module: &str, parents: &[&str]) -> bool {
    let path = format!("{module}::");
    parents
        .iter()
        .any(|parent| path.starts_with(&format!("{parent}::")))
}
