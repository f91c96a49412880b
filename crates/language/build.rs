//! `include_dir!` notices edits to the games' files, but not new files.

fn main() {
    println!("cargo::rerun-if-changed=games");
}
