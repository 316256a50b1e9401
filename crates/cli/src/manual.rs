//! Shell completions and manual pages, made from the same declarations as `--help`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::{fs, io};

use anyhow::{Context, Result};
use clap::CommandFactory;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages
    #[command(hide = true)]
    ManPages {
        /// The directory for them
        #[arg(long, value_name = "DIR")]
        into: PathBuf,
    },
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        let mut all = crate::Command::command();
        match self {
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut all, "reachtrace", &mut script);
                io::copy(&mut &script[..], &mut io::stdout())?;
            }
            Command::ManPages { into } => fs::create_dir_all(&into)
                .and_then(|()| clap_mangen::generate_to(all, &into))
                .with_context(|| format!("cannot write to {}", into.display()))?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
