//! `reachtrace natives`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::process::ExitCode;

use recording::{LibraryLoad, NativeBinding};
use serde_json::{Value, json};

use super::inventory::{Inventory, Library, Provider, file_name, requester};
use super::origin::{STRONG, frame_json, frame_text, short_container, stack_json};
use super::{RecordingFile, Table};
use crate::terminal::{Plain, counted, print, print_json};

#[derive(clap::Args)]
pub struct Natives {
    #[command(flatten)]
    recording: RecordingFile,
    /// Also list what the JDK binds and fails to load for itself
    #[arg(long)]
    full: bool,
    /// Print JSON, with all stacks and addresses
    #[arg(long)]
    json: bool,
}

impl Natives {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let recording = self.recording.open()?;
        let inventory = Inventory::of(&recording);
        if self.json {
            print_json(&inventory_json(&inventory))?;
            return Ok(ExitCode::SUCCESS);
        }
        print(|out| {
            for table in tables(&inventory, self.full) {
                table.write(out)?;
            }
            let [libraries, access] = conclusions(&inventory);
            writeln!(
                out,
                "{}\n{STRONG}{}{STRONG:#}",
                Plain(libraries),
                Plain(access)
            )
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

/// What to ship, and what to enable.
pub fn conclusions(inventory: &Inventory<'_>) -> [String; 2] {
    let libraries = inventory.libraries.iter();
    let shipped = libraries.filter(|(_, library)| library.provider == Provider::Application);
    let shipped: Vec<_> = shipped.map(|(name, _)| file_name(name)).collect();
    let mut providers = inventory.libraries.values().map(|library| library.provider);
    let unpacks = providers.any(|provider| provider == Provider::Resource);
    let libraries = match shipped.as_slice() {
        [] if inventory.libraries.is_empty() => "The latest run recorded no libraries.".to_owned(),
        [] if unpacks => {
            "Nothing to ship: the program unpacks its libraries from resources.".to_owned()
        }
        [] => "The program loaded no library of its own.".to_owned(),
        shipped => format!("Ship with the native image: {}", shipped.join(", ")),
    };
    let access = match inventory.native_access() {
        Some(modules) => format!("Run with: --enable-native-access={modules}"),
        None => "Nothing outside the JDK needed native access.".to_owned(),
    };
    [libraries, access]
}

/// With `full`, also what concerns the JDK alone.
pub fn tables(inventory: &Inventory<'_>, full: bool) -> Vec<Table> {
    let mut libraries: Vec<_> = inventory.libraries.iter().collect();
    libraries.sort_by_key(|(_, library)| library.provider);

    let bound = libraries.iter().flat_map(|(name, library)| {
        library
            .bindings
            .iter()
            .map(|binding| (Some(name.as_ref()), binding))
    });
    let others = inventory.other_bindings.iter();
    let others = others.map(|binding| (binding.library.as_deref(), binding));
    let bindings = bound.chain(others).filter(|(_, binding)| {
        let caller = binding.caller.as_ref().map(|caller| &caller.method);
        full || binding
            .method
            .as_ref()
            .or(caller)
            .is_none_or(|method| !method.class.is_jdk())
    });
    let failed = inventory
        .other_loads
        .iter()
        .filter(|load| full || requester(load).is_none_or(|frame| !frame.method.class.is_jdk()));
    let mut access = BTreeMap::<_, BTreeSet<&str>>::new();
    for (&(module, _, _), (class, reasons)) in &inventory.access {
        access
            .entry((module, class.container()))
            .or_default()
            .extend(reasons);
    }
    let access = access.into_iter().map(|((module, container), reasons)| {
        let reasons = Vec::from_iter(reasons).join(", ");
        vec![
            module.to_owned(),
            container.unwrap_or_default().to_owned(),
            reasons,
        ]
    });

    vec![
        Table {
            caption: "Libraries".to_owned(),
            columns: &["From", "Library", "Loaded by"],
            rows: libraries
                .iter()
                .map(|(name, library)| library_row(name, library))
                .collect(),
        },
        Table {
            caption: "Requests that gave no library".to_owned(),
            columns: &["Name", "Asked by", "Failure"],
            rows: failed
                .map(|load| {
                    vec![
                        load.name.clone(),
                        request(load),
                        load.failure.clone().unwrap_or_default(),
                    ]
                })
                .collect(),
        },
        Table {
            caption: "Native methods and downcalls".to_owned(),
            columns: &["Library", "Symbol", "Behind"],
            rows: Vec::from_iter(
                bindings
                    .map(|(library, binding)| binding_row(library, binding))
                    .collect::<BTreeSet<_>>(),
            ),
        },
        Table {
            caption: "Native access".to_owned(),
            columns: &["Module", "Jar or directory", "Needed for"],
            rows: access.collect(),
        },
    ]
}

fn library_row(name: &str, library: &Library<'_>) -> Vec<String> {
    let provider = match library.provider {
        Provider::Application => "application",
        Provider::Resource => "resource",
        Provider::System => "system",
        Provider::Jdk => "JDK",
        Provider::Reachtrace => "reachtrace",
    };
    let loaded_by = match library.loads.as_slice() {
        _ if library.provider == Provider::Jdk => String::new(),
        [] if library.provider == Provider::Application => "native code".to_owned(),
        [] => String::new(),
        [only] => request(only),
        [first, others @ ..] => {
            format!("{} and {}", request(first), counted(others.len(), "other"))
        }
    };
    vec![provider.to_owned(), name.to_owned(), loaded_by]
}

fn request(load: &LibraryLoad) -> String {
    let Some(frame) = requester(load) else {
        return load.api.to_string();
    };
    let container = short_container(frame).map(|container| format!(" [{container}]"));
    format!(
        "{} at {}{}",
        load.api,
        frame_text(frame),
        container.unwrap_or_default()
    )
}

fn binding_row(library: Option<&str>, binding: &NativeBinding) -> Vec<String> {
    let behind = match (&binding.method, &binding.caller) {
        (Some(method), _) => format!("{}.{}", method.class.name, method.name),
        (None, Some(caller)) => format!("a downcall at {}", frame_text(caller)),
        (None, None) => "a downcall".to_owned(),
    };
    let library = library.map_or("?", file_name);
    vec![
        library.to_owned(),
        binding.symbol.as_deref().unwrap_or("?").to_owned(),
        behind,
    ]
}

fn inventory_json(inventory: &Inventory<'_>) -> Value {
    let libraries = inventory.libraries.iter().map(|(name, library)| {
        let mappings = library.mappings.iter().map(|(run, mapped)| {
            json!({
                "pid": run.jvm.pid,
                "baseAddress": format!("{:#x}", mapped.base_address.0),
                "topAddress": format!("{:#x}", mapped.top_address.0),
            })
        });
        json!({
            "name": name,
            "from": library.provider,
            "ship": library.provider == Provider::Application,
            "mappings": mappings.collect::<Value>(),
            "loads": loads_json(&library.loads),
            "bindings": bindings_json(&library.bindings),
        })
    });
    let access = inventory.access.iter().map(|(&(module, location, class), (_, reasons))| {
        json!({ "module": module, "location": location, "class": class, "neededFor": reasons })
    });
    json!({
        "libraries": libraries.collect::<Value>(),
        "otherLoads": loads_json(&inventory.other_loads),
        "otherBindings": bindings_json(&inventory.other_bindings),
        "nativeAccess": access.collect::<Value>(),
        "enableNativeAccess": inventory.native_access(),
    })
}

fn loads_json(loads: &[&LibraryLoad]) -> Value {
    let load = |load: &&LibraryLoad| {
        json!({
            "api": &*load.api,
            "name": load.name,
            "failure": load.failure,
            "thread": load.thread.as_ref().map(|thread| &*thread.name),
            "caller": requester(load).map(frame_json),
            "stack": stack_json(&load.stack),
        })
    };
    loads.iter().map(load).collect()
}

fn bindings_json(bindings: &[&NativeBinding]) -> Value {
    let binding = |binding: &&NativeBinding| match &binding.method {
        Some(method) => json!({
            "kind": "method",
            "symbol": binding.symbol,
            "class": &*method.class.name,
            "method": &*method.name,
            "descriptor": &*method.descriptor,
        }),
        None => json!({
            "kind": "downcall",
            "symbol": binding.symbol,
            "caller": binding.caller.as_ref().map(frame_json),
        }),
    };
    bindings.iter().map(binding).collect()
}
