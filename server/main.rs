mod engine;
mod note;
mod rules;
mod vault;
fn main() {}
