//! `include_dir!` notices edits to the page's files, but not new files.

fn main() {
    println!("cargo::rerun-if-changed=page");
}
