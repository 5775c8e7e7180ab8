use std::borrow::Cow;

use subject::{Metadata, fields};

fn full() -> Metadata {
    Metadata::new("app", "1").authors("a").homepage("h").repository("r").support("s")
}

fn main() {
    assert_eq!(fields(&full().name("new")), ["new", "1", "a", "h", "r", "s"]);
    assert_eq!(fields(&full().version("2")), ["app", "2", "a", "h", "r", "s"]);

    let owned = full().name(String::from("new")).version(String::from("2"));
    assert_eq!(fields(&owned)[..2], ["new", "2"]);
    let twice = owned.name(Cow::Borrowed("last")).version(Cow::Borrowed("3"));
    assert_eq!(fields(&twice)[..2], ["last", "3"]);

    let empty = full().name("").version("").authors("").homepage("").repository("").support("");
    assert_eq!(fields(&empty), fields(&full()), "every builder ignores an empty value");

    println!("all cases passed");
}
