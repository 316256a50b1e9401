//! `install plugin-home`: a JDK that Native Build Tools take for a GraalVM.
//!
//! The plugins start the `java` beside `native-image` and name the agent with `-agentlib:`. HotSpot
//! looks for it in the JDK that its own files really lie in, so links to a JDK would not do.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::files::{self, File};
use super::{agent, jdk, native_image, quoted};
use crate::terminal::Plain;

/// Large parts of a JDK that no build needs.
const LEFT_OUT: [&str; 5] = ["demo", "docs", "man", "src.zip", "lib/src.zip"];

/// Before they build an image, the plugins look here for the formats that the builder reads.
const SCHEMAS: &str = "lib/svm/schemas";

/// The Gradle plugin runs the JVM of `JAVA_HOME` only if its `release` file mentions GraalVM.
const RELEASE_LINE: &str = "REACHTRACE=\"stands in for GraalVM in Native Build Tools\"\n";

#[derive(clap::Args)]
pub struct Arguments {
    /// The home to make
    #[arg(value_name = "DIR")]
    home: PathBuf,
    /// The JDK to copy [default: JAVA_HOME, or that of java on the path]
    #[arg(long, value_name = "JDK")]
    java_home: Option<PathBuf>,
    /// The GraalVM to which native-image forwards [default: GRAALVM_HOME, or one found when it runs]
    #[arg(long, value_name = "HOME")]
    graalvm: Option<PathBuf>,
    /// Replace an earlier plugin home, keeping it as DIR.bak
    #[arg(long)]
    force: bool,
}

pub fn install(arguments: &Arguments) -> Result<()> {
    let source = arguments
        .java_home
        .as_deref()
        .map_or_else(jdk::current, jdk::checked)?;
    let builder = native_image::choose(arguments.graalvm.as_deref(), &source)?;
    let home: PathBuf = path::absolute(&arguments.home)?.components().collect();
    let is_empty = fs::read_dir(&home).is_ok_and(|mut entries| entries.next().is_none());
    if !is_empty && home.symlink_metadata().is_ok() {
        let name = home.display();
        ensure!(
            native_image::is_plugin_home(&home),
            "{name} exists and is no plugin home; name a new directory"
        );
        ensure!(
            arguments.force,
            "{name} is a plugin home already; --force replaces it and keeps a backup"
        );
    }

    let backup = make(&home, &source, builder.as_deref(), is_empty)
        .with_context(|| format!("cannot make {}", home.display()))?;

    anstream::println!(
        "installed {}, a copy of {}",
        Plain(home.display()),
        Plain(source.display())
    );
    files::report_backup(backup.as_deref());
    match builder {
        Some(builder) => anstream::println!(
            "  its native-image forwards to {}",
            Plain(builder.display())
        ),
        None => {
            anstream::println!("  it builds no images, unless it finds a GraalVM when asked to")
        }
    }
    let home = quoted(&home);
    anstream::println!("\nUse it as you would a GraalVM:");
    anstream::println!(
        "  GRAALVM_HOME={home} mvn -Pnative -Dagent=true -DskipNativeTests test native:metadata-copy"
    );
    anstream::println!("  GRAALVM_HOME={home} gradle -Pagent test metadataCopy");
    Ok(())
}

/// Builds the home beside its place and then moves it there. Returns the backup of an earlier one.
fn make(
    home: &Path,
    source: &Path,
    builder: Option<&Path>,
    is_empty: bool,
) -> Result<Option<PathBuf>> {
    let parent = home.parent().context("it has no parent directory")?;
    let existing = parent
        .ancestors()
        .find_map(|ancestor| ancestor.canonicalize().ok());
    ensure!(
        !existing.is_some_and(|it| it.starts_with(source)),
        "it lies within the JDK that it copies"
    );
    fs::create_dir_all(parent)?;
    let scratch = tempfile::tempdir_in(parent)?;
    let staged = scratch.path().join("home");
    copy_tree(source, &staged)?;
    let graalvm = builder.and_then(|builder| builder.ancestors().nth(2));
    if let Some(schemas) = graalvm.map(|it| it.join(SCHEMAS)).filter(|it| it.is_dir()) {
        copy_tree(&schemas, &staged.join(SCHEMAS))?;
    }
    equip(&staged, builder)?;
    if is_empty {
        fs::remove_dir(home)?;
    }
    let backup = files::back_up(home)?;
    fs::rename(&staged, home)?;
    Ok(backup)
}

/// Follows links, since distributions keep parts of a JDK elsewhere.
fn copy_tree(source: &Path, target: &Path) -> Result<()> {
    let wanted = |entry: &walkdir::DirEntry| {
        !LEFT_OUT
            .iter()
            .any(|part| entry.path() == source.join(part))
    };
    for entry in WalkDir::new(source)
        .follow_links(true)
        .into_iter()
        .filter_entry(wanted)
    {
        let entry = match entry {
            Ok(entry) => entry,
            // A link to a package that is not installed, or to a directory above it.
            Err(error) if error.path().is_some_and(Path::is_symlink) => continue,
            Err(error) => bail!(error),
        };
        let copy = target.join(entry.path().strip_prefix(source)?);
        let copied = if entry.file_type().is_dir() {
            fs::create_dir_all(copy)
        } else {
            fs::copy(entry.path(), copy).map(drop)
        };
        copied.with_context(|| format!("cannot copy {}", entry.path().display()))?;
    }
    Ok(())
}

fn equip(home: &Path, builder: Option<&Path>) -> Result<()> {
    let layout = jdk::layout(home);
    let binary = files::own_binary()?;
    let release =
        fs::read_to_string(home.join("release")).context("the JDK has no release file")?;
    let release = format!(
        "{}\n{RELEASE_LINE}",
        release.replace(RELEASE_LINE, "").trim_end()
    );
    let mut files = agent::stand_ins(&layout, &binary)?;
    files.extend(native_image::files(home, builder, &binary)?);
    files.push(File::text(home.join("release"), release));
    files::overwrite(&files)?;

    let java = platform::command(layout.programs.join("java").as_os_str())
        .arg("-version")
        .output()?;
    let complaint = String::from_utf8_lossy(&java.stderr);
    ensure!(
        java.status.success(),
        "this JDK does not run when it is copied: {}",
        complaint.trim()
    );
    Ok(())
}
