//! The checkout's `Metadata` as a crate of its own, so that the cases see only what is public.

mod metadata;
pub use metadata::Metadata;

pub fn fields(meta: &Metadata) -> [&str; 6] {
    [
        &meta.name,
        &meta.version,
        meta.authors.as_deref().unwrap_or("-"),
        meta.homepage.as_deref().unwrap_or("-"),
        meta.repository.as_deref().unwrap_or("-"),
        meta.support.as_deref().unwrap_or("-"),
    ]
}
