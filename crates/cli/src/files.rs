//! Reads and writes the files that a command names. No output replaces an input, or leaves a stump.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use clap::ArgMatches;
use foregone::{Error, ErrorKind, Text};
use same_file::Handle;
use tempfile::NamedTempFile;

/// Reads a file, or standard input for `-`.
pub(crate) fn read(path: &Path) -> Result<Text, Error> {
    match path == "-" {
        true => Text::from_reader("standard input", io::stdin().lock()),
        false => Text::read(path),
    }
}

/// The same for a file that may be too large to hold, with its name.
pub(crate) fn open(path: &Path) -> Result<(String, Box<dyn Read + Send>), Error> {
    if path == "-" {
        return Ok(("standard input".to_owned(), Box::new(io::stdin())));
    }
    let unreadable =
        |reason| Error::new(ErrorKind::File, format!("cannot read {}: {reason}", path.display()));
    Ok((path.display().to_string(), Box::new(File::open(path).map_err(unreadable)?)))
}

/// The file that an argument stands for: `@FILE`, or `-` for standard input.
pub(crate) fn file_named(argument: &str) -> Option<&Path> {
    argument.strip_prefix('@').or((argument == "-").then_some(argument)).map(Path::new)
}

/// The files that a game's name may stand for. Its options follow a comma or a colon.
fn files_in(name: &str) -> impl Iterator<Item = &Path> {
    let kind = name.split_once(':').filter(|it| it.0.to_lowercase().contains("graph"));
    let path = kind.map(|it| it.1).or(name.to_lowercase().contains(".toml").then_some(name));
    let path = path.unwrap_or_default();
    let ends = path.match_indices([',', ':']).map(|mark| mark.0).chain([path.len()]);
    ends.map(|end| Path::new(path[..end].trim()))
}

/// Refuses, before any work is done, outputs that would replace an input or each other.
pub(crate) fn check_apart(mut matches: &ArgMatches) -> Result<(), Error> {
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    // Every command has the same names for these arguments, so that a new one is covered too.
    while let Some((_, command)) = matches.subcommand() {
        matches = command;
    }
    for id in matches.ids().map(clap::Id::as_str) {
        for value in matches.get_raw(id).into_iter().flatten() {
            match (id, value.to_str()) {
                ("out" | "sheet" | "proof" | "picture" | "tree", _) => {
                    outputs.push(Path::new(value))
                }
                ("batch" | "file" | "files" | "graph" | "race", _) => inputs.push(Path::new(value)),
                ("position" | "moves", Some(text)) => inputs.extend(file_named(text)),
                ("game", Some(name)) => inputs.extend(files_in(name)),
                _ => {}
            }
        }
    }
    outputs.retain(|&path| path != "-" && !is_stream(path));
    for (at, path) in outputs.iter().enumerate() {
        let is_input = |&input: &&Path| match input == "-" {
            true => {
                Handle::stdin().is_ok_and(|it| Handle::from_path(path).is_ok_and(|own| own == it))
            }
            false => input.is_file() && same_file::is_same_file(input, path).unwrap_or(false),
        };
        let cause = match () {
            () if inputs.iter().any(is_input) => "is an input, and writing would overwrite it",
            () if outputs[..at].iter().any(|other| target(other) == target(path)) => {
                "is named for two outputs"
            }
            () => continue,
        };
        return Err(Error::new(ErrorKind::Input, format!("{} {cause}", path.display()))
            .with_fix("name another file"));
    }
    Ok(())
}

/// Whether a path names a device or a pipe, which can only be written in place.
fn is_stream(path: &Path) -> bool {
    let is_alias =
        path.starts_with("/dev") && !path.starts_with("/dev/shm") || path.starts_with("/proc");
    is_alias || fs::metadata(path).is_ok_and(|it| !it.is_file())
}

/// The file that a path leads to through any links.
fn target(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let in_folder = |_| Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?));
    whole.canonicalize().map_or_else(in_folder, Some).unwrap_or(whole)
}

/// An output, which takes the place of any old file only when it is finished.
pub(crate) struct Saving<'a> {
    path: &'a Path,
    sink: Sink,
}

enum Sink {
    Draft(NamedTempFile),
    Stream(File),
}

pub(crate) fn unwritable(path: &Path, reason: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::File, format!("cannot write {}: {reason}", path.display()))
}

impl<'a> Saving<'a> {
    pub(crate) fn new(path: &'a Path) -> Result<Self, Error> {
        let draft = || {
            let (target, open) = (target(path), |path: &Path| File::create_new(path));
            // A rename would replace a file that may not be written.
            let old = File::options().append(true).open(&target).and_then(|it| it.metadata());
            let old = old.map(Some).or_else(|it| {
                if it.kind() == io::ErrorKind::NotFound { Ok(None) } else { Err(it) }
            })?;
            let draft = tempfile::Builder::new()
                .prefix(".foregone")
                .make_in(target.parent().unwrap_or(&target), open)?;
            old.map(|old| draft.as_file().set_permissions(old.permissions())).transpose()?;
            Ok(Sink::Draft(draft))
        };
        let sink = if is_stream(path) { File::create(path).map(Sink::Stream) } else { draft() };
        Ok(Self { path, sink: sink.map_err(|reason| unwritable(path, reason))? })
    }

    pub(crate) fn file(&mut self) -> &mut File {
        match &mut self.sink {
            Sink::Draft(draft) => draft.as_file_mut(),
            Sink::Stream(file) => file,
        }
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.file().write_all(bytes).map_err(|reason| unwritable(self.path, reason))
    }

    pub(crate) fn finish(self) -> Result<(), Error> {
        let Sink::Draft(draft) = self.sink else { return Ok(()) };
        let kept = draft.as_file().sync_all().and_then(|()| Ok(draft.persist(target(self.path))?));
        kept.map(drop).map_err(|reason| unwritable(self.path, reason))
    }
}

/// Writes a whole file.
pub(crate) fn save(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    let mut saving = Saving::new(path)?;
    saving.write(contents.as_ref())?;
    saving.finish()
}
