//! The licences of the crates that we depend on.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Deserialize;
use spdx::{Expression, ParseMode};

use crate::{cargo, output};

const PERMISSIVE: &[&str] = &[
    "0BSD",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "ISC",
    "MIT",
    "MIT-0",
    "Unicode-3.0",
    "Unlicense",
    "Zlib",
];

#[derive(Deserialize)]
pub struct Workspace {
    packages: Vec<Package>,
    pub target_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    manifest_path: PathBuf,
    /// Absent for our own.
    source: Option<String>,
}

impl Workspace {
    pub fn read() -> Result<Workspace> {
        let text = output(cargo().args(["metadata", "--locked", "--format-version=1"]))?;
        Ok(serde_json::from_str(&text)?)
    }

    fn dependencies(&self) -> impl Iterator<Item = &Package> {
        self.packages
            .iter()
            .filter(|package| package.source.is_some())
    }

    /// The licence texts of the crates that are linked into the binary and its libraries.
    pub fn notices(&self) -> Result<String> {
        let mut tree = cargo();
        tree.args([
            "tree",
            "--locked",
            "--edges=normal,no-proc-macro",
            "--prefix=none",
        ]);
        let linked = output(tree.args(
            ["reachtrace", "agent", "diagnostics", "hsdis"].map(|name| format!("--package={name}")),
        ))?;
        let mut holders: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for package in self.dependencies() {
            let title = format!("{} v{}", package.name, package.version);
            if linked
                .lines()
                .any(|line| line.trim_end_matches(" (*)") == title)
            {
                for text in package.licence_texts()? {
                    holders.entry(text).or_default().push(title.clone());
                }
            }
        }
        let section = |(text, titles): (String, Vec<String>)| {
            format!("{}\n{}\n\n{text}\n\n", "=".repeat(80), titles.join(", "))
        };
        Ok(holders.into_iter().map(section).collect())
    }
}

impl Package {
    /// Also those one level down, where a crate keeps the C library that it wraps.
    fn licence_texts(&self) -> Result<Vec<String>> {
        let list = |directory: PathBuf| {
            fs::read_dir(directory)
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path())
        };
        let mut texts = Vec::new();
        for file in list(self.manifest_path.with_file_name(""))
            .flat_map(|path| list(path.clone()).chain([path]))
        {
            let name = file
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .to_uppercase();
            if file.is_file()
                && ["LICENSE", "LICENCE", "COPYING", "NOTICE"]
                    .iter()
                    .any(|start| name.starts_with(start))
            {
                texts.push(String::from_utf8_lossy(&fs::read(file)?).trim().to_owned());
            }
        }
        if texts.is_empty() {
            texts.push(format!(
                "Licensed under {}.",
                self.license.as_deref().unwrap_or_default()
            ));
        }
        Ok(texts)
    }
}

fn is_permissive(licence: &str) -> bool {
    let accepts = |needed: &spdx::LicenseReq| {
        needed
            .license
            .id()
            .is_some_and(|id| PERMISSIVE.contains(&id.name))
    };
    Expression::parse_mode(licence, ParseMode::LAX)
        .is_ok_and(|expression| expression.evaluate(accepts))
}

pub fn check() -> Result<()> {
    let workspace = Workspace::read()?;
    let refused: Vec<String> = workspace
        .dependencies()
        .filter(|package| !package.license.as_deref().is_some_and(is_permissive))
        .map(|package| {
            format!(
                "{} ({})",
                package.name,
                package.license.as_deref().unwrap_or("none")
            )
        })
        .collect();
    ensure!(
        refused.is_empty(),
        "not permissively licensed: {}",
        refused.join(", ")
    );
    println!(
        "all {} dependencies have a permissive licence",
        workspace.dependencies().count()
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::is_permissive;

    #[test]
    fn one_permissive_choice_is_enough_but_every_conjunct_counts() {
        for licence in [
            "MIT",
            "MIT/Apache-2.0",
            "MIT OR LGPL-2.1-or-later",
            "(MIT OR Apache-2.0) AND Unicode-3.0",
        ] {
            assert!(is_permissive(licence), "{licence}");
        }
        for licence in [
            "GPL-2.0-only",
            "MIT AND GPL-3.0-only",
            "MPL-2.0",
            "ours",
            "",
        ] {
            assert!(!is_permissive(licence), "{licence}");
        }
    }
}
