//! `install agent`: stand-ins for GraalVM's two agents and its configure tool.

use anyhow::Result;

use super::files::{self, File};
use super::{Destination, Layout, quoted};
use crate::configure::TOOL_NAMES;
use crate::libraries::{AGENT, DIAGNOSTICS};

pub fn install(destination: &Destination) -> Result<()> {
    let layout = destination.layout()?;
    let binary = files::own_binary()?;
    files::report(&files::write(
        &stand_ins(&layout, &binary)?,
        destination.force,
    )?);
    anstream::println!(
        "\nUse them as you would GraalVM's:\n  {} -agentlib:native-image-agent=config-output-dir=DIR ...\n  {} generate --input-dir=DIR --output-dir=DIR",
        destination.command_prefix(&layout),
        quoted(&layout.programs.join(TOOL_NAMES[0])),
    );
    Ok(())
}

pub fn stand_ins<'a>(layout: &Layout, binary: &'a [u8]) -> Result<Vec<File<'a>>> {
    let library = |stem| layout.libraries.join(platform::library_file_name(stem));
    let agents = [
        File::code(library("native-image-agent"), AGENT.bytes()?),
        File::code(
            library("native-image-diagnostics-agent"),
            DIAGNOSTICS.bytes()?,
        ),
    ];
    let tools = TOOL_NAMES
        .into_iter()
        .flat_map(|name| File::program(&layout.programs, name, binary));
    Ok(agents.into_iter().chain(tools).collect())
}
