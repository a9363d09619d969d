//! The header in the repository is the one that cbindgen makes.

use std::fs;
use std::path::Path;

#[test]
fn the_header_matches_the_source() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs"));
    let mut made = Vec::new();
    builder.generate().unwrap().write(&mut made);

    let header = root.join("include/ninefold.h");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        fs::write(&header, &made).unwrap();
    }
    assert!(
        fs::read(header).unwrap() == made,
        "the header is stale; run UPDATE_HEADER=1 cargo test -p ninefold-c"
    );
}
