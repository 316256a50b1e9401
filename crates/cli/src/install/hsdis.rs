//! `install hsdis`: the disassembler plugin and its Java binding.

use std::env::consts::{ARCH, DLL_SUFFIX};
use std::path::Path;

use anyhow::Result;

use super::files::{self, File};
use super::{Destination, quoted};
use crate::libraries::HSDIS;
use crate::terminal::warn;

const BINDING_PATH: &str = "reachtrace/hsdis/Disassembler.java";
const BINDING: &str = include_str!("../../../hsdis/java/reachtrace/hsdis/Disassembler.java");

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    destination: Destination,
    /// Also write the source of the Java binding, below this source directory [default: that of --into, or .]
    #[arg(long, value_name = "SOURCES", num_args = 0..=1)]
    java_binding: Option<Option<std::path::PathBuf>>,
}

/// The name under which HotSpot looks for a disassembler.
pub fn file_name() -> String {
    format!(
        "hsdis-{}{DLL_SUFFIX}",
        if ARCH == "x86_64" { "amd64" } else { ARCH }
    )
}

pub fn install(
    Arguments {
        destination,
        java_binding,
    }: &Arguments,
) -> Result<()> {
    let layout = destination.layout()?;
    let mut files = vec![File::code(
        layout.libraries.join(file_name()),
        HSDIS.bytes()?,
    )];
    if let Some(sources) = java_binding {
        let sources = sources
            .as_deref()
            .or(destination.into.as_deref())
            .unwrap_or(Path::new("."));
        files.push(File::text(
            std::path::absolute(sources.join(BINDING_PATH))?,
            BINDING.to_owned(),
        ));
    }
    files::report(&files::write(&files, destination.force)?);

    let java = destination.command_prefix(&layout);
    anstream::println!(
        "\nTo see compiled code:\n  {java} -XX:+UnlockDiagnosticVMOptions -XX:+PrintAssembly ..."
    );
    anstream::println!("For Intel syntax, add -XX:PrintAssemblyOptions=intel.");
    if java_binding.is_some() {
        anstream::println!("Compile the binding with your program.");
    }
    if destination.java_home.is_some() {
        warn_of_rivals(&layout.libraries);
    } else if java_binding.is_some() {
        anstream::println!(
            "It finds the plugin with -Djava.library.path={}.",
            quoted(&layout.libraries)
        );
    }
    Ok(())
}

/// HotSpot looks beside its own library before it looks in the JDK's library directory.
fn warn_of_rivals(libraries: &Path) {
    let rivals = ["lib", ""].map(|prefix| {
        libraries
            .join("server")
            .join(prefix.to_owned() + &file_name())
    });
    for rival in rivals.iter().filter(|rival| rival.exists()) {
        warn(format_args!(
            "HotSpot prefers {}; move it away to use ours",
            rival.display()
        ));
    }
}
