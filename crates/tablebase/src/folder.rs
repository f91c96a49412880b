//! The files that hold one game's tables.

use std::fs;
use std::io::ErrorKind;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};

use foregone_core::{Arrange, Cell, Error, Options, Request, Stage, Stop};
use foregone_store::cells::{self, write_cells};
use foregone_store::{
    Draft, Header, Lock, StoreError, TableFile, Tally, keyed, packed, partial_path,
};

use crate::{Method, Scheme};

/// The ending of a finished table's name.
pub(crate) const EXTENSION: &str = "fgt";
const SCRATCH: &str = "scratch";

/// The folder of one game's tables. It also serves as its [`Scheme`].
#[derive(Clone, Debug)]
pub struct Folder<S> {
    scheme: S,
    path: PathBuf,
    /// How it builds.
    pub method: Method,
}

impl<S> Deref for Folder<S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.scheme
    }
}

/// The names in a folder, which need not exist.
pub(crate) fn entries(folder: &Path) -> Result<Vec<String>, StoreError> {
    let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
    match fs::read_dir(folder).and_then(|all| all.map(|it| it.map(name)).collect()) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        names => names.map_err(StoreError::reading(folder)),
    }
}

/// Deletes a file, and gives its size if it was there.
fn delete(path: &Path) -> Result<Option<u64>, StoreError> {
    match fs::metadata(path).and_then(|file| fs::remove_file(path).map(|()| file.len())) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some).map_err(StoreError::writing(path)),
    }
}

/// Deletes a folder. Another builder that is still writing there will do that when it has finished.
pub(crate) fn delete_folder(path: &Path) -> Result<(), StoreError> {
    match fs::remove_dir_all(path) {
        Err(error)
            if [ErrorKind::NotFound, ErrorKind::DirectoryNotEmpty].contains(&error.kind()) =>
        {
            Ok(())
        }
        other => other.map_err(StoreError::writing(path)),
    }
}

impl<S: Scheme> Folder<S> {
    /// The game's own folder. Nothing is created until a table is written.
    pub fn new(scheme: S, options: &Options) -> Result<Self, Error> {
        let method = Method::of(options.chosen_builder())?;
        Ok(Self {
            path: options.table_root()?.join(scheme.folder_name()),
            method: if scheme.has_kernel() { method } else { Method::General },
            scheme,
        })
    }

    /// The same folder, [for a build](Scheme::aimed_at) of up to so many pieces.
    #[must_use]
    pub fn aimed_at(&self, pieces: u32) -> Self {
        Self { scheme: self.scheme.aimed_at(pieces), ..self.clone() }
    }

    /// Where a job of this build leaves what later ones need of a slice.
    pub fn scratch_path(&self, slice: S::Slice) -> PathBuf {
        let folder = self.path.join(SCRATCH).join(self.scratch_name().unwrap_or_default());
        folder.join(format!("{}.{EXTENSION}", self.stem(slice)))
    }

    /// Keeps other builders from deleting those files, if there are any.
    pub(crate) fn hold_scratch(&self, waiting: &Stage) -> Result<Option<Lock>, Stop> {
        let hold = |name: String| Lock::wait(waiting, || Lock::try_share(&self.path, &name));
        self.scratch_name().map(hold).transpose()
    }

    /// Deletes them, unless another builder holds them.
    pub(crate) fn remove_scratch(&self) -> Result<(), StoreError> {
        let all = self.path.join(SCRATCH);
        if let Some(name) = self.scratch_name().filter(|it| all.join(it).exists())
            && let Some(_lock) = Lock::try_take(&self.path, &name)?
        {
            delete_folder(&all.join(name))?;
        }
        Ok(())
    }

    /// A request for these tables, with enough memory for work that needs some bytes.
    pub fn request(&self, options: &Options, bytes: f64) -> Request {
        let mut request = options.request(&self.names().short, bytes);
        (request.wdl, request.per_side) = (S::VALUES.is_some(), self.per_side());
        request
    }

    /// Where the folder is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn stem(&self, slice: S::Slice) -> String {
        self.name(slice).replace(':', "-")
    }

    pub(crate) fn with_stem(&self, stem: &str) -> Option<S::Slice> {
        self.slice_called(&stem.replace('-', ":")).filter(|&slice| self.stem(slice) == stem)
    }

    /// Where a table is kept.
    pub fn path_of(&self, slice: S::Slice) -> PathBuf {
        self.path.join(format!("{}.{EXTENSION}", self.stem(slice)))
    }

    /// The number of pieces in a table.
    pub fn pieces_in(&self, slice: S::Slice) -> u32 {
        S::pieces(self.material(slice))
    }

    /// Whether a table's file exists.
    pub fn has(&self, slice: S::Slice) -> bool {
        self.pieces_in(slice) <= S::MOST_PIECES && self.path_of(slice).exists()
    }

    /// Whether every table of a material exists.
    pub fn has_all(&self, material: S::Material) -> bool {
        self.slices(material).into_iter().all(|slice| self.has(slice))
    }

    fn list_with(&self, extensions: &[&str]) -> Result<Vec<S::Slice>, StoreError> {
        let slice = |name: &String| {
            self.with_stem(name.rsplit_once('.').filter(|it| extensions.contains(&it.1))?.0)
        };
        let keyed = |slice| ((self.pieces_in(slice), self.name(slice)), slice);
        let mut all: Vec<_> = entries(&self.path)?.iter().filter_map(slice).map(keyed).collect();
        all.retain(|it| self.includes(self.material(it.1)));
        all.arrange_with(|a, b| a.0 < b.0);
        all.dedup();
        Ok(all.into_iter().map(|it| it.1).collect())
    }

    /// The tables on disk, fewest pieces first.
    pub fn list(&self) -> Result<Vec<S::Slice>, StoreError> {
        self.list_with(&[EXTENSION])
    }

    /// The same, for work that can do without tables. A folder that cannot be read gives none.
    pub fn in_reach(&self) -> Vec<S::Slice> {
        self.list().unwrap_or_default()
    }

    /// Deletes the tables of up to so many pieces, and their parts. It gives each with its size.
    pub fn remove(&self, most_pieces: u32) -> Result<Vec<(S::Slice, u64)>, StoreError> {
        self.remove_parts(|material| S::pieces(material) <= most_pieces)?;
        delete_folder(&self.path.join(SCRATCH))?;
        let (mut slices, mut removed) = (self.list_with(&[EXTENSION, "partial"])?, Vec::new());
        slices.retain(|&slice| self.pieces_in(slice) <= most_pieces);
        for slice in slices {
            let (path, lock) = (self.path_of(slice), self.try_lock(self.material(slice))?);
            // With the lock there is no writer, so what a killed build left half written goes too.
            if lock.is_some() {
                delete(&partial_path(&path))?;
            }
            removed.extend(delete(&path)?.map(|bytes| (slice, bytes)));
        }
        Ok(removed)
    }

    /// The right to build a material, unless another builder has it.
    pub fn try_lock(&self, material: S::Material) -> Result<Option<Lock>, StoreError> {
        let stems = self.slices(material).into_iter().map(|slice| self.stem(slice));
        Lock::try_take(&self.path, &stems.min().unwrap_or_default())
    }

    /// The header of a table of cells.
    pub fn header(&self, slice: S::Slice, tally: Tally) -> Header {
        let (words, cells) = self.describe(slice, &self.index(slice));
        Self::header_of(words, cells.unwrap_or(0), tally)
    }

    fn header_of(words: [String; 4], cells: u64, tally: Tally) -> Header {
        match S::VALUES {
            Some(coding) => packed::header(words, coding, cells, tally),
            None => cells::header(words, cells, tally),
        }
    }

    /// Opens a table, and checks that it is the one that its name promises.
    pub fn open(&self, slice: S::Slice) -> Result<TableFile, StoreError> {
        Ok(self.open_indexed(slice)?.0)
    }

    pub(crate) fn open_indexed(
        &self,
        slice: S::Slice,
    ) -> Result<(TableFile, S::Index), StoreError> {
        let (file, index) = (TableFile::open(&self.path_of(slice))?, self.index(slice));
        let Header { slice_cells, tally, .. } = *file.header();
        file.expect(&match self.describe(slice, &index) {
            (words, Some(cells)) => Self::header_of(words, cells, tally),
            (words, None) => keyed::header(words, slice_cells, tally),
        })?;
        Ok((file, index))
    }

    /// Writes a table in the narrowest cells that hold it. `fill` appends the cells of a range.
    pub fn write<C: Cell>(
        &self,
        slice: S::Slice,
        tally: Tally,
        fill: impl Fn(Range<u64>, &mut Vec<C>) + Sync,
    ) -> Result<Draft, StoreError> {
        write_cells(&self.path_of(slice), &self.header(slice, tally), fill)
    }
}
