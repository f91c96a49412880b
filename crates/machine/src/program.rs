//! The instructions. Each works on a column of values, one for each of up to 128 lines of play.

/// The most words in a set of squares.
pub const MOST_SET_WORDS: usize = 8;

/// A column to read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Operand {
    /// Its number.
    pub column: u16,
    /// All ones, or 0 for a constant, of which only the first vector is filled.
    pub stride: u8,
}

/// A shift to the left and then one to the right, of which one is by 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shift(pub u8, pub u8);

/// What an instruction makes of its operands `a`, `b` and `c`. A truth is all ones, or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// `a & b`
    And,
    /// `a | b`
    Or,
    /// `a ^ b`
    Xor,
    /// `a & !b`
    Without,
    /// `a + b`
    Add,
    /// `a - b`
    Subtract,
    /// `a * b`
    Multiply,
    /// `a == b`
    Equal,
    /// `a < b`, with signs.
    Less,
    /// `b` where `a` has ones, and otherwise `c`.
    Select,
    /// The ones in `a`.
    Count,
    /// `shift(a) & b | c`
    Step(Shift),
    /// `shift(a) & b`, joined with the same of that, for so many steps.
    Ride(Shift, u8),
    /// The program's [`Flood`] of this number.
    Flood(u16),
}

/// One step of a block.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    /// What it does.
    pub op: Op,
    /// The column that it writes.
    pub to: u16,
    /// Those that it reads.
    pub from: [Operand; 3],
}

/// Part of a step between squares: a shift from one word of a set to another, and where it may land.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hop {
    /// The two words.
    pub words: [u8; 2],
    /// The shift.
    pub shift: Shift,
    /// The bits of the second word.
    pub lands: u64,
}

/// Grows a set within another until it can grow no more.
#[derive(Clone, Debug)]
pub struct Flood {
    /// For each word, that of the set and that of the other.
    pub words: Vec<[Operand; 2]>,
    /// How it grows.
    pub hops: Vec<Hop>,
    /// The word to give.
    pub word: u8,
}

/// Instructions, and then where their lines of play go on.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// The column with the place of each of its lines in the block above. That of its pick is next.
    pub places: u16,
    /// The columns above that it copies in the order of those places, to the columns after that.
    pub gathered: Vec<u16>,
    /// They all run next.
    pub instructions: Vec<Instruction>,
    /// Each is taken in turn.
    pub exits: Vec<Exit>,
}

/// A way on from a block.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each case says what its fields are")]
pub enum Exit {
    /// A line for each bit of a `set`.
    Pick { set: Operand, block: Block },
    /// The lines in which a `test` is not 0.
    Keep { test: Operand, block: Block },
    /// A row of output for each line.
    Write(Vec<Operand>),
}

/// Turns each row into any number of rows.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The words in a row of input, which go to the first columns.
    pub inputs: usize,
    /// The values of the next columns.
    pub constants: Vec<u64>,
    /// The number of columns.
    pub columns: usize,
    /// Its floods.
    pub floods: Vec<Flood>,
    /// Where it starts.
    pub top: Block,
    /// The number of its instructions.
    pub length: usize,
}
