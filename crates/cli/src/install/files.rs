//! Writes a set of files, all or none, and loses nothing that was there.

use std::borrow::Cow;
use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::{NamedTempFile, TempPath};

use crate::terminal::Plain;

pub struct File<'a> {
    path: PathBuf,
    content: Cow<'a, [u8]>,
    executable: bool,
}

/// What became of a file.
pub struct Outcome {
    path: PathBuf,
    written: bool,
    backup: Option<PathBuf>,
}

impl<'a> File<'a> {
    pub fn code(path: PathBuf, content: &'a [u8]) -> Self {
        Self {
            path,
            content: content.into(),
            executable: true,
        }
    }

    pub fn text(path: PathBuf, content: String) -> Self {
        Self {
            path,
            content: content.into_bytes().into(),
            executable: false,
        }
    }

    /// The files that make `binary` the program `name` in `directory`.
    pub fn program(directory: &Path, name: &str, binary: &'a [u8]) -> Vec<Self> {
        let program = Self::code(directory.join(format!("{name}{EXE_SUFFIX}")), binary);
        let launcher =
            platform::launcher(name).map(|(name, text)| Self::text(directory.join(name), text));
        [program].into_iter().chain(launcher).collect()
    }

    fn is_in_place(&self) -> bool {
        let alike = fs::metadata(&self.path)
            .is_ok_and(|it| it.is_file() && it.len() == self.content.len() as u64);
        alike
            && (!self.executable || platform::is_executable(&self.path))
            && fs::read(&self.path).is_ok_and(|found| found == *self.content)
    }

    /// Writes the content beside its place. Renaming it there disturbs no JVM that has the old one mapped.
    fn stage(&self) -> Result<TempPath> {
        let directory = self.path.parent().context("it has no directory")?;
        fs::create_dir_all(directory)?;
        // Unlike a plain temporary file, this one gets the rights of any new file.
        let mut staged: NamedTempFile =
            tempfile::Builder::new().make_in(directory, |path| fs::File::create_new(path))?;
        staged.write_all(&self.content)?;
        if self.executable {
            platform::make_executable(staged.path())?;
        }
        Ok(staged.into_temp_path())
    }
}

/// This very program, which answers to the name that it is called by.
pub fn own_binary() -> Result<Vec<u8>> {
    env::current_exe()
        .and_then(fs::read)
        .context("cannot read the reachtrace binary")
}

/// Puts `files` in place. One that is there already with other content needs `force`.
pub fn write(files: &[File], force: bool) -> Result<Vec<Outcome>> {
    let (same, new): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.is_in_place());
    let in_the_way = new.iter().filter(|file| is_taken(&file.path));
    let in_the_way: Vec<_> = in_the_way
        .map(|file| file.path.display().to_string())
        .collect();
    ensure!(
        force || in_the_way.is_empty(),
        "nothing was installed, so as not to overwrite {}; --force replaces files and keeps a backup of each",
        in_the_way.join(", ")
    );
    let failure = |file: &File| format!("cannot write {}", file.path.display());
    let staged = new
        .iter()
        .map(|file| file.stage().with_context(|| failure(file)));
    let staged = staged.collect::<Result<Vec<_>>>()?;

    let unchanged = same.iter().map(|file| Outcome {
        path: file.path.clone(),
        written: false,
        backup: None,
    });
    let mut outcomes: Vec<_> = unchanged.collect();
    for (file, staged) in new.into_iter().zip(staged) {
        let backup = back_up(&file.path)?;
        staged.persist(&file.path).with_context(|| failure(file))?;
        outcomes.push(Outcome {
            path: file.path.clone(),
            written: true,
            backup,
        });
    }
    Ok(outcomes)
}

pub fn report(outcomes: &[Outcome]) {
    for Outcome {
        path,
        written,
        backup,
    } in outcomes
    {
        let verb = if *written { "installed" } else { "unchanged" };
        anstream::println!("{verb} {}", Plain(path.display()));
        report_backup(backup.as_deref());
    }
}

pub fn report_backup(backup: Option<&Path>) {
    if let Some(backup) = backup {
        anstream::println!("  the old one is now {}", Plain(backup.display()));
    }
}

/// Moves whatever is at `path` to the first free one of `NAME.bak`, `NAME.bak2`, …
pub fn back_up(path: &Path) -> Result<Option<PathBuf>> {
    if !is_taken(path) {
        return Ok(None);
    }
    let numbered = (2..).map(|number| format!(".bak{number}"));
    let mut names = [".bak".to_owned()]
        .into_iter()
        .chain(numbered)
        .map(|suffix| {
            let mut name = path.as_os_str().to_owned();
            name.push(suffix);
            PathBuf::from(name)
        });
    let backup = names
        .find(|name| !is_taken(name))
        .context("no name is free")?;
    fs::rename(path, &backup).with_context(|| format!("cannot move {} aside", path.display()))?;
    Ok(Some(backup))
}

/// Unlike `Path::exists`, this counts a link that leads nowhere.
fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Puts `files` in place within a directory of our own making, where nothing can be lost.
pub fn overwrite(files: &[File]) -> Result<()> {
    files
        .iter()
        .try_for_each(|file| Ok(file.stage()?.persist(&file.path)?))
}
