//! The command line's words for a remedy: a flag, or a whole command.

use foregone::Remedy;

pub(crate) fn as_flag(remedy: &Remedy) -> Option<String> {
    let flag = match remedy {
        Remedy::Memory(bytes) => return Some(format!("--memory {}", Remedy::size(*bytes))),
        Remedy::Format(format) => return Some(format!("--format {format}")),
        Remedy::Time => "--time",
        Remedy::Tables => "--tables",
        Remedy::Pieces => "--pieces",
        Remedy::Depth => "--depth",
        Remedy::Placements => "--placements",
        Remedy::Moves => "--moves",
        Remedy::Batch => "--batch",
        Remedy::Proof => "--proof",
        Remedy::Deep => "--deep",
        Remedy::Game => "--game",
        Remedy::From => "--from",
        Remedy::AllStarts => "--all",
        Remedy::Exact => "--exact",
        Remedy::Weights => "--weights",
        Remedy::Normalize => "--normalize",
        Remedy::Undirected => "--undirected",
        Remedy::Transpose => "--transpose",
        Remedy::Fields => "--json",
        _ => return remedy.command(),
    };
    Some(flag.to_owned())
}
