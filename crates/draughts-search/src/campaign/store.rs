//! The folder of a campaign: a file that names its game, and one for each job that was finished.
//! `docs/campaigns.md` describes the bytes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use foregone_core::{Error, ErrorKind, GameName, Stop, excerpt};
use foregone_draughts::{Board, Position, Rules};
use foregone_formats::Text;
use foregone_proof::certificate::{
    END, Lemma, put_number, put_part, put_position, read_part, take_number, take_position,
};
use foregone_solve::proving::Standing;

const LABEL: &str = "campaign.txt";
const FORMAT: &str = "foregone campaign 1";
const ENDING: &str = "job";

/// How the claim stands that one side wins from a position: 0 for the mover, and 1 for its opponent.
pub(super) type Finding = (Position, u8, Standing);

/// The front of a job's file. Its lemmas follow.
#[derive(Default)]
pub(super) struct Record {
    /// It is greater than that of each job on whose findings it rests.
    pub(super) generation: u64,
    pub(super) steps: u64,
    /// The number of its lemmas, and of their positions.
    pub(super) lemmas: [u64; 2],
    /// The length of their bytes with the end, and the checksum of those.
    pub(super) seal: [u64; 2],
    pub(super) findings: Vec<Finding>,
}

pub(super) struct Store {
    folder: PathBuf,
    board: Board,
    /// The game's full name, which every checksum of a record starts with.
    game: String,
}

fn seal(bytes: &[u8]) -> [u64; 2] {
    [bytes.len() as u64, crc32fast::hash(bytes).into()]
}

fn failed(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Stop {
    let lead = format!("cannot {verb} {}", path.display());
    move |reason| Error::new(ErrorKind::File, format!("{lead}: {reason}")).into()
}

fn damaged(path: &Path) -> Stop {
    let cause = format!("{} is damaged, or is a job of another game", path.display());
    Error::new(ErrorKind::File, cause)
        .with_fix("restore it, or remove it and every job whose name has a greater number")
        .into()
}

fn short_name(game: &str) -> String {
    let rules = GameName::parse(game).and_then(|it| Rules::from_name(&it)).ok().flatten();
    rules.map_or_else(|| excerpt(game), |it| it.short_name())
}

impl Record {
    fn bytes(&self, board: Board) -> Vec<u8> {
        let mut bytes = Vec::new();
        [self.generation, self.steps, self.lemmas[0], self.lemmas[1]]
            .iter()
            .chain(&self.seal)
            .for_each(|&it| put_number(&mut bytes, it));
        for (position, attacker, standing) in &self.findings {
            put_position(&mut bytes, board, position);
            let (kind, numbers) = match *standing {
                Standing::Open(works) => (0, &works.map(f32::to_bits)[..]),
                Standing::Won(plies) => (1, &[plies][..]),
                Standing::Held => (2, &[][..]),
                Standing::Trusted => (0, &[1_f32.to_bits(); 2][..]),
            };
            put_number(&mut bytes, 2 * kind + u64::from(*attacker));
            numbers.iter().for_each(|&it| put_number(&mut bytes, it.into()));
        }
        bytes
    }

    /// Reads those bytes.
    pub(super) fn parse(mut bytes: &[u8], board: Board) -> Option<Self> {
        let mut number = || take_number(&mut bytes);
        let mut record = Self {
            generation: number()?,
            steps: number()?,
            lemmas: [number()?, number()?],
            seal: [number()?, number()?],
            findings: Vec::new(),
        };
        while !bytes.is_empty() {
            let position = take_position(&mut bytes, board)?;
            let mut number = || u32::try_from(take_number(&mut bytes)?).ok();
            let kind = number()?;
            let standing = match kind / 2 {
                0 => Standing::Open([number()?, number()?].map(f32::from_bits)),
                1 => Standing::Won(number().filter(|&it| it < 1 << 29)?),
                2 => Standing::Held,
                _ => return None,
            };
            record.findings.push((position, kind as u8 % 2, standing));
        }
        Some(record)
    }
}

impl Store {
    /// Opens a folder, or starts a campaign there.
    pub(super) fn open(folder: &Path, rules: &Rules) -> Result<Self, Stop> {
        let store = Self { folder: folder.to_owned(), board: rules.board, game: rules.full_name() };
        let (path, label) = (folder.join(LABEL), format!("{FORMAT}\n{}\n", store.game));
        fs::create_dir_all(folder).map_err(failed("make", folder))?;
        let (cause, fix) = match File::open(&path) {
            Ok(file) => {
                let found = Text::from_reader(&path.to_string_lossy(), file)?;
                match Vec::from_iter(found.content().split_whitespace())[..] {
                    ["foregone", "campaign", "1", game] if game == store.game => return Ok(store),
                    ["foregone", "campaign", "1", game] => {
                        (format!("a campaign for {}", short_name(game)), "name another folder")
                    }
                    ["foregone", "campaign", version, ..] if version != "1" => {
                        ("a campaign that this release cannot read".to_owned(), "upgrade foregone")
                    }
                    _ => (format!("a damaged {LABEL}"), "restore that file"),
                }
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(failed("read", &path)(error));
            }
            Err(_) if store.jobs()?.is_empty() => {
                return store.publish(&path, label.as_bytes()).map(|()| store);
            }
            Err(_) => (format!("jobs, but no {LABEL} to name their game"), "restore that file"),
        };
        Err(Error::input(format!("{} has {cause}", folder.display()), fix).into())
    }

    /// A file appears whole or not at all.
    fn publish(&self, path: &Path, bytes: &[u8]) -> Result<(), Stop> {
        let write = || {
            let mut draft = tempfile::Builder::new()
                .prefix(".draft")
                .make_in(&self.folder, |it| File::create_new(it))?;
            draft.write_all(bytes)?;
            draft.as_file().sync_all()?;
            Ok(draft.persist(path).map(drop)?)
        };
        write().map_err(failed("write", path))
    }

    /// The files of the finished jobs, in the order of their names.
    pub(super) fn jobs(&self) -> Result<Vec<PathBuf>, Stop> {
        let paths =
            fs::read_dir(&self.folder).and_then(|all| all.map(|it| Ok(it?.path())).collect());
        let mut paths: Vec<PathBuf> = paths.map_err(failed("read", &self.folder))?;
        // Some systems leave a hidden file beside each that they copy.
        let is_hidden = |path: &Path| {
            path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."))
        };
        paths.retain(|it| it.extension().is_some_and(|it| it == ENDING) && !is_hidden(it));
        foregone_core::Arrange::arrange(&mut paths[..]);
        Ok(paths)
    }

    fn checksum(&self, front: &[u8]) -> u32 {
        crc32fast::hash(&[self.game.as_bytes(), front].concat())
    }

    /// Stores a job, with the bytes of its lemmas.
    pub(super) fn write(&self, mut record: Record, mut lemmas: Vec<u8>) -> Result<(), Stop> {
        lemmas.push(END);
        record.seal = seal(&lemmas);
        let (front, mut bytes) = (record.bytes(self.board), Vec::new());
        let checksum = self.checksum(&front);
        put_part(&mut bytes, &[&checksum.to_le_bytes(), &front[..]].concat());
        bytes.append(&mut lemmas);
        let name =
            format!("{:08}-{checksum:08x}{:08x}.{ENDING}", record.generation, record.seal[1]);
        self.publish(&self.folder.join(name), &bytes)
    }

    /// The record of a job, and the bytes of its lemmas.
    pub(super) fn read(&self, path: &Path) -> Result<(Record, Vec<u8>), Stop> {
        let mut input = &fs::read(path).map_err(failed("read", path))?[..];
        let part = read_part(&mut input).map_err(|_| damaged(path))?;
        let front =
            part.split_first_chunk().filter(|it| self.checksum(it.1).to_le_bytes() == *it.0);
        let record = front.and_then(|it| Record::parse(it.1, self.board));
        Ok((
            record.filter(|it| it.seal == seal(input)).ok_or_else(|| damaged(path))?,
            input.to_vec(),
        ))
    }

    /// The lemmas of a job.
    pub(super) fn lemmas(&self, path: &Path) -> Result<Vec<Lemma>, Stop> {
        let mut input = &self.read(path)?.1[..];
        let all = std::iter::from_fn(|| Lemma::read(&mut input, self.board).transpose());
        all.collect::<Result<_, _>>().map_err(|_| damaged(path))
    }
}
