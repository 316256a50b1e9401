//! The release: an archive for people, and a Maven repository for builds.

use std::env::consts::{ARCH, DLL_EXTENSION, EXE_SUFFIX, OS};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::licences::Workspace;
use crate::{cargo, output, root};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const COMPLETIONS: [(&str, &str); 3] = [
    ("bash", "share/bash-completion/completions/reachtrace"),
    ("fish", "share/fish/vendor_completions.d/reachtrace.fish"),
    ("zsh", "share/zsh/site-functions/_reachtrace"),
];

pub fn build(destination: &Path) -> Result<()> {
    output(cargo().args(["build", "--release", "--locked", "--package=reachtrace"]))?;
    let workspace = Workspace::read()?;
    let binary = workspace
        .target_directory
        .join(format!("release/reachtrace{EXE_SUFFIX}"));
    let notices = workspace.notices()?;
    archive(&binary, &notices, destination)?;
    maven_repository(&binary, &notices, &destination.join("maven"))
}

fn archive(binary: &Path, notices: &str, destination: &Path) -> Result<()> {
    let name = format!("reachtrace-{VERSION}-{OS}-{ARCH}");
    let top = destination.join(&name);
    if top.exists() {
        fs::remove_dir_all(&top)?;
    }
    for part in ["agent", "hsdis"] {
        output(
            Command::new(binary)
                .args(["install", part, "--into"])
                .arg(top.join("lib")),
        )?;
    }
    fs::create_dir_all(top.join("bin"))?;
    let program = format!("reachtrace{EXE_SUFFIX}");
    fs::copy(binary, top.join("bin").join(&program))?;
    // `install agent` has put copies of the binary among the libraries; links beside it will do.
    for file in fs::read_dir(top.join("lib"))? {
        let file = file?;
        if file
            .path()
            .extension()
            .is_none_or(|ending| ending != DLL_EXTENSION)
        {
            fs::remove_file(file.path())?;
            platform::symlink(Path::new(&program), &top.join("bin").join(file.file_name()))?;
        }
    }
    for (shell, file) in COMPLETIONS {
        write(
            &top.join(file),
            output(Command::new(binary).args(["completions", shell]))?,
        )?;
    }
    output(
        Command::new(binary)
            .args(["man-pages", "--into"])
            .arg(top.join("share/man/man1")),
    )?;
    write(&top.join("THIRD-PARTY-LICENSES"), notices)?;
    for file in ["README.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(root().join(file), top.join(file))
            .with_context(|| format!("cannot copy {file}"))?;
    }
    let file = format!("{name}.tar.gz");
    output(
        Command::new("tar")
            .current_dir(destination)
            .args(["-czf", &file, &name]),
    )?;
    println!("{}", destination.join(file).display());
    Ok(())
}

/// The artifact is the agent library itself, so that a build can hand its path to `-agentpath:`.
fn maven_repository(binary: &Path, notices: &str, repository: &Path) -> Result<()> {
    let agent = fs::read(output(Command::new(binary).arg("agent-path"))?.trim_end())?;
    let pom = include_str!("agent.pom").replace("@VERSION@", VERSION);
    let directory = repository.join("reachtrace/reachtrace-agent").join(VERSION);
    for (ending, content) in [
        (".pom".to_owned(), pom.as_bytes()),
        (format!("-{OS}-{ARCH}.{DLL_EXTENSION}"), &agent),
        ("-third-party-licenses.txt".to_owned(), notices.as_bytes()),
    ] {
        let name = format!("reachtrace-agent-{VERSION}{ending}");
        write(&directory.join(&name), content)?;
        write(
            &directory.join(name + ".sha1"),
            sha1_smol::Sha1::from(content).hexdigest(),
        )?;
    }
    println!("{}", repository.display());
    Ok(())
}

fn write(file: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    fs::create_dir_all(file.with_file_name(""))?;
    fs::write(file, content).with_context(|| format!("cannot write {}", file.display()))
}
