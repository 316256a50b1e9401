//! Class paths, and the directories and jars on them.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};

use zip::ZipArchive;
use zip::result::ZipError;

use crate::{Error, Result};

const MAX_MANIFEST_BYTES: u64 = 16 << 20;
/// The largest jar inside another.
pub const MAX_NESTED_JAR_BYTES: u64 = 512 << 20;

/// Where Spring Boot's and web archives keep their own classes.
pub const CLASS_FOLDERS: [&str; 2] = ["BOOT-INF/classes/", "WEB-INF/classes/"];
/// Where they keep their libraries.
pub const LIBRARY_FOLDERS: [&str; 3] = ["BOOT-INF/lib/", "WEB-INF/lib/", "WEB-INF/lib-provided/"];

/// A file that is ready to be read, once its size has been accepted.
pub struct Opened<'a> {
    size: u64,
    content: Box<dyn Read + 'a>,
}

impl<'a> Opened<'a> {
    /// A file on disk.
    pub fn file(file: File) -> io::Result<Opened<'a>> {
        Ok(Opened {
            size: file.metadata()?.len(),
            content: Box::new(file),
        })
    }

    /// The content, unless it is longer than `limit` bytes. An archive that understates a size
    /// gets its entry cut off at the limit.
    pub fn within(self, limit: u64) -> io::Result<impl Read + 'a> {
        if self.size > limit {
            let problem = format!("its size is above the limit of {} MiB", limit >> 20);
            return Err(io::Error::new(ErrorKind::FileTooLarge, problem));
        }
        Ok(self.content.take(limit))
    }
}

/// The bytes of a jar, in a file or in memory.
pub trait JarBytes: Read + Seek + Send + Sync {}

impl<R: Read + Seek + Send + Sync> JarBytes for R {}

/// A zip archive.
#[derive(Clone)]
pub struct Jar<R = Box<dyn JarBytes>> {
    path: PathBuf,
    archive: ZipArchive<R>,
}

impl Jar {
    /// Opens the jar at `path`.
    pub fn open(path: &Path) -> Result<Jar> {
        let file = File::open(path).map_err(Error::io("read", path))?;
        Jar::new(path, Box::new(BufReader::new(file)))
    }
}

impl<R: Read + Seek> Jar<R> {
    /// A jar from any source, such as the bytes of a nested one. Messages call it `path`.
    pub fn new(path: &Path, source: R) -> Result<Jar<R>> {
        let archive = ZipArchive::new(source)
            .map_err(|cause| Error::new(path, format!("this is not a readable jar: {cause}")))?;
        let path = path.into();
        Ok(Jar { path, archive })
    }

    /// The names of its entries; those of directories end in `/`.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.archive
            .file_names()
            .filter_map(|name| name.ok())
            .map(String::from)
    }

    /// Whether it has an entry of this name.
    pub fn contains(&self, name: &str) -> bool {
        self.archive.index_for_name(name).is_some()
    }

    /// How messages name one of its entries.
    pub fn locate(&self, name: &str) -> PathBuf {
        format!("{}!/{name}", self.path.display()).into()
    }

    /// The entry of this name, if there is one.
    pub fn open_file(&mut self, name: &str) -> Result<Option<Opened<'_>>> {
        let path = self.locate(name);
        match self.archive.by_name(name) {
            Ok(entry) => Ok(Some(Opened {
                size: entry.size(),
                content: Box::new(entry),
            })),
            Err(ZipError::FileNotFound) => Ok(None),
            Err(cause) => Err(Error::new(&path, cause)),
        }
    }

    /// A main attribute of its manifest, such as `Class-Path` or `Multi-Release`.
    pub fn manifest_attribute(&mut self, name: &str) -> Option<String> {
        let mut bytes = Vec::new();
        let manifest = self.open_file("META-INF/MANIFEST.MF").ok()??;
        manifest
            .within(MAX_MANIFEST_BYTES)
            .ok()?
            .read_to_end(&mut bytes)
            .ok()?;
        main_attribute(&bytes, name)
    }
}

/// A main attribute in the bytes of a manifest.
pub fn main_attribute(manifest: &[u8], name: &str) -> Option<String> {
    let lines = manifest.split(|&byte| byte == b'\n');
    let mut lines = lines
        .map(|line| line.strip_suffix(b"\r").unwrap_or(line))
        .take_while(|line| !line.is_empty());
    let first = lines.find_map(|line| {
        let (key, rest) = line.split_at_checked(name.len())?;
        rest.strip_prefix(b":")
            .filter(|_| key.eq_ignore_ascii_case(name.as_bytes()))
    })?;
    // Lines are wrapped by bytes, so a character may straddle two of them.
    let mut value = first.to_vec();
    value.extend(lines.map_while(|line| line.strip_prefix(b" ")).flatten());
    Some(String::from_utf8_lossy(&value).trim().into())
}

/// One entry of a class path. The files in it are named with `/` on every system.
pub enum Container {
    /// A directory.
    Directory(PathBuf),
    /// A jar.
    Jar(Jar),
}

impl Container {
    /// Opens a directory or a jar.
    pub fn open(path: &Path) -> Result<Container> {
        match path.is_dir() {
            true => Ok(Container::Directory(path.into())),
            false => Jar::open(path).map(Container::Jar),
        }
    }

    /// Whether it has a file or directory of this name.
    pub fn contains(&self, name: &str) -> bool {
        match self {
            Container::Directory(root) => root.join(name.trim_start_matches('/')).exists(),
            Container::Jar(jar) => jar.contains(name) || jar.contains(&format!("{name}/")),
        }
    }

    /// How messages name one of its files.
    pub fn locate(&self, name: &str) -> PathBuf {
        match self {
            Container::Directory(root) => root.join(name),
            Container::Jar(jar) => jar.locate(name),
        }
    }

    /// The file of this name, if there is one.
    pub fn open_file(&mut self, name: &str) -> Result<Option<Opened<'_>>> {
        let path = self.locate(name);
        match self {
            Container::Jar(jar) => jar.open_file(name),
            Container::Directory(_) => match File::open(&path).and_then(Opened::file) {
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
                opened => opened.map(Some).map_err(Error::io("read", &path)),
            },
        }
    }

    /// The jar of this name, if there is a readable one.
    pub fn open_library(&mut self, name: &str) -> Option<Container> {
        let path = self.locate(name);
        let jar = match self {
            _ if !is_jar(&path) => return None,
            Container::Directory(_) => Jar::open(&path),
            Container::Jar(outer) => {
                let mut content = outer
                    .open_file(name)
                    .ok()??
                    .within(MAX_NESTED_JAR_BYTES)
                    .ok()?;
                let mut bytes = Vec::new();
                content.read_to_end(&mut bytes).ok()?;
                Jar::new(&path, Box::new(Cursor::new(bytes)) as _)
            }
        };
        jar.ok().map(Container::Jar)
    }

    /// The sorted names of all files at any depth in `folder`, which is empty or ends in `/`.
    pub fn files_below(&self, folder: &str) -> Result<Vec<String>> {
        let mut names = match self {
            Container::Directory(root) => walk(root, folder)?,
            Container::Jar(jar) => {
                let is_wanted = |name: &String| name.starts_with(folder) && !name.ends_with('/');
                jar.names().filter(is_wanted).collect()
            }
        };
        names.sort_unstable();
        Ok(names)
    }
}

fn walk(root: &Path, folder: &str) -> Result<Vec<String>> {
    let (mut names, mut followed) = (Vec::new(), HashSet::new());
    let mut pending = Vec::from_iter(root.join(folder).is_dir().then(|| folder.to_owned()));
    while let Some(folder) = pending.pop() {
        let directory = root.join(&folder);
        let entries = fs::read_dir(&directory).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        for entry in entries.map_err(Error::io("read", &directory))? {
            let name = format!("{folder}{}", entry.file_name().to_string_lossy());
            let kind = entry.file_type().map_err(Error::io("read", &directory))?;
            if kind.is_symlink() && entry.path().is_dir() {
                // Following each link's target only once ends every cycle.
                if fs::canonicalize(entry.path()).is_ok_and(|target| followed.insert(target)) {
                    pending.push(name + "/");
                }
            } else if kind.is_dir() {
                pending.push(name + "/");
            } else {
                names.push(name);
            }
        }
    }
    Ok(names)
}

/// The directories and jars that the JVM searches for a class path, in order and each once.
/// `dir/*` stands for the jars in `dir`, and a jar brings what its manifest's `Class-Path` names.
/// Entries that do not exist are left out.
pub fn expand(entries: &[PathBuf]) -> Vec<PathBuf> {
    let (mut expanded, mut seen) = (Vec::new(), HashSet::new());
    let mut pending: Vec<PathBuf> = entries.iter().flat_map(|entry| wildcard(entry)).collect();
    pending.reverse();
    while let Some(entry) = pending.pop() {
        let Ok(real) = fs::canonicalize(&entry) else {
            continue;
        };
        if !seen.insert(real.clone()) {
            continue;
        }
        let jar = real.is_file().then(|| Jar::open(&real).ok()).flatten();
        if let Some(urls) = jar.and_then(|mut jar| jar.manifest_attribute("Class-Path")) {
            let base = real.parent().unwrap_or(&real);
            let paths = urls.split_ascii_whitespace().rev().filter_map(url_to_path);
            // A path through `..` would be lost when the jar's directory is deleted, as Surefire's is.
            pending.extend(paths.flat_map(|path| fs::canonicalize(base.join(path))));
        }
        expanded.push(entry);
    }
    expanded
}

/// The modules in an entry of a module path, which is one itself or a directory of them.
pub fn modules(entry: PathBuf) -> Vec<PathBuf> {
    let is_exploded = |path: &Path| path.join("module-info.class").is_file();
    let children = match fs::read_dir(&entry) {
        Ok(children) if !is_exploded(&entry) => children.flatten().map(|child| child.path()),
        _ => return vec![entry],
    };
    let mut modules: Vec<PathBuf> = children
        .filter(|it| is_jar(it) || is_exploded(it))
        .collect();
    modules.sort();
    modules
}

fn is_jar(path: &Path) -> bool {
    let extension = path.extension();
    extension.is_some_and(|end| end.eq_ignore_ascii_case("jar"))
}

fn wildcard(entry: &Path) -> Vec<PathBuf> {
    let or_current = |path: &Path| match path.as_os_str().is_empty() {
        true => PathBuf::from("."),
        false => path.into(),
    };
    let Some(directory) = entry.parent().filter(|_| entry.ends_with("*")) else {
        return vec![or_current(entry)];
    };
    jars_in(&or_current(directory))
}

/// The jars in `directory` itself, sorted. There are none if it cannot be listed.
pub(crate) fn jars_in(directory: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(directory).into_iter().flatten().flatten();
    let mut jars: Vec<PathBuf> = files.map(|file| file.path()).collect();
    jars.retain(|path| is_jar(path));
    jars.sort();
    jars
}

/// The path in a relative URL or a `file:` URL. `None` for any other scheme.
pub fn url_to_path(url: &str) -> Option<PathBuf> {
    let path = match url.split_once(':') {
        Some(("file", path)) => path
            .strip_prefix("//")
            .filter(|p| p.starts_with('/'))
            .unwrap_or(path),
        Some((scheme, _)) if !scheme.contains('/') => return None,
        _ => url,
    };
    let path = percent_encoding::percent_decode_str(path)
        .decode_utf8()
        .ok()?;
    // A drive letter follows the first slash: `file:/C:/lib`.
    let with_drive = path
        .strip_prefix('/')
        .filter(|rest| Path::new(rest).is_absolute());
    Some(with_drive.unwrap_or(&path).into())
}
