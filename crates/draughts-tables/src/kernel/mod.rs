//! The fast table builder, which solves a whole row of positions with each vector instruction.
//!
//! One piece of a material is chosen as the **lane** piece, and the others are **fixed**. A **row**
//! has a cell for each square of the lane piece. A **block** is every row with one placement of the
//! fixed men, for both sides to move. Cells are coded so that the best move is an unsigned maximum
//! and an impossible position is zero; a blocked move therefore needs no test, as it reads a zero.
//!
//! | Module | Job |
//! | --- | --- |
//! | `builder`, `job` | keep the finished tables at hand, and solve and write the next |
//! | `cone`, `reach` | solve only the blocks that one position can reach, in memory |
//! | `portion`, `span` | solve one part of a material, reading only what its moves lead to |
//! | `layout` | chooses the lane piece, and estimates time and memory |
//! | `levels` | takes the blocks in an order where men's steps lead to finished ones |
//! | `opening`, `captures` | give each row what is known from outside its block |
//! | `iterate`, `lane`, `kings` | settle the moves inside a block, which may cycle |
//! | `resets` | count the plies to a drawing rule's next reset, in place of those to the end |
//! | `export`, `sheet` | hold a finished table, and convert it to and from its file |
//! | `context`, `group`, `ranks` | look-up tables |
//! | `block`, `row` | memory and vectors |

mod block;
mod builder;
mod captures;
mod cone;
mod context;
mod export;
mod group;
mod iterate;
mod job;
mod kings;
mod lane;
mod layout;
mod levels;
mod opening;
mod portion;
mod ranks;
mod reach;
mod resets;
mod row;
mod sheet;
mod span;

pub(crate) use builder::Builder;
pub use cone::{Cone, ConePlan};
pub(crate) use job::{Order, Scope};
pub(crate) use layout::{Needs, holds};
pub(crate) use portion::Portions;
