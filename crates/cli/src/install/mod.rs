//! `reachtrace install`: our libraries and tool under the names that other programs look for.

mod agent;
mod files;
mod hsdis;
mod jdk;
mod native_image;
mod plugin_home;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

pub use hsdis::file_name as hsdis_file_name;
pub use native_image::run_if_called as run_if_called_as_native_image;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Put the agents, the configure tool or the disassembler where other programs look for them
    #[command(subcommand)]
    Install(What),
}

#[derive(clap::Subcommand)]
pub enum What {
    /// Both agents and native-image-configure, under GraalVM's file names
    Agent(Destination),
    /// The disassembler plugin for -XX:+PrintAssembly, perfasm, JITWatch and jhsdb
    Hsdis(hsdis::Arguments),
    /// A copy of a JDK with which the agent support of Native Build Tools works
    PluginHome(plugin_home::Arguments),
}

#[derive(clap::Args)]
#[group(skip)]
#[command(group(clap::ArgGroup::new("place").required(true)))]
pub struct Destination {
    /// Install into this directory, which is created if need be
    #[arg(long, value_name = "DIR", group = "place")]
    into: Option<PathBuf>,
    /// Install into this JDK, which then needs no library path
    #[arg(long, value_name = "JDK", group = "place")]
    java_home: Option<PathBuf>,
    /// Replace files that differ, keeping each as NAME.bak
    #[arg(long)]
    force: bool,
}

/// The directories that a [`Destination`] stands for.
struct Layout {
    libraries: PathBuf,
    programs: PathBuf,
}

impl Destination {
    fn layout(&self) -> Result<Layout> {
        if let Some(home) = &self.java_home {
            return Ok(jdk::layout(&jdk::checked(home)?));
        }
        let directory =
            std::path::absolute(self.into.as_ref().expect("clap requires one of the two"))?;
        Ok(Layout {
            libraries: directory.clone(),
            programs: directory,
        })
    }

    /// What has to precede `java` for it to find the libraries.
    fn command_prefix(&self, layout: &Layout) -> String {
        match self.java_home {
            Some(_) => quoted(&layout.programs.join("java")),
            None => format!(
                "{}={} java",
                platform::LIBRARY_PATH_VARIABLE,
                quoted(&layout.libraries)
            ),
        }
    }
}

/// A path as one word of a command that the user may paste.
fn quoted(path: &std::path::Path) -> String {
    let text = crate::terminal::Plain(path.display()).to_string();
    shlex::try_quote(&text).map_or_else(|_| text.clone(), Into::into)
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        let Self::Install(what) = self;
        match what {
            What::Agent(destination) => agent::install(&destination)?,
            What::Hsdis(arguments) => hsdis::install(&arguments)?,
            What::PluginHome(arguments) => plugin_home::install(&arguments)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
